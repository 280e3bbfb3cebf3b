//! Writes Lua in which whatever came from the resource stays data.

const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not \
    or repeat return then true until while";
const COLUMNS: usize = 100;

/// A literal in printable ASCII. gopher-lua knows no escapes but the decimal ones for the rest.
pub fn string(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            b'"' | b'\\' => literal.extend(['\\', char::from(byte)]),
            // Braces would look like a template to Helm.
            b' '..=b'z' | b'|' | b'~' => literal.push(char::from(byte)),
            _ => literal += &format!("\\{byte:03}"),
        }
    }
    literal + "\""
}

/// `.name` or `["name"]`.
pub fn field(name: &str) -> String {
    match is_name(name) {
        true => format!(".{name}"),
        false => format!("[{}]", string(name)),
    }
}

/// `local name = { key = "value" }`, on several lines if need be.
pub fn table(name: &str, entries: &[(&str, &str)]) -> String {
    let entry = |(key, value): &(&str, &str)| {
        format!("{} = {}", field(key).trim_start_matches('.'), string(value))
    };
    let entries: Vec<String> = entries.iter().map(entry).collect();
    let line = format!("local {name} = {{ {} }}\n", entries.join(", "));
    match line.len() <= COLUMNS {
        true => line,
        false => format!("local {name} = {{\n  {},\n}}\n", entries.join(",\n  ")),
    }
}

/// `local name = a or b`, on several lines if need be.
pub fn first_of(name: &str, choices: &[String]) -> String {
    let line = format!("local {name} = {}\n", choices.join(" or "));
    match line.len() <= COLUMNS {
        true => line,
        false => format!("local {name} = {}\n", choices.join("\n  or ")),
    }
}

pub fn verdict(status: &str, message: &str) -> String {
    format!("return {{ status = \"{status}\", message = {message} }}\n")
}

/// An `if` around a verdict. `message` is an expression.
pub fn verdict_if(test: &str, status: &str, message: &str) -> String {
    format!("if {test} then\n  {}end\n", verdict(status, message))
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && !KEYWORDS.split(' ').any(|keyword| keyword == text)
}

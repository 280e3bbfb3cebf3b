//! Compares trees with what a script that prints `obj.spec` showed in Argo CD.

mod support;

use healthtrace_input::{Node, Value, read};
use healthtrace_report::Severity;

/// What the recorded cases' `show` function prints.
fn show(node: &Node) -> String {
    let is_set = |node: &&Node| node.value != Value::Null;
    let mut parts: Vec<String> = match &node.value {
        Value::Null => return "nil:nil".into(),
        Value::Bool(value) => return format!("boolean:{value}"),
        Value::Number(value) => {
            return format!("number:{}", healthtrace_go::lua_number::to_string(*value));
        }
        Value::String(text) => return format!("string:{text}"),
        Value::List(items) => (1..)
            .zip(items.iter().filter(is_set))
            .map(|(at, item)| format!("#{at}={}", show(item)))
            .collect(),
        Value::Map(entries) => entries
            .iter()
            .filter(|entry| is_set(&&entry.node))
            .map(|entry| format!("{}={}", entry.key, show(&entry.node)))
            .collect(),
    };
    parts.sort();
    format!("{{{}}}", parts.join(", "))
}

fn check(file: &str) {
    let mut compared = 0;
    let mut differences = Vec::new();
    for case in support::cases(file) {
        let paste = read(case["resource"].as_str().unwrap());
        let refused = paste
            .notes
            .iter()
            .any(|note| note.kind.severity() == Severity::Error);
        let shown = case["script"]
            .as_str()
            .and_then(|script| script.rsplit_once("message = show(obj"));
        let keys: Option<Vec<&str>> = shown
            .and_then(|(_, path)| Some(path.strip_suffix(")}\n")?.split('.').skip(1).collect()));
        let agrees = match (
            case["expect"]["outcome"].as_str(),
            &paste.resources[..],
            keys,
        ) {
            (Some("rejected"), ..) => refused,
            (_, [resource], Some(keys)) => {
                compared += 1;
                !refused
                    && case["expect"]["message"]
                        == show(resource.at(&keys).unwrap_or(&Node::default()))
            }
            (_, resources, _) => !refused && resources.len() == 1,
        };
        if !agrees {
            let trees: Vec<String> = paste.resources.iter().map(show).collect();
            differences.push(format!(
                "{}: {} but {trees:?} {:?}",
                case["id"], case["expect"], paste.notes
            ));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(compared > 20, "only {compared} trees were compared");
}

#[test]
fn common_yaml_reads_as_in_argo_cd() {
    check("yaml.jsonl");
}

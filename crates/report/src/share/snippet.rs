//! HTML that embeds a link in a docs page, written so that it can be pasted into Markdown.

use serde::Serialize;

use super::Payload;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Snippets {
    /// The element, with the texts as code blocks.
    pub inline: String,
    /// The element, with the texts in a link.
    pub link: String,
    pub iframe: String,
}

impl Snippets {
    /// `fragment` is `payload` encoded, and `clock` the RFC 3339 time that inline code needs.
    pub fn new(
        payload: &Payload,
        fragment: &str,
        page: &str,
        clock: Option<&str>,
        readonly: bool,
    ) -> Self {
        let folder = escape(page.rfind('/').map_or("", |slash| &page[..=slash]));
        let url = format!("{}#{fragment}", escape(page));
        let (flag, query) = match readonly {
            true => (" readonly", "?readonly"),
            false => ("", ""),
        };
        // Markdown passes a <div> through untouched, and would put an unknown tag in a paragraph.
        let element = |attributes: &str, content: &str| {
            format!(
                "<script src=\"{folder}embed.js\" defer></script>\n\n<div>\n\
                 <healthtrace-embed{flag}{attributes}>\n{content}</healthtrace-embed>\n</div>\n"
            )
        };
        let link = format!(" link=\"{url}\"");

        let mut attributes = String::new();
        if payload.open_libs {
            attributes += " open-libs";
        }
        if let Some(clock) = clock {
            attributes += &format!(" now=\"{clock}\"");
        }
        // Only a link has room for these.
        if payload.selected.is_some() || !payload.tag.is_empty() {
            attributes += &link;
        }
        let mut code = String::new();
        if !payload.script.is_empty() {
            code += &code_block("lua", &payload.script);
        }
        code += &code_block("yaml", &payload.resource);

        Self {
            inline: element(&attributes, &code),
            link: element(
                &link,
                &format!("<a href=\"{url}\">Open this example in healthtrace</a>\n"),
            ),
            iframe: format!(
                "<iframe src=\"{folder}embed.html{query}#{fragment}\" title=\"healthtrace\" \
                 width=\"100%\" height=\"720\" loading=\"lazy\" frameborder=\"0\"></iframe>\n"
            ),
        }
    }
}

/// A blank line would end the HTML in CommonMark, so none is written as one.
fn code_block(language: &str, text: &str) -> String {
    let mut html = format!("<pre><code class=\"language-{language}\">");
    for line in text.split_inclusive('\n') {
        let content = line.strip_suffix('\n');
        html += &escape(content.unwrap_or(line));
        match content {
            Some(content) if content.trim().is_empty() => html += "&#10;",
            Some(_) => html += "\n",
            None => {}
        }
    }
    html + "</code></pre>\n"
}

/// Besides HTML's own characters: those that start a fence or a template tag, which docs tools
/// look for before they look for HTML, and the control characters that they tidy away.
fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut previous = ' ';
    for character in text.chars() {
        match (previous, character) {
            (_, '&') => escaped += "&amp;",
            (_, '<') => escaped += "&lt;",
            (_, '>') => escaped += "&gt;",
            (_, '"') => escaped += "&quot;",
            (_, '`' | '\0'..='\x1f') | ('~', '~') | ('{', '{' | '%' | '#') => {
                escaped += &format!("&#{};", u32::from(character));
            }
            _ => escaped.push(character),
        }
        previous = character;
    }
    escaped
}

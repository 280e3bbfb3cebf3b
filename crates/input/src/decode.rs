//! Makes text of files as people save them.

use std::borrow::Cow;
use std::fmt;

/// A file's text, without a byte-order mark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decoded<'a> {
    pub text: Cow<'a, str>,
    pub encoding: Encoding,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    /// The guess for bytes that are not UTF-8. Valid UTF-8 among them is kept.
    Windows1252,
}

/// The input is not text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binary {
    /// What its first bytes suggest, such as "a PNG image".
    pub format: Option<&'static str>,
}

const SIGNATURES: [(&[u8], &str); 9] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF89a", "a GIF image"),
    (b"%PDF-", "a PDF document"),
    (b"PK\x03\x04", "a ZIP archive or an Office document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"\x7fELF", "an executable"),
    (b"\x1bLua", "compiled Lua"),
    (b"k8s\0", "a Kubernetes protobuf message"),
];

/// How much of a file is enough to tell text from binary data.
const SAMPLE: usize = 8192;

pub fn decode(bytes: &[u8]) -> Result<Decoded<'_>, Binary> {
    if let Some((_, format)) = SIGNATURES
        .iter()
        .find(|(magic, _)| bytes.starts_with(magic))
    {
        return Err(Binary {
            format: Some(format),
        });
    }
    let (encoding, body) = match bytes {
        [0xef, 0xbb, 0xbf, body @ ..] => (Encoding::Utf8, body),
        [0xff, 0xfe, body @ ..] => (Encoding::Utf16Le, body),
        [0xfe, 0xff, body @ ..] => (Encoding::Utf16Be, body),
        _ => (guess_without_mark(bytes), bytes),
    };
    let (text, encoding) = match encoding {
        Encoding::Utf16Le => (utf16(body, u16::from_le_bytes).into(), encoding),
        Encoding::Utf16Be => (utf16(body, u16::from_be_bytes).into(), encoding),
        _ => match std::str::from_utf8(body) {
            Ok(text) => (Cow::Borrowed(text), Encoding::Utf8),
            Err(_) => (windows_1252(body).into(), Encoding::Windows1252),
        },
    };
    if looks_binary(&text) {
        return Err(Binary { format: None });
    }
    Ok(Decoded { text, encoding })
}

/// Manifests are mostly ASCII, so in UTF-16 most of every second byte is zero.
fn guess_without_mark(bytes: &[u8]) -> Encoding {
    let pairs = bytes[..bytes.len().min(SAMPLE)].chunks_exact(2);
    let mostly_zero =
        |side: usize| pairs.clone().filter(|pair| pair[side] == 0).count() * 2 > pairs.len();
    match (mostly_zero(0), mostly_zero(1)) {
        (false, true) => Encoding::Utf16Le,
        (true, false) => Encoding::Utf16Be,
        _ => Encoding::Utf8,
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
    char::decode_utf16(units)
        .map(|character| character.unwrap_or(char::REPLACEMENT_CHARACTER))
        .collect()
}

fn windows_1252(bytes: &[u8]) -> String {
    /// Bytes 0x80 to 0x9F, where the code page departs from Latin-1.
    const HIGH: &str = "€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for &byte in chunk.invalid() {
            let special = HIGH.chars().nth(usize::from(byte.wrapping_sub(0x80)));
            text.push(special.unwrap_or(char::from(byte)));
        }
    }
    text
}

/// A stray control character is left for the YAML or Lua reader to point at.
pub(crate) fn looks_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(SAMPLE)];
    let controls = sample
        .iter()
        .filter(|byte| matches!(byte, 0..=6 | 0x0e..=0x1a | 0x1c..=0x1f));
    controls.count() * 25 > sample.len()
}

impl fmt::Display for Encoding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le => "UTF-16LE",
            Self::Utf16Be => "UTF-16BE",
            Self::Windows1252 => "Windows-1252",
        })
    }
}

impl fmt::Display for Binary {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.format {
            Some(format) => write!(formatter, "This is binary data ({format}), not text."),
            None => formatter.write_str("This is binary data, not text."),
        }
    }
}

impl std::error::Error for Binary {}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "kind: Pod\r\nnote: é✓😀\r\n";

    #[test]
    fn reads_utf16_with_and_without_a_mark() {
        for mark in ["", "\u{feff}"] {
            let units: Vec<u16> = format!("{mark}{TEXT}").encode_utf16().collect();
            let little: Vec<u8> = units.iter().flat_map(|unit| unit.to_le_bytes()).collect();
            let big: Vec<u8> = units.iter().flat_map(|unit| unit.to_be_bytes()).collect();
            for (bytes, encoding) in [(little, Encoding::Utf16Le), (big, Encoding::Utf16Be)] {
                assert_eq!(
                    decode(&bytes),
                    Ok(Decoded {
                        text: TEXT.into(),
                        encoding
                    })
                );
            }
        }
    }

    #[test]
    fn drops_the_utf8_mark() {
        assert_eq!(
            decode(format!("\u{feff}{TEXT}").as_bytes()).unwrap().text,
            TEXT
        );
    }

    #[test]
    fn reads_windows_1252() {
        let decoded = decode(b"\x93caf\xe9\x94 \x80\xa0\x9f").unwrap();
        assert_eq!(decoded.text, "“café” €\u{a0}Ÿ");
        assert_eq!(decoded.encoding, Encoding::Windows1252);
    }

    #[test]
    fn names_binary_input() {
        assert_eq!(
            decode(b"\x89PNG\r\n").unwrap_err().format,
            Some("a PNG image")
        );
        let every_byte: Vec<u8> = (0..=255).collect();
        assert_eq!(decode(&every_byte), Err(Binary { format: None }));
        assert_eq!(decode(&[0; 64]), Err(Binary { format: None }));
        assert!(decode(b"").is_ok());
        assert!(decode(b"\x1b[31mred\x1b[0m\n").is_ok());
    }
}

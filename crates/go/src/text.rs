//! Go's view of bytes as text.

use crate::unicode::{fold, lower, upper};

/// `strings.ToUpper`: one character for one, and U+FFFD for each invalid byte.
pub fn to_upper(text: &[u8]) -> Vec<u8> {
    chars(text).map(upper).collect::<String>().into_bytes()
}

/// `strings.ToLower`: one character for one, and U+FFFD for each invalid byte.
pub fn to_lower(text: &[u8]) -> Vec<u8> {
    chars(text).map(lower).collect::<String>().into_bytes()
}

/// The text as `encoding/json` writes it, with U+FFFD for each invalid byte.
pub fn to_valid_utf8(text: &[u8]) -> String {
    chars(text).collect()
}

/// Whether `encoding/json` takes a key for a field's name: `ſtatus` is `Status`.
pub fn equal_fold(left: &[u8], right: &[u8]) -> bool {
    chars(left).map(fold).eq(chars(right).map(fold))
}

/// The characters that Go's `range` gives.
pub(crate) fn chars(text: &[u8]) -> impl Iterator<Item = char> {
    runes(text).map(|rune| rune.unwrap_or(char::REPLACEMENT_CHARACTER))
}

/// Each character, or each byte that is not part of one.
pub(crate) fn runes(mut text: &[u8]) -> impl Iterator<Item = Result<char, u8>> {
    std::iter::from_fn(move || {
        let first = *text.first()?;
        let len = first.leading_ones().max(1) as usize;
        let valid = text.get(..len).and_then(|bytes| str::from_utf8(bytes).ok());
        let rune = valid.and_then(|valid| valid.chars().next()).ok_or(first);
        text = &text[rune.map_or(1, char::len_utf8)..];
        Some(rune)
    })
}

//! Reports count UTF-8 bytes. An editor counts UTF-16 units, and one for a CRLF.

/// Each character's byte offset with its editor offset, and then those of the end.
fn positions(text: &str) -> impl Iterator<Item = (u32, u32)> {
    let mut units = 0;
    let mut previous = '\0';
    text.char_indices()
        .chain([(text.len(), '\0')])
        .map(move |(byte, character)| {
            let position = (byte as u32, units);
            if (previous, character) != ('\r', '\n') {
                units += character.len_utf16() as u32;
            }
            previous = character;
            position
        })
}

/// Turns byte offsets into editor offsets, in one pass over the text.
pub fn to_editor(text: &str, mut offsets: Vec<&mut u32>) {
    offsets.sort_unstable_by_key(|offset| **offset);
    let mut positions = positions(text);
    let mut here = (0, 0);
    for offset in offsets {
        while here.0 < *offset {
            let Some(next) = positions.next() else { break };
            here = next;
        }
        *offset = here.1;
    }
}

pub fn to_byte(text: &str, editor_offset: u32) -> u32 {
    positions(text)
        .take_while(|&(_, units)| units <= editor_offset)
        .last()
        .map_or(0, |(byte, _)| byte)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "é😀\r\nx";

    #[test]
    fn accents_emoji_and_crlf_shrink() {
        let mut offsets = [8, 0, 6, 2, 9, 100];
        to_editor(TEXT, offsets.iter_mut().collect());
        assert_eq!(offsets, [4, 0, 3, 1, 5, 5]);
    }

    #[test]
    fn editor_offsets_land_on_characters() {
        assert_eq!(
            [0, 1, 2, 3, 4, 99].map(|at| to_byte(TEXT, at)),
            [0, 2, 2, 6, 8, 9]
        );
    }
}

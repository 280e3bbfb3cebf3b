//! Go's character properties, derived from Rust's so that the wasm holds one set of tables.

/// `unicode.IsPrint`.
pub(crate) fn is_print(c: char) -> bool {
    if c.is_ascii() {
        return !c.is_ascii_control();
    }
    // Rust leaves the same categories unescaped, except for a combining mark that comes first.
    !is_newer_than_go(c) && String::from_iter(['a', c]).escape_debug().count() == 2
}

/// `unicode.ToUpper`.
pub(crate) fn upper(c: char) -> char {
    let shifted = |by| char::from_u32(u32::from(c) + by).unwrap_or(c);
    match u32::from(c) {
        ..=0x7f => c.to_ascii_uppercase(),
        // Greek with an iota below has a one-character capital, which Rust spells as two.
        0x1f80..=0x1f87 | 0x1f90..=0x1f97 | 0x1fa0..=0x1fa7 => shifted(8),
        0x1fb3 | 0x1fc3 | 0x1ff3 => shifted(9),
        _ => simple_mapping(c, &mut c.to_uppercase()),
    }
}

/// `unicode.ToLower`.
pub(crate) fn lower(c: char) -> char {
    match c {
        ..='\x7f' => c.to_ascii_lowercase(),
        'İ' => 'i',
        _ => simple_mapping(c, &mut c.to_lowercase()),
    }
}

/// One character for all that `unicode.SimpleFold` links.
pub(crate) fn fold(c: char) -> char {
    match c {
        'İ' | 'ı' => c,
        _ => lower(upper(c)),
    }
}

fn simple_mapping(c: char, full: &mut dyn Iterator<Item = char>) -> char {
    match (full.next(), full.next()) {
        (Some(mapped), None) if !is_newer_than_go(c) && !is_newer_than_go(mapped) => mapped,
        _ => c,
    }
}

fn is_newer_than_go(c: char) -> bool {
    NEWER_THAN_GO.partition_point(|bound| *bound <= u32::from(c)) % 2 == 1
}

/// The start and end of each range that is assigned in Unicode 17 but not in Go's Unicode 15.
const NEWER_THAN_GO: &[u32] = &[
    0x088f, 0x0898, 0x0c5c, 0x0c5d, 0x0cdc, 0x0cdd, 0x1acf, 0x1aec, 0x1b4e, 0x1b50, 0x1b7f, 0x1b80,
    0x1c89, 0x1c8b, 0x20c1, 0x20c2, 0x2427, 0x242a, 0x2b96, 0x2b97, 0x2ffc, 0x3000, 0x31e4, 0x31f0,
    0xa7cb, 0xa7d0, 0xa7d2, 0xa7d3, 0xa7d4, 0xa7d5, 0xa7da, 0xa7f2, 0xfbc3, 0xfbd3, 0xfd90, 0xfd92,
    0xfdc8, 0xfdcf, 0x105c0, 0x105f4, 0x10940, 0x1095a, 0x10d40, 0x10d90, 0x10ec2, 0x10efd,
    0x11380, 0x113e3, 0x116d0, 0x116e4, 0x11b60, 0x11bfa, 0x11db0, 0x11dea, 0x11f5a, 0x11f5b,
    0x13460, 0x143fb, 0x16100, 0x1613a, 0x16d40, 0x16d7a, 0x16ea0, 0x16ed4, 0x16ff2, 0x16ff7,
    0x187f8, 0x18800, 0x18cff, 0x18d00, 0x18d09, 0x18df3, 0x1cc00, 0x1cef1, 0x1e5d0, 0x1e700,
    0x1f6d8, 0x1f6d9, 0x1f777, 0x1f77b, 0x1f8b2, 0x1f8d9, 0x1fa54, 0x1fa58, 0x1fa89, 0x1fa90,
    0x1fabe, 0x1fabf, 0x1fac6, 0x1face, 0x1fadc, 0x1fae0, 0x1fae9, 0x1faf0, 0x1fbcb, 0x1fbf0,
    0x1fbfa, 0x1fbfb, 0x2b73a, 0x2b740, 0x2cea2, 0x2ceae, 0x2ebf0, 0x2ee5e, 0x323b0, 0x3347a,
];

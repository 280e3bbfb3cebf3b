//! Derives Go's case mappings from Rust's, as runs. Rust's own tables list every letter, which
//! would be ten times the size in the browser.

#[path = "src/unicode/version.rs"]
mod version;

use std::path::Path;
use std::{env, fs, io};

use version::is_newer_than_go;

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/unicode/version.rs");
    let (upper, lower) = (runs(upper), runs(lower));
    let tables = format!("const UPPER: &[Run] = &{upper:?};\nconst LOWER: &[Run] = &{lower:?};\n");
    let folder = env::var_os("OUT_DIR").unwrap_or_default();
    fs::write(Path::new(&folder).join("cases.rs"), tables)
}

/// Each is a `Run` of src/unicode.rs.
fn runs(mapping: fn(char) -> char) -> Vec<(u32, u16, u8, i32)> {
    let mut runs: Vec<(u32, u16, u8, i32)> = Vec::new();
    for c in ('\0'..=char::MAX).filter(|&c| mapping(c) != c) {
        let (code, distance) = (u32::from(c), mapping(c) as i32 - c as i32);
        if let Some((first, length, step, shared)) = runs.last_mut() {
            let gap = code - *first - u32::from(*length);
            if *shared == distance && (gap == u32::from(*step) || (*length == 0 && gap == 2)) {
                (*length, *step) = (*length + gap as u16, gap as u8);
                continue;
            }
        }
        runs.push((code, 0, 1, distance));
    }
    runs
}

/// `unicode.ToUpper`.
fn upper(c: char) -> char {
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
fn lower(c: char) -> char {
    match c {
        ..='\x7f' => c.to_ascii_lowercase(),
        'İ' => 'i',
        _ => simple_mapping(c, &mut c.to_lowercase()),
    }
}

fn simple_mapping(c: char, full: &mut dyn Iterator<Item = char>) -> char {
    match (full.next(), full.next()) {
        (Some(mapped), None) if !is_newer_than_go(c) && !is_newer_than_go(mapped) => mapped,
        _ => c,
    }
}

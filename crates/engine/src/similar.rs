//! How alike two names are.

/// Longer names are not compared, which keeps each comparison cheap.
const MOST_BYTES: usize = 80;

/// The letters and digits alone, in lower case.
pub fn squash(name: &str) -> String {
    let kept = name.chars().filter(char::is_ascii_alphanumeric);
    kept.map(|char| char.to_ascii_lowercase()).collect()
}

/// Whether two names differ by no more than case, punctuation and a slip of the fingers.
pub fn is_slip(written: &str, meant: &str) -> bool {
    if written.len().max(meant.len()) > MOST_BYTES {
        return false;
    }
    let (written, meant) = (squash(written), squash(meant));
    let allowed = match written.len().min(meant.len()) {
        0..5 => 0,
        5..10 => 1,
        _ => 2,
    };
    distance(written.as_bytes(), meant.as_bytes()) <= allowed
}

/// How many insertions, deletions, replacements and swaps of neighbours turn one into the other.
fn distance(a: &[u8], b: &[u8]) -> usize {
    let mut older = Vec::new();
    let mut above: Vec<usize> = (0..=b.len()).collect();
    for i in 0..a.len() {
        let mut row = vec![i + 1];
        for j in 0..b.len() {
            let replaced = above[j] + usize::from(a[i] != b[j]);
            let mut least = replaced.min(above[j + 1] + 1).min(row[j] + 1);
            if i > 0 && j > 0 && (a[i], a[i - 1]) == (b[j - 1], b[j]) {
                least = least.min(older[j - 1] + 1);
            }
            row.push(least);
        }
        older = std::mem::replace(&mut above, row);
    }
    above[b.len()]
}

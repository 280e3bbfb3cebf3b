//! The bytes that one pattern item accepts.

#[derive(Clone, Copy, Debug)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub const EMPTY: Self = Self([0; 4]);

    pub fn byte(byte: u8) -> Self {
        Self::range(byte, byte)
    }

    pub fn range(first: u8, last: u8) -> Self {
        let mut set = Self::EMPTY;
        for byte in first..=last {
            set.0[usize::from(byte / 64)] |= 1 << (byte % 64);
        }
        set
    }

    /// What `%` and this byte stand for. gopher-lua has no `%g` or `%f`.
    pub fn escaped(byte: u8) -> Self {
        let bounds: &[u8] = match byte.to_ascii_lowercase() {
            b'a' => b"AZaz",
            b'c' => b"\0\x1f\x7f\x7f",
            b'd' => b"09",
            b'l' => b"az",
            b'p' => b"!/:@[`{~",
            b's' => b"\t\r  ",
            b'u' => b"AZ",
            b'w' => b"09AZaz",
            b'x' => b"09AFaf",
            b'z' => b"\0\0",
            _ => return Self::byte(byte),
        };
        let ranges = bounds.chunks(2).map(|pair| Self::range(pair[0], pair[1]));
        let class = ranges.fold(Self::EMPTY, Self::union);
        if byte.is_ascii_uppercase() {
            class.complement()
        } else {
            class
        }
    }

    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub fn complement(self) -> Self {
        Self(self.0.map(|word| !word))
    }

    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }
}

//! The names of generated keys, made fast enough to hash.

use super::block::KeyIndex;

pub const GENERATED_PREFIX: &str = "key-";

/// Counts through `key-N` in a register, formatting only every hundredth name.
pub struct GeneratedNames {
    next: KeyIndex,
    name: u128,
    length: usize,
}

pub struct GeneratedName([u8; 16], usize);

impl GeneratedNames {
    pub fn from(first: KeyIndex) -> Self {
        let mut buffer = itoa::Buffer::new();
        let digits = buffer.format(first).as_bytes();
        let bytes = GENERATED_PREFIX.bytes().chain(digits.iter().copied());
        let name = bytes.rev().fold(0, |name, byte| name << 8 | u128::from(byte));
        Self { next: first, name, length: GENERATED_PREFIX.len() + digits.len() }
    }
}

impl Iterator for GeneratedNames {
    type Item = GeneratedName;

    #[inline]
    fn next(&mut self) -> Option<GeneratedName> {
        let name = GeneratedName(self.name.to_le_bytes(), self.length);
        self.next += 1;
        let last_digit = 1 << (8 * (self.length - 1));
        if !self.next.is_multiple_of(10) {
            self.name += last_digit;
        } else if !self.next.is_multiple_of(100) && self.next > 10 {
            self.name = self.name - 9 * last_digit + (last_digit >> 8);
        } else {
            *self = Self::from(self.next);
        }
        Some(name)
    }
}

impl AsRef<[u8]> for GeneratedName {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.0[..self.1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_names_count_like_format() {
        for first in [0, 7, 99_987, 49_998_000] {
            for (index, name) in (first..first + 2000).zip(GeneratedNames::from(first)) {
                assert_eq!(name.as_ref(), format!("key-{index}").as_bytes());
            }
        }
    }
}

//! Randomness as a stateless hash, so that no roll depends on the rolls before it.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A point in a tree of random values: name a purpose or an index to reach a child, then read it.
///
/// Reading a seed twice gives the same value, so take a child for each roll:
/// `seed.named("roof").at(lot).below(4)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seed(u64);

/// 2⁶⁴ divided by the golden ratio: odd, and its multiples spread evenly.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The SplitMix64 finaliser, a bijection in which each input bit reaches every output bit.
#[inline]
const fn scramble(bits: u64) -> u64 {
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

impl Seed {
    /// The root for a number that an author chose.
    #[inline]
    pub const fn new(number: u64) -> Self {
        Self(scramble(number.wrapping_add(GOLDEN)))
    }

    /// The inverse of [`Seed::bits`].
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The child for a purpose or a stable id.
    #[inline]
    pub fn named(self, name: &str) -> Self {
        // The length sets names apart from indices and from their zero padding.
        let start = self.at(i64::MIN + name.len() as i64);
        name.as_bytes().chunks(8).fold(start, |seed, chunk| {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            seed.at(i64::from_le_bytes(word))
        })
    }

    /// The child for an index or a coordinate.
    #[inline]
    pub fn at(self, index: impl Into<i64>) -> Self {
        let step = (index.into() as u64).wrapping_add(1).wrapping_mul(GOLDEN);
        Self(scramble(self.0.wrapping_add(step)))
    }

    /// The child for a position in a list.
    #[inline]
    pub fn nth(self, position: usize) -> Self {
        self.at(position as i64)
    }

    /// All 64 bits.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// Uniform in `0.0..1.0`.
    #[inline]
    pub fn unit(self) -> f64 {
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Uniform in `low..high`.
    #[inline]
    pub fn uniform(self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform in `0..count`, or 0 when that is empty.
    #[inline]
    pub fn below(self, count: u32) -> u32 {
        ((u128::from(self.0) * u128::from(count)) >> 64) as u32
    }

    /// Uniform in `low..=high`, or `low` when that is empty.
    #[inline]
    pub fn between(self, low: i32, high: i32) -> i32 {
        let count = (i64::from(high) - i64::from(low) + 1).max(0) as u128;
        low.wrapping_add(((u128::from(self.0) * count) >> 64) as i32)
    }

    /// True `percent` times in a hundred.
    #[inline]
    pub fn chance(self, percent: u32) -> bool {
        self.below(100) < percent
    }

    /// One of the items, unless there are none.
    pub fn pick<T>(self, items: &[T]) -> Option<&T> {
        items.get(self.below(items.len() as u32) as usize)
    }

    /// A position drawn in proportion to its weight, unless all weights are zero.
    pub fn weighted(self, weights: &[u32]) -> Option<usize> {
        let total: u128 = weights.iter().copied().map(u128::from).sum();
        let target = (u128::from(self.0) * total) >> 64;
        let mut reached = 0;
        weights.iter().position(|&weight| {
            reached += u128::from(weight);
            target < reached
        })
    }
}

/// Text formats get hex digits, because JSON numbers hold only 53 bits.
impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if serializer.is_human_readable() {
            serializer.collect_str(&format_args!("{:016x}", self.0))
        } else {
            serializer.serialize_u64(self.0)
        }
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            let digits = String::deserialize(deserializer)?;
            u64::from_str_radix(&digits, 16).map(Self).map_err(serde::de::Error::custom)
        } else {
            u64::deserialize(deserializer).map(Self)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_root_is_the_first_output_of_splitmix64() {
        assert_eq!(Seed::new(0).bits(), 0xe220_a839_7b1d_cdaf);
    }

    #[test]
    fn the_order_and_division_of_a_path_matter() {
        let seed = Seed::new(7);
        assert_ne!(seed.at(1).at(2), seed.at(2).at(1));
        assert_ne!(seed.named("ab").named("c"), seed.named("a").named("bc"));
        assert_ne!(seed.named("a"), seed.named("a\0"));
    }

    #[test]
    fn draws_follow_their_weights() {
        let mut counts = [0_u32; 3];
        for index in 0..40_000 {
            counts[Seed::new(1).at(index).weighted(&[1, 0, 3]).unwrap()] += 1;
        }
        assert_eq!(counts[1], 0);
        assert!(counts[0].abs_diff(10_000) < 300, "{counts:?}");
        assert_eq!(Seed::new(1).weighted(&[0, 0]), None);
    }

    #[test]
    fn between_reaches_both_ends() {
        let rolls: std::collections::BTreeSet<i32> =
            (0..200).map(|index| Seed::new(3).at(index).between(-2, 2)).collect();
        assert_eq!(Vec::from_iter(rolls), [-2, -1, 0, 1, 2]);
    }
}

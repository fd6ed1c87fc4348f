//! Colours, and mixing them.

/// Red, green, blue and opacity, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Colour(pub [f32; 4]);

/// Of every sheet that is drawn on paper.
pub const PAPER: Colour = Colour::hex(0xf4efe4);
/// Of its text and frames.
pub const INK: Colour = Colour::hex(0x2e2a26);
/// Of its lesser text.
pub const FAINT: Colour = Colour::hex(0x7a7166);

impl Colour {
    /// Opaque white.
    pub const WHITE: Self = Self::hex(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::hex(0);

    /// An opaque colour, as in `0x336699`.
    pub const fn hex(digits: u32) -> Self {
        Self::rgb([(digits >> 16) as u8, (digits >> 8) as u8, digits as u8])
    }

    /// An opaque colour from three bytes.
    pub const fn rgb([red, green, blue]: [u8; 3]) -> Self {
        Self([red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0, 1.0])
    }

    /// The same colour with that opacity.
    pub const fn alpha(self, opacity: f32) -> Self {
        Self([self.0[0], self.0[1], self.0[2], opacity])
    }

    /// Goes that share of the way to another colour.
    #[inline]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let share = share.clamp(0.0, 1.0);
        let part = |i: usize| self.0[i] + (other.0[i] - self.0[i]) * share;
        Self([part(0), part(1), part(2), part(3)])
    }

    /// Darker below 1, lighter above.
    #[inline]
    pub fn scaled(self, light: f32) -> Self {
        let [red, green, blue, opacity] = self.0;
        Self([red * light, green * light, blue * light, opacity])
    }

    /// The colour at a position among stops, which must be in rising order.
    pub fn ramp(stops: &[(f32, Self)], at: f32) -> Self {
        let next = stops.partition_point(|&(position, _)| position < at).clamp(1, stops.len() - 1);
        let ((from, low), (to, high)) = (stops[next - 1], stops[next]);
        low.mix(high, (at - from) / (to - from))
    }

    #[inline]
    pub(super) fn bytes(self) -> [u8; 4] {
        let byte = |i: usize| (self.0[i] * 255.0 + 0.5) as u8;
        [byte(0), byte(1), byte(2), byte(3)]
    }
}

//! What was asked beside what was reached, and the score that follows.

use seasonc_runtime::atlas::{Priority, Satisfaction};

use crate::genesis::document::Span;

#[derive(Clone, Debug, Default)]
pub(super) struct Verdict {
    /// Each with its score from 0 to 1.
    checks: Vec<(f32, String)>,
    pub cell: Option<usize>,
    pub features: Vec<String>,
}

/// Only what is met in full scores 1.
fn short(share: f32) -> f32 {
    if share > 0.0 { share.min(0.99) } else { 0.0 }
}

/// A number with the digits that are worth reading.
fn rounded(value: f32) -> String {
    match value.abs() {
        size if size >= 10.0 || value.fract() == 0.0 => format!("{:.0}", value + 0.0),
        size if size >= 1.0 => format!("{value:.1}"),
        _ => format!("{value:.3}"),
    }
}

impl Verdict {
    pub fn at(cell: usize) -> Self {
        Self { cell: Some(cell), ..Self::default() }
    }

    pub fn failed(reason: impl Into<String>) -> Self {
        Self { checks: vec![(0.0, reason.into())], ..Self::default() }
    }

    pub fn became(mut self, kind: &str, id: u32) -> Self {
        self.features.push(format!("{kind}/{id}"));
        self
    }

    fn check(mut self, score: f32, what: &str, asked: String, reached: String) -> Self {
        self.checks.push((score, format!("{what}: asked for {asked}, reached {reached}")));
        self
    }

    pub fn at_least(self, what: &str, reached: f32, least: f32, unit: &str) -> Self {
        let score = if reached >= least { 1.0 } else { short(reached / least) };
        self.check(
            score,
            what,
            format!("at least {}{unit}", rounded(least)),
            rounded(reached) + unit,
        )
    }

    pub fn at_most(self, what: &str, reached: f32, most: f32, unit: &str) -> Self {
        let score = if reached <= most { 1.0 } else { short(most / reached) };
        self.check(score, what, format!("at most {}{unit}", rounded(most)), rounded(reached) + unit)
    }

    pub fn count(self, what: &str, reached: usize, [least, most]: [u8; 2]) -> Self {
        let reached = reached as f32;
        match (f32::from(least), f32::from(most)) {
            (least, 255.0) => self.at_least(what, reached, least, ""),
            (least, most) => {
                let is_met = (least..=most).contains(&reached);
                let score = if is_met { 1.0 } else { short((reached / least).min(most / reached)) };
                let asked = if least == most {
                    format!("exactly {least}")
                } else {
                    format!("{least} to {most}")
                };
                self.check(score, what, asked, rounded(reached))
            }
        }
    }

    /// Checks a height, if one was asked for.
    pub fn height(self, what: &str, reached_m: f32, span: Option<Span>) -> Self {
        let Some([min, max]) = span.map(Span::ends) else { return self };
        let nearest_m = reached_m.max(min).min(max);
        let missed = (nearest_m - reached_m).abs() / nearest_m.abs().max(200.0);
        let asked = match (min.is_finite(), max.is_finite()) {
            (true, true) => format!("{} to {} m", rounded(min), rounded(max)),
            (true, false) => format!("at least {} m", rounded(min)),
            (false, true) => format!("at most {} m", rounded(max)),
            (false, false) => return self,
        };
        self.check(
            if missed == 0.0 { 1.0 } else { short(1.0 - missed) },
            what,
            asked,
            rounded(reached_m) + " m",
        )
    }

    /// Records that it is what was asked for, since only such things were searched.
    pub fn is(mut self, what: &str) -> Self {
        self.checks.push((1.0, format!("asked for {what}, and it is one")));
        self
    }

    /// Checks that it has something, if that was asked for.
    pub fn has(mut self, what: &str, is_asked: bool, has: impl FnOnce() -> bool) -> Self {
        if is_asked {
            let has = has();
            self.checks.push((
                f32::from(has),
                format!("asked for {what}, and it has {}", if has { "one" } else { "none" }),
            ));
        }
        self
    }

    /// A request is as far from met as its worst part.
    pub fn score(&self) -> f32 {
        self.checks.iter().map(|check| check.0).fold(1.0, f32::min)
    }

    /// For choosing among places: the worst part first, then all parts.
    pub fn merit(&self) -> f32 {
        let shortfall: f32 = self.checks.iter().map(|check| 1.0 - check.0).sum();
        4.0 * f32::from(shortfall == 0.0) + 2.0 * self.score() - shortfall
    }

    pub fn state(&self, priority: Priority) -> Satisfaction {
        match self.score() {
            1.0 => Satisfaction::Satisfied,
            0.5.. if priority != Priority::Suggest => Satisfaction::Partly,
            _ => Satisfaction::Unsatisfied,
        }
    }

    /// Every check, a line each, the worst first.
    pub fn reasons(&self) -> String {
        let mut checks: Vec<_> = self.checks.iter().collect();
        checks.sort_by(|a, b| a.0.total_cmp(&b.0));
        Vec::from_iter(checks.into_iter().map(|check| check.1.as_str())).join("\n")
    }

    /// The checks that failed, in one line.
    pub fn shortfalls(&self) -> String {
        Vec::from_iter(
            self.checks.iter().filter(|check| check.0 < 1.0).map(|check| check.1.as_str()),
        )
        .join("; ")
    }
}

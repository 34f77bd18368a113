//! Shortens lists of names: `R0 ..= R12`, or `S0, S2 ..= S30` where the step is not one.

use std::fmt::Debug;

/// A name of this many characters is long enough to lose its middle.
const LONG_NAME: usize = 20;

/// The names of `values` in order, with each regular run as one entry.
pub fn of(values: &[impl Debug]) -> Vec<String> {
    let names: Vec<_> = values.iter().map(|value| format!("{value:?}")).collect();
    let patterns: Vec<_> = names.iter().map(|name| Pattern::of(name)).collect();
    let steps: Vec<_> = patterns.windows(2).map(|pair| pair[0].step_to(&pair[1])).collect();
    let mut entries = Vec::new();
    let mut at = 0;
    while at < names.len() {
        let step = steps.get(at).and_then(Option::as_ref);
        let is_same = |next: &&Option<Step>| step.is_some() && next.as_ref() == step;
        let more = steps[at..].iter().take_while(is_same).count();
        let name = |offset: usize| shortened(&names[at + offset]);
        let run = match (step.map(|step| step.by), more) {
            (Some(1), 2..) => Some(format!("{} ..= {}", name(0), name(more))),
            (Some(_), 3..) => Some(format!("{}, {} ..= {}", name(0), name(1), name(more))),
            _ => None,
        };
        let taken = if run.is_some() { more + 1 } else { 1 };
        entries.push(run.unwrap_or_else(|| name(0)));
        at += taken;
    }
    entries
}

/// The entries of [`of`] on one line, cut short after about `width` characters.
pub fn brief(values: &[impl Debug], width: usize) -> String {
    let mut line = String::new();
    for entry in of(values) {
        if !line.is_empty() {
            line += ", ";
            if line.len() + entry.len() > width {
                return line + "…";
            }
        }
        line += &entry;
    }
    line
}

/// A wide tuple's name without its middle members: `VGPR0_…_VGPR31`. Other names stay whole.
pub fn shortened(name: &str) -> String {
    let members: Vec<_> = name.split('_').map(Pattern::of).collect();
    let is_regular =
        members.windows(2).all(|pair| pair[0].step_to(&pair[1]).is_some_and(|step| step.by == 1));
    match (name.split_once('_'), name.rsplit_once('_')) {
        (Some((first, _)), Some((_, last)))
            if is_regular && members.len() > 2 && name.len() >= LONG_NAME =>
        {
            format!("{first}_…_{last}")
        }
        _ => name.into(),
    }
}

/// A name, as its numbers and the text around them.
struct Pattern {
    /// The name with a `#` for each number.
    text: String,
    numbers: Vec<i64>,
}

impl Pattern {
    fn of(name: &str) -> Self {
        let mut text = String::new();
        let mut numbers = Vec::new();
        let mut rest = name;
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|c: char| c.is_ascii_digit() != first.is_ascii_digit());
            let (piece, after) = rest.split_at(end.unwrap_or(rest.len()));
            match piece.parse::<u32>() {
                // With a zero in front, the number would not tell the name.
                Ok(number) if piece == "0" || first != '0' => {
                    numbers.push(number.into());
                    text.push('#');
                }
                _ => text += piece,
            }
            rest = after;
        }
        Self { text, numbers }
    }

    /// The amount by which `next` differs, if all numbers that change do so by the same amount.
    fn step_to(&self, next: &Self) -> Option<Step> {
        let changes = self.numbers.iter().zip(&next.numbers).map(|(old, new)| new - old);
        let mut changed = changes.enumerate().filter(|(_, change)| *change != 0);
        let (first, by) = changed.next().filter(|_| self.text == next.text)?;
        let mut step = Step { by, numbers: vec![first] };
        for (at, change) in changed {
            step.numbers.push((change == by).then_some(at)?);
        }
        Some(step)
    }
}

/// What leads from one name to the next.
#[derive(PartialEq)]
struct Step {
    by: i64,
    /// The positions of the numbers that change.
    numbers: Vec<usize>,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn runs(names: &str) -> String {
        of(&names.split_whitespace().collect::<Vec<_>>()).join("; ").replace('"', "")
    }

    #[test]
    fn regular_runs_fold() {
        assert_eq!(runs("R8 R9 R10 SP R0 R1"), "R8 ..= R10; SP; R0; R1");
        assert_eq!(runs("S0 S2 S4 S6 S1"), "S0, S2 ..= S6; S1");
        assert_eq!(runs("R3 R2 R1 R0"), "R3, R2 ..= R0");
        assert_eq!(runs("V0_LO16 V1_LO16 V2_LO16"), "V0_LO16 ..= V2_LO16");
        assert_eq!(runs("D0_D1 D1_D2 D2_D3 D3_D0"), "D0_D1 ..= D2_D3; D3_D0");
        assert_eq!(runs(""), "");
    }

    #[test]
    fn names_that_a_range_would_not_give_back_stay_whole() {
        assert_eq!(runs("A0_B0 A1_B0 A1_B1"), "A0_B0; A1_B0; A1_B1");
        assert_eq!(runs("R1 R02 R3"), "R1; R02; R3");
        assert_eq!(runs("R0 S1 R2"), "R0; S1; R2");
        assert_eq!(shortened("VGPR0_VGPR1_VGPR2_VGPR3"), "VGPR0_…_VGPR3");
        assert_eq!(shortened("VGPR0_VGPR2_VGPR4_VGPR6"), "VGPR0_VGPR2_VGPR4_VGPR6");
    }
}

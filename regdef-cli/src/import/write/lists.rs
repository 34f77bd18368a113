//! Writes a list of registers as a short set expression.

use super::formulas;
use super::names::ident;
use super::text::shortest;
use crate::import::target::{RegId, Target};
use std::collections::HashSet;

/// A tuple with a longer name is picked by its position.
const LONGEST_NAME: usize = 24;
/// The most terms that `|` joins, and the most lists that `interleave` is tried on.
const FEW: usize = 4;

/// A family or a tuple item.
pub struct Sequence {
    pub name: String,
    pub regs: Vec<RegId>,
    /// What picks each register: its number in a family, or its position in a tuple.
    pub numbers: Vec<i64>,
    pub is_family: bool,
}

pub struct Lists<'a> {
    target: &'a Target,
    pub sequences: Vec<Sequence>,
    /// The sequence that each register is in, and its position there.
    pub homes: Vec<Option<(usize, usize)>>,
    /// The classes and sets written so far, in terms of which later ones may be.
    named: Vec<(String, &'a [RegId])>,
}

impl<'a> Lists<'a> {
    pub fn new(target: &'a Target) -> Self {
        let homes = vec![None; target.regs.len()];
        Self { target, sequences: Vec::new(), homes, named: Vec::new() }
    }

    /// Adds a sequence, and gives its id.
    pub fn add(&mut self, sequence: Sequence) -> usize {
        let id = self.sequences.len();
        sequence.regs.iter().enumerate().for_each(|(at, reg)| self.homes[*reg] = Some((id, at)));
        self.sequences.push(sequence);
        id
    }

    pub fn add_named(&mut self, name: &str, regs: &'a [RegId]) {
        self.named.push((ident(name), regs));
    }

    /// The sequence that `reg` is in, and what picks it there.
    pub fn pick(&self, reg: RegId) -> Option<(&Sequence, i64)> {
        let (sequence, at) = self.homes[reg]?;
        Some((&self.sequences[sequence], self.sequences[sequence].numbers[at]))
    }

    /// An expression that gives each of `regs` in turn, from `n = first` on.
    pub fn formula(&self, first: i64, regs: &[RegId]) -> Option<String> {
        if regs.iter().all(|reg| *reg == regs[0]) {
            return Some(self.one(regs[0]));
        }
        let (sequence, _) = self.pick(regs[0])?;
        let number = |reg: &RegId| self.pick(*reg).filter(|(it, _)| it.name == sequence.name);
        let numbers: Option<Vec<i64>> = regs.iter().map(|reg| Some(number(reg)?.1)).collect();
        Some(format!("{}[{}]", ident(&sequence.name), formulas::linear(first, &numbers?)?))
    }

    /// A set of exactly `regs`, in that order.
    pub fn set(&self, regs: &[RegId]) -> String {
        let terms = self.terms(regs);
        let mut forms = vec![union(&terms)];
        if terms.len() > 1 {
            let dealt = (2..=FEW.min(regs.len() / FEW)).map(|hands| {
                let hand = |at| regs[at..].iter().copied().step_by(hands).collect::<Vec<_>>();
                let hands: Vec<_> = (0..hands).map(|at| union(&self.terms(&hand(at)))).collect();
                format!("interleave({})", hands.join(", "))
            });
            forms.extend(dealt);
            let sequences = self.sequences.iter().map(|it| (ident(&it.name), &it.regs[..]));
            let wholes = self.named.iter().cloned().chain(sequences);
            forms.extend(wholes.filter_map(|(name, whole)| self.derived(&name, whole, regs)));
        }
        shortest(forms)
    }

    /// `regs` as a rotation of `whole`, or as `whole` without a few.
    fn derived(&self, name: &str, whole: &[RegId], regs: &[RegId]) -> Option<String> {
        if !(regs.len()..=2 * regs.len()).contains(&whole.len()) {
            return None;
        }
        let start = whole.iter().position(|reg| *reg == regs[0])?;
        if whole.len() == regs.len() {
            let is_rotation = whole[start..].iter().chain(&whole[..start]).eq(regs);
            return is_rotation.then(|| format!("{name}.rotate_left({start})"));
        }
        let wanted: HashSet<&RegId> = regs.iter().collect();
        let (kept, dropped): (Vec<_>, Vec<_>) = whole.iter().partition(|reg| wanted.contains(reg));
        (kept == regs).then(|| match &self.terms(&dropped)[..] {
            [only] => format!("{name} - {only}"),
            terms => format!("{name} - [{}]", terms.join(", ")),
        })
    }

    /// Cuts `regs` into the longest stretches that each have a name or are a slice.
    fn terms(&self, mut regs: &[RegId]) -> Vec<String> {
        let mut terms = Vec::new();
        while let [first, ..] = regs {
            let (mut term, mut len) = self.slice(regs).unwrap_or_else(|| (self.one(*first), 1));
            for (name, members) in &self.named {
                if members.len() > len && regs.starts_with(members) {
                    (term, len) = (name.clone(), members.len());
                }
            }
            terms.push(term);
            regs = &regs[len..];
        }
        terms
    }

    /// The slice of a sequence that `regs` starts with, and its length.
    fn slice(&self, regs: &[RegId]) -> Option<(String, usize)> {
        let (id, start) = self.homes[regs[0]]?;
        let Sequence { name, numbers, .. } = &self.sequences[id];
        let position =
            |reg: &RegId| self.homes[*reg].filter(|home| home.0 == id).map(|home| home.1);
        let step = position(regs.get(1)?)? as isize - start as isize;
        let expected = |nth: usize| start.checked_add_signed(nth as isize * step);
        let follows = |(nth, reg): &(usize, &RegId)| {
            position(reg).is_some_and(|at| Some(at) == expected(*nth))
        };
        let len = regs.iter().enumerate().take_while(follows).count();
        if len < 3 && step != 1 {
            return None;
        }
        let (last, stride) = (expected(len - 1)?, step.unsigned_abs());
        let (low, high) = (start.min(last), start.max(last));
        // The far end may be left open if the next step would pass it.
        let (slack_below, slack_above) = if step > 0 { (1, stride) } else { (stride, 1) };
        let from = if low < slack_below { String::new() } else { numbers[low].to_string() };
        let is_open = high + slack_above >= numbers.len();
        let to = if is_open { String::new() } else { (numbers[high] + 1).to_string() };

        let mut text = ident(name);
        if !from.is_empty() || !to.is_empty() {
            text += &format!("[{from}..{to}]");
        }
        if step < 0 {
            text += ".rev()";
        }
        if stride > 1 {
            text += &format!(".step_by({stride})");
        }
        Some((text, len))
    }

    fn one(&self, reg: RegId) -> String {
        let name = &self.target.regs[reg].name;
        match self.pick(reg).filter(|_| name.len() > LONGEST_NAME) {
            Some((sequence, number)) => format!("{}[{number}]", ident(&sequence.name)),
            None => ident(name),
        }
    }
}

pub fn union(terms: &[String]) -> String {
    if (1..=FEW).contains(&terms.len()) {
        terms.join(" | ")
    } else {
        format!("[{}]", terms.join(", "))
    }
}

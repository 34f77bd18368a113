//! The families and tuple items found so far, and where each register is among them.

use crate::ids::{IdVec, id};
use crate::import::target::{RegId, Target};
use std::ops::Index;

id! {
    /// One of the [`Sequences`].
    pub struct SequenceId;
}

/// Registers under one name, from which `name[number]` picks one.
pub struct Sequence {
    pub name: String,
    pub kind: Kind,
    pub regs: Vec<RegId>,
    /// What picks each register: its number in a family, or its position in a tuple item.
    pub numbers: Vec<i64>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Family,
    Tuple {
        /// Whether one of its registers would else be taken for another.
        is_distinct: bool,
    },
}

/// Where a register is declared.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Home {
    pub sequence: SequenceId,
    /// Its position in [`Sequence::regs`].
    pub position: usize,
}

pub struct Sequences {
    list: IdVec<SequenceId, Sequence>,
    homes: IdVec<RegId, Option<Home>>,
}

impl Sequence {
    pub fn is_family(&self) -> bool {
        self.kind == Kind::Family
    }
}

impl Sequences {
    pub fn new(target: &Target) -> Self {
        Self { list: IdVec::default(), homes: target.regs.map(|_| None) }
    }

    pub fn add(&mut self, sequence: Sequence) {
        let id = self.list.push(sequence);
        let Sequence { name, regs, numbers, .. } = &self.list[id];
        assert!(!regs.is_empty() && regs.len() == numbers.len(), "{name} lacks members or numbers");
        assert!(numbers.is_sorted_by(|a, b| a < b), "the numbers of {name} do not rise");
        for (position, reg) in regs.iter().enumerate() {
            let earlier = self.homes[*reg].replace(Home { sequence: id, position });
            assert!(earlier.is_none(), "{name} has a register of another sequence");
        }
    }

    /// The families, then the tuple items, each after those that it is made of.
    pub fn iter(&self) -> impl Iterator<Item = &Sequence> {
        self.list.iter()
    }

    /// `None` for a lone register.
    pub fn home(&self, reg: RegId) -> Option<Home> {
        self.homes[reg]
    }

    /// The sequence that `reg` is in.
    pub fn of(&self, reg: RegId) -> Option<&Sequence> {
        Some(&self[self.home(reg)?.sequence])
    }

    /// What picks the register at `home`.
    pub fn number(&self, home: Home) -> i64 {
        self[home.sequence].numbers[home.position]
    }
}

impl Index<SequenceId> for Sequences {
    type Output = Sequence;

    fn index(&self, id: SequenceId) -> &Sequence {
        &self.list[id]
    }
}

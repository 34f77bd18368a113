//! What TableGen cannot take: things that are left out, and numbers that are too large for LLVM.

use crate::notes::Notes;
use regdef_compiler::runtime::Datum;
use std::fmt::Debug;

/// A field of a record, with the highest number that LLVM can keep in it.
pub struct Bounded {
    pub field: &'static str,
    pub most: u32,
}

#[derive(Default)]
pub struct Losses(Notes);

impl Losses {
    pub fn add(&mut self, cause: &str, subject: &str) {
        self.0.add(cause, subject);
    }

    /// Records a loss of a register, class or type, under its name in the block.
    pub fn of(&mut self, item: impl Debug, cause: &str) {
        self.add(cause, &format!("{item:?}"));
    }

    /// Records the loss of the columns in which a `Reg` or a `Class` has `data`.
    pub fn columns(&mut self, holder: &str, data: &[Datum<'_>]) {
        for Datum { column, value: _ } in data {
            self.add("`data` columns are left out", &format!("{holder}::{column}"));
        }
    }

    /// The `number` of `item` if the field can hold it, and else the most that it can.
    pub fn clamp(&mut self, number: u32, bounded: Bounded, item: impl Debug) -> u32 {
        let Bounded { field, most } = bounded;
        if number > most {
            self.of(item, &format!("`{field}` cannot be more than {most}, and is that in"));
        }
        number.min(most)
    }

    pub fn sentences(&self) -> Vec<String> {
        self.0.brief()
    }
}

//! Reads sizes and offsets, and picks among those that depend on the hardware mode.

use crate::import::error::{Result, with_help};
use crate::import::records::{Record, Records, Value};
use crate::notes::Notes;
use regdef_compiler::limits::REGISTER_BITS;

pub const DEFAULT_HW_MODE: &str = "DefaultMode";

/// A size in bits. TableGen writes 0 or -1 for one that it does not know.
pub fn size(record: &Record, field: &str) -> Result<Option<u64>> {
    Ok(position(record, field)?.filter(|bits| *bits > 0))
}

/// A bit position. TableGen writes -1 for one that it does not know.
pub fn position(record: &Record, field: &str) -> Result<Option<u64>> {
    match record.number(field) {
        Some(bits) if bits > REGISTER_BITS.max as u64 => {
            Err(format!("the `{field}` of `{}` is past the limit of {REGISTER_BITS}", record.name))
        }
        bits => Ok(bits),
    }
}

/// The hardware mode that is imported.
#[derive(Clone, Copy)]
pub struct HwMode<'a> {
    records: &'a Records,
    name: &'a str,
}

impl<'a> HwMode<'a> {
    pub fn find(records: &'a Records, name: &'a str) -> Result<Self> {
        let known: Vec<&str> = records.all("HwMode").iter().map(|mode| &*mode.name).collect();
        if name != DEFAULT_HW_MODE && !known.contains(&name) {
            let next_step = format!("the modes are {}", known.join(", "));
            return Err(with_help(&format!("there is no hardware mode `{name}`"), &next_step));
        }
        Ok(Self { records, name })
    }

    /// What a `HwModeSelect` holds for this mode, or else for the default one.
    pub fn select(self, choices: &Record, notes: &mut Notes) -> Option<&'a Record> {
        let modes: Vec<&str> = choices.list("Modes").iter().filter_map(Value::def).collect();
        for other in modes.iter().filter(|mode| **mode != self.name) {
            let cause = format!(
                "sizes and types are those of `{}`; `--hw-mode` takes another mode",
                self.name
            );
            notes.add(&cause, other);
        }
        let find = |wanted| modes.iter().position(|mode| *mode == wanted);
        let at = find(self.name).or_else(|| find(DEFAULT_HW_MODE))?;
        self.records.follow(choices.list("Objects").get(at)?)
    }

    /// The same, for the `HwModeSelect` that a field names.
    pub fn select_in(self, field: &Value, notes: &mut Notes) -> Option<&'a Record> {
        self.select(self.records.follow(field)?, notes)
    }
}

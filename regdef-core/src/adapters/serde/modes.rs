//! `Mode`, which is stored as a map from each mode to its value.

use super::names::ByName;
use crate::FileMode;
use ::serde::de::{Error, MapAccess, Visitor};
use ::serde::ser::SerializeMap;
use ::serde::{Deserializer, Serializer};
use core::fmt;

/// The modes of a file, one by one.
pub trait ModeEntries: FileMode {
    /// Their names, in snake case.
    const LABELS: &'static [&'static str];

    /// Writes each label and its value.
    fn write_entries<M: SerializeMap>(self, map: &mut M) -> Result<(), M::Error>;

    /// The same choice, with the next value of `map` for `label`, which is one of the labels.
    fn read_value<'de, M: MapAccess<'de>>(self, label: &str, map: &mut M)
    -> Result<Self, M::Error>;
}

/// Writes every mode, so that a later change of a default does not change what was stored.
pub fn write_mode<T: ModeEntries, S: Serializer>(mode: &T, to: S) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(Some(T::LABELS.len()))?;
    T::write_entries(*mode, &mut map)?;
    map.end()
}

/// Reads what [`write_mode`] wrote, also before the file gained a mode.
pub fn read_mode<'de, T: ModeEntries, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    from.deserialize_map(Chosen(T::DEFAULT))
}

/// The choice so far.
struct Chosen<T>(T);

impl<'de, T: ModeEntries> Visitor<'de> for Chosen<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from modes to their values")
    }

    fn visit_map<M: MapAccess<'de>>(mut self, mut map: M) -> Result<T, M::Error> {
        let find = |name: &str| T::LABELS.iter().position(|label| *label == name);
        // A bit for each mode. A file has at most 32.
        let mut seen = 0u64;
        while let Some(position) = map.next_key_seed(ByName { noun: "mode", find })? {
            let label = T::LABELS[position];
            if seen >> position & 1 != 0 {
                return Err(M::Error::custom(format_args!("the mode `{label}` is given twice")));
            }
            seen |= 1 << position;
            self.0 = T::read_value(self.0, label, &mut map)?;
        }
        Ok(self.0)
    }
}

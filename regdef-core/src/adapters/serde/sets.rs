//! `RegSet`, which is stored as a list of names.

use super::names::{self, ByName};
use crate::{Enumerated, RegSet, RegisterFile};
use ::serde::de::{SeqAccess, Visitor};
use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
use core::fmt;

/// A register of any file. Generic code does not know that `F::Reg` is `Serialize`.
pub(super) struct Member<R>(pub R);

impl<R: Enumerated> Serialize for Member<R> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        names::write(&self.0, to)
    }
}

impl<F: RegisterFile> Serialize for RegSet<F> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter().map(Member))
    }
}

/// The members so far.
struct Gathered<F: RegisterFile>(RegSet<F>);

impl<'de, F: RegisterFile> Visitor<'de> for Gathered<F> {
    type Value = RegSet<F>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of the names of registers")
    }

    fn visit_seq<L: SeqAccess<'de>>(mut self, mut list: L) -> Result<RegSet<F>, L::Error> {
        let find = F::Reg::from_name;
        while let Some(reg) = list.next_element_seed(ByName { noun: "register", find })? {
            self.0.insert(reg);
        }
        Ok(self.0)
    }
}

impl<'de, F: RegisterFile> Deserialize<'de> for RegSet<F> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_seq(Gathered(Self::EMPTY))
    }
}

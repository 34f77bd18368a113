//! The `values` of a saved state: by each register's name, its width and its value in hexadecimal.

use super::names::ByName;
use super::sets::Member;
use crate::machine::{CHUNK_BYTES, Machine, outermost};
use crate::selections::has_selected_bits;
use crate::{Enumerated, RegSet, Register, RegisterFile};
use ::serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use ::serde::ser::SerializeMap;
use ::serde::{Deserializer, Serialize, Serializer};
use core::fmt;

pub(super) struct WriteValues<'a, F: RegisterFile, B>(pub &'a Machine<F, B>);

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Serialize for WriteValues<'_, F, B> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut map = to.serialize_map(Some(outermost::<F>().count()))?;
        for reg in outermost::<F>() {
            let bits = self.0.bits(reg) as u64;
            map.serialize_entry(&Member(reg), &(bits, format_args!("{:?}", self.0.hex(reg))))?;
        }
        map.end()
    }
}

pub(super) struct ReadValues<'a, F: RegisterFile, B>(pub &'a mut Machine<F, B>);

impl<'de, F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> DeserializeSeed<'de>
    for ReadValues<'_, F, B>
{
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_map(self)
    }
}

impl<'de, F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Visitor<'de> for ReadValues<'_, F, B> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the names of registers to their widths and values")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<(), M::Error> {
        let mut seen = RegSet::<F>::EMPTY;
        let find = F::Reg::from_name;
        while let Some(reg) = map.next_key_seed(ByName { noun: "register", find })? {
            if !seen.insert(reg) {
                return Err(M::Error::custom(format_args!("the state has `{reg:?}` twice")));
            }
            // The state may be from before two registers shared bits.
            let earlier =
                || reg.aliases().filter(|it| seen.contains(*it) && !has_selected_bits(*it));
            let before = self.0.digest(earlier());
            map.next_value_seed(Entry { machine: self.0, reg })?;
            if self.0.digest(earlier()) != before {
                return Err(M::Error::custom(format_args!(
                    "`{reg:?}` shares bits with an earlier register, but was saved with others"
                )));
            }
        }
        self.0.take_in_selected().map_err(|reg| {
            M::Error::custom(format_args!(
                "what `{reg:?}` selects cannot hold the value that was saved"
            ))
        })
    }
}

/// Reads the width and the value of one register.
struct Entry<'a, F: RegisterFile, B> {
    machine: &'a mut Machine<F, B>,
    reg: F::Reg,
}

impl<'de, F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> DeserializeSeed<'de> for Entry<'_, F, B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_tuple(2, self)
    }
}

impl<'de, F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Visitor<'de> for Entry<'_, F, B> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the width and the value of `{:?}`", self.reg)
    }

    fn visit_seq<L: SeqAccess<'de>>(self, mut list: L) -> Result<(), L::Error> {
        let reg = self.reg;
        let saved: u64 = list.next_element()?.ok_or_else(|| L::Error::invalid_length(0, &self))?;
        let bits = self.machine.bits(reg);
        let is_linear = saved == u64::from(reg.bits()) * u64::from(self.machine.scale().get());
        let tile_bytes = self.machine.tile_bytes(reg).filter(|_| is_linear && saved != bits as u64);
        if saved != bits as u64 && tile_bytes.is_none() {
            return Err(L::Error::custom(format_args!(
                "`{reg:?}` was saved with {saved} bits, but has {bits}"
            )));
        }
        let digits = list.next_element_seed(Digits(self, tile_bytes))?;
        digits.ok_or_else(|| L::Error::custom(format_args!("`{reg:?}` has no value")))
    }
}

/// Reads the value of one register. If its tiles were saved smaller, it has the bytes of one then and now.
struct Digits<'a, F: RegisterFile, B>(Entry<'a, F, B>, Option<[usize; 2]>);

impl<'de, F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> DeserializeSeed<'de> for Digits<'_, F, B> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<(), D::Error> {
        from.deserialize_str(self)
    }
}

impl<F: RegisterFile, B: AsRef<[u8]> + AsMut<[u8]>> Visitor<'_> for Digits<'_, F, B> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the value of `{:?}`, as a string such as \"0x2a\"", self.0.reg)
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        let is_hex =
            |digits: &&str| !digits.is_empty() && digits.bytes().all(|it| it.is_ascii_hexdigit());
        let Some(digits) = text.strip_prefix("0x").filter(is_hex) else {
            return Err(E::invalid_value(::serde::de::Unexpected::Str(text), &self));
        };
        let Entry { machine, reg } = self.0;
        let step = if self.1.is_some() { 1 } else { CHUNK_BYTES };
        let byte_count = machine.bits(reg).div_ceil(8);
        let byte_count = self.1.map_or(byte_count, |[then, now]| byte_count / now * then);
        let mut nibbles = digits.chars().rev().filter_map(|digit| digit.to_digit(16));
        for first in (0..byte_count.max(digits.len().div_ceil(2))).step_by(step) {
            let mut next = || nibbles.next().unwrap_or(0) as u8;
            let mut chunk = [0; CHUNK_BYTES];
            chunk[..step].fill_with(|| next() | next() << 4);
            // What a tile had becomes its first bytes.
            let first = self.1.map_or(first, |[then, now]| first / then * now + first % then);
            let is_held = match has_selected_bits(reg) {
                true => machine.set_aside(reg, first, &chunk[..step]),
                false => machine.store_some(reg, first, &chunk[..step]),
            };
            // It is too wide, or differs from a constant.
            if !is_held {
                return Err(E::custom(format_args!(
                    "`{reg:?}` cannot hold the value that was saved"
                )));
            }
        }
        Ok(())
    }
}

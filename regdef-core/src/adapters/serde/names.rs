//! The values that are stored as a string.

use crate::{Enumerated, NotInClass, RegisterClass, RegisterFile};
use ::serde::de::{self, Visitor};
use ::serde::{Deserializer, Serializer, ser};
use bitflags::Flags;
use core::fmt;

/// Reads a `T` from its name.
pub(super) struct ByName<T> {
    /// What messages call a `T`.
    pub noun: &'static str,
    pub find: fn(&str) -> Option<T>,
}

impl<T> Visitor<'_> for ByName<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the name of the {}", self.noun)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
        (self.find)(name).ok_or_else(|| E::custom(format_args!("unknown {} `{name}`", self.noun)))
    }
}

impl<'de, T> de::DeserializeSeed<'de> for ByName<T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        from.deserialize_str(self)
    }
}

/// Writes the name of `value`.
pub fn write<T: Enumerated, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(&format_args!("{value:?}"))
}

/// Reads a name. `noun` is what messages call a `T`.
pub fn read<'de, T: Enumerated, D: Deserializer<'de>>(
    noun: &'static str,
    from: D,
) -> Result<T, D::Error> {
    from.deserialize_str(ByName { noun, find: T::from_name })
}

/// Why an inferred class is refused.
struct Unstable<C>(C);

impl<C: fmt::Debug> fmt::Display for Unstable<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the class `{:?}` is inferred, so its name may change; ", self.0)?;
        f.write_str("declare a class with its members")
    }
}

/// Writes the name of a declared class.
pub fn write_class<C: RegisterClass, S: Serializer>(class: &C, to: S) -> Result<S::Ok, S::Error> {
    if class.is_inferred() { Err(ser::Error::custom(Unstable(class))) } else { write(class, to) }
}

/// Reads the name of a declared class.
pub fn read_class<'de, C: RegisterClass, D: Deserializer<'de>>(from: D) -> Result<C, D::Error> {
    let class: C = read("class", from)?;
    if class.is_inferred() { Err(de::Error::custom(Unstable(class))) } else { Ok(class) }
}

/// Reads the name of a member of `class`.
pub fn read_member<'de, C: RegisterClass, D: Deserializer<'de>>(
    class: C,
    from: D,
) -> Result<<C::File as RegisterFile>::Reg, D::Error> {
    let reg = read("register", from)?;
    if class.contains(reg) {
        Ok(reg)
    } else {
        Err(de::Error::custom(NotInClass::<C::File> { reg, class }))
    }
}

/// Writes the names of `flags`, with `|` between them.
pub fn write_flags<T: Flags, S: Serializer>(flags: &T, to: S) -> Result<S::Ok, S::Error> {
    struct Names<'a, T>(&'a T);

    impl<T: Flags> fmt::Display for Names<'_, T> {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            bitflags::parser::to_writer_strict(self.0, f)
        }
    }

    if flags.contains_unknown_bits() {
        return Err(ser::Error::custom("a bit of these flags has no name"));
    }
    to.collect_str(&Names(flags))
}

/// Reads what [`write_flags`] wrote.
pub fn read_flags<'de, T: Flags, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    let find = |names: &str| bitflags::parser::from_str_strict(names).ok();
    from.deserialize_str(ByName { noun: "flags", find })
}

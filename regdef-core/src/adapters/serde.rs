//! Stores registers, classes and sets with [serde](::serde).
//!
//! With this feature, `Reg`, `Class`, `SubIdx`, `Set`, `ValueType`, the enum of each mode and the
//! types in `class` implement `Serialize` and `Deserialize`. Each value is its name, in binary
//! formats too, since ids change when a file gains a register.
//!
//! An inferred class is refused both ways: its name may stand for another class in a later release.
//! Declare a class with the same members, and store that.
//!
//! ```
//! regdef::register_file! {
//!     struct Cpu;
//!     reg R[0..4] { bits = 32 }
//!     class Low { regs = R[..2] }
//! }
//!
//! let stored = serde_json::to_string(&(Reg::R3, Class::Low))?;
//! assert_eq!(stored, r#"["R3","Low"]"#);
//! assert_eq!(serde_json::from_str::<(Reg, Class)>(&stored)?, (Reg::R3, Class::Low));
//!
//! let error = serde_json::from_str::<class::Low>(r#""R3""#).unwrap_err();
//! assert_eq!(error.to_string(), "`r3` is not in class Low");
//! # Ok::<(), serde_json::Error>(())
//! ```

use crate::Enumerated;
use ::serde::de::{self, Visitor};
use core::fmt;
use core::marker::PhantomData;

/// Reads a `T` from its name.
struct ByName<T> {
    /// What messages call a `T`.
    noun: &'static str,
    value: PhantomData<T>,
}

impl<T: Enumerated> Visitor<'_> for ByName<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the name of the {}", self.noun)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<T, E> {
        T::from_name(name).ok_or_else(|| E::custom(format_args!("unknown {} `{name}`", self.noun)))
    }
}

/// The error of storing an inferred class.
struct Unstable<C>(C);

impl<C: fmt::Debug> fmt::Display for Unstable<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the class `{:?}` is inferred, so its name may change; declare a class with its members",
            self.0
        )
    }
}

/// What the generated impls call. It is no part of the public API.
#[doc(hidden)]
pub mod __private {
    use super::{ByName, Unstable};
    use crate::{Enumerated, NotInClass, RegisterClass, RegisterFile};
    pub use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
    use ::serde::{de, ser};
    use core::marker::PhantomData;

    pub fn write<T: Enumerated, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(&format_args!("{value:?}"))
    }

    pub fn read<'de, T: Enumerated, D: Deserializer<'de>>(
        noun: &'static str,
        from: D,
    ) -> Result<T, D::Error> {
        from.deserialize_str(ByName { noun, value: PhantomData })
    }

    pub fn write_class<C: RegisterClass, S: Serializer>(
        class: &C,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        if class.is_inferred() {
            Err(ser::Error::custom(Unstable(class)))
        } else {
            write(class, to)
        }
    }

    pub fn read_class<'de, C: RegisterClass, D: Deserializer<'de>>(from: D) -> Result<C, D::Error> {
        let class: C = read("class", from)?;
        if class.is_inferred() { Err(de::Error::custom(Unstable(class))) } else { Ok(class) }
    }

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
}

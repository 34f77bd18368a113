//! Stores registers, classes and sets with [serde].
//!
//! With this feature, `Reg`, `Class`, `SubIdx`, `Set`, `ValueType`, the enum of each mode and the
//! types in `class` implement `Serialize` and `Deserialize`. Each value is its name, in binary
//! formats too, since ids change when a file gains a register. So `Flags` is `"SCALAR | VECTOR"`,
//! and `Mode` is a map such as `{"wave": "W32"}`, in which a missing mode has its default. A
//! [`RegSet`](crate::RegSet) is a list of names, and a [`Machine`](crate::machine::Machine) has each
//! register's width and value under its name.
//!
//! Cargo turns a feature on for every crate in a build. A block whose crate writes these impls
//! itself puts `#[no_serde]` on its `struct`, and gets none.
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

mod impls;
mod machine;
mod machine_values;
mod modes;
mod names;
mod sets;
mod undo;

/// What the generated impls call. It is no part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use super::modes::{ModeEntries, read_mode, write_mode};
    pub use super::names::{
        read, read_class, read_flags, read_member, write, write_class, write_flags,
    };
    pub use ::serde::de::MapAccess;
    pub use ::serde::ser::SerializeMap;
    pub use ::serde::{Deserialize, Deserializer, Serialize, Serializer};
}

//! A register file as a value, for tools that choose their target at run time.
//!
//! [`AnyFile`] and its registers, classes, indices, sets and modes are `Copy`, have no type
//! parameter and need no heap. Each query calls the typed one. Those that take no
//! receiver there, such as `from_name`, are methods of the file here.
//!
//! ```
//! use regdef::any::{AnyFile, AnyReg};
//!
//! regdef::register_file! {
//!     struct Cpu;
//!     index low { bits = 32, offset = 0 }
//!     reg W[0..4] { bits = 32 }
//!     reg X[0..4] { bits = 64, parts(low = W[n]) }
//! }
//!
//! let file = AnyFile::of::<Cpu>();
//! let whole = file.parse("w1").unwrap().whole().unwrap();
//! assert_eq!((whole.bits(), whole.to_string()), (64, "x1".into()));
//! assert_eq!((whole, whole.downcast()), (AnyReg::from(Reg::X1), Some(Reg::X1)));
//! ```
//!
//! Values of two files are unrelated. A query that is given both answers `false`, `None`, zero or
//! nothing, as it does for a mode of another file.
//!
//! What has the size of a file stays typed: `UnitSet`, `RegSet`, `LaneMask`, `Machine` and the
//! algorithms on them. So do `Syntax`, `Selection`, bit patterns, pressure sets, `derivation` and
//! `common_super_class`. A program that makes a handle links all the tables that its queries read.

mod class;
mod file;
mod forward;
mod index;
mod mode;
mod register;
mod set;

pub use class::AnyClass;
pub use file::AnyFile;
pub use index::AnySubIdx;
pub use mode::AnyMode;
pub use register::AnyReg;
pub use set::AnySet;

//! The handle of a choice of modes.

use super::AnyFile;
use super::forward::{Answer, Argument, Own, handle};
use crate::queries::mode_text::write_choice;
use crate::{FileMode, RegisterFile};
use core::fmt;

handle! {
    /// A choice of the modes of any file. `Debug` and `Display` write `Wave=W32,Gen=G9`.
    AnyMode: FileMode as Mode, from_id
}

#[inline(always)]
fn from_id<M: FileMode>(id: u16) -> Option<M> {
    M::all().get(usize::from(id)).copied()
}

impl AnyMode {
    /// The name of each mode, with that of its value.
    pub fn settings(self) -> impl Iterator<Item = (&'static str, &'static str)> + Clone {
        (self.file.0.mode_names)().settings(self.id.into())
    }
}

impl fmt::Display for AnyMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_choice((self.file.0.mode_names)(), self.id.into(), f)
    }
}

impl fmt::Debug for AnyMode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

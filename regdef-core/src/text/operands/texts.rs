//! Names and spellings as values, for lexers.

use crate::existence::exists_in;
use crate::queries::internals::Tables;
use crate::tables::{self, DEFAULT_MODE, HasTables};
use crate::{Enumerated, FileMode, Register, RegisterFile};
use core::hash::{Hash, Hasher};
use core::{fmt, iter};

/// A name or a spelling. The tables hold a family's as one pattern, so it is no `str`.
#[derive(Clone, Copy)]
pub struct Text(pub(crate) tables::Text);

impl Text {
    /// Its UTF-8.
    #[inline]
    pub fn bytes(self) -> impl Iterator<Item = u8> + Clone {
        let Self(mut rest) = self;
        iter::from_fn(move || rest.next())
    }

    /// Copies it to the front of `buffer`, if that is long enough.
    pub fn to_str(self, buffer: &mut [u8]) -> Option<&str> {
        self.0.copy_to(buffer)
    }
}

impl fmt::Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(f)
    }
}

impl fmt::Debug for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.bytes().eq(other.bytes())
    }
}

impl Eq for Text {}

impl Hash for Text {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // No UTF-8 has 0xff, so it ends the text.
        self.bytes().chain([0xff]).for_each(|byte| hasher.write_u8(byte));
    }
}

impl PartialEq<&str> for Text {
    fn eq(&self, other: &&str) -> bool {
        self.bytes().eq(other.bytes())
    }
}

/// The name of `reg`, which `Debug` writes.
pub fn name<R: Register>(reg: R) -> Text {
    let name = Tables::<R::File>::reg_names().texts.get(reg.id().into(), DEFAULT_MODE);
    Text(name.expect("every register should have a name"))
}

/// The plain spelling of `reg`, if it has one in `mode`.
pub fn spelling<R: Register>(reg: R, mode: <R::File as RegisterFile>::Mode) -> Option<Text> {
    Tables::<R::File>::spellings().texts.get(reg.id().into(), mode.id()).map(Text)
}

/// Every spelling of every register that `mode` has: its own, those that are only read, and those
/// that a `syntax` gives it. One text may come with several registers.
pub fn spellings<F: RegisterFile>(mode: F::Mode) -> impl Iterator<Item = (Text, F::Reg)> + Clone {
    let plain = Tables::<F>::spellings().entries(mode.id());
    let operands = Tables::<F>::operands();
    let respelled = operands.spellings.entries(DEFAULT_MODE);
    let respelled = respelled.map(|(text, id)| (text, operands.respelled.of(id) as u16));
    plain.chain(respelled).filter_map(move |(text, id)| {
        Some((Text(text), F::Reg::from_id(id).filter(|reg| exists_in(*reg, mode))?))
    })
}

/// What may stand before any spelling of `F`, as `%` does on x86.
#[inline]
pub fn sigil<F: RegisterFile>() -> Option<char> {
    char::from_u32(Tables::<F>::operands().sigil.only()).filter(|sigil| *sigil != '\0')
}

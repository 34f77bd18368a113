//! The handle of a file.

use super::class::ClassQueries;
use super::forward::{Answer, Argument, Own};
use super::index::IndexQueries;
use super::register::RegQueries;
use super::set::SetQueries;
use super::{AnyClass, AnyMode, AnyReg, AnySet, AnySubIdx};
use crate::operands::{self, Cursor, Mention, Text};
use crate::queries::internals::Tables;
use crate::queries::mode_text::parse_choice;
use crate::roles::Role;
use crate::tables::{AliasIds, DEFAULT_MODE, HasTables, ModeTable, NONE, Names, Row};
use crate::{
    FileMode, ParseError, ParseErrorKind, ParseModeError, Register, RegisterFile, SubRegIndex,
};
use bitflags::Flags;
use core::any::TypeId;
use core::cmp::Ordering;
use core::hash::{Hash, Hasher};
use core::iter::FusedIterator;
use core::{fmt, iter, ptr};

/// A register file. Its `Debug` form is the name of its `struct`.
#[derive(Clone, Copy)]
pub struct AnyFile(pub(super) &'static Description);

type Read = for<'a> fn(AnyFile, &'a str, AnyMode) -> Result<Mention<'a, AnyReg>, ParseError>;

/// All that a handle knows of its file.
pub(super) struct Description {
    pub regs: RegQueries,
    pub classes: ClassQueries,
    pub indices: IndexQueries,
    pub sets: SetQueries,

    type_id: fn() -> TypeId,
    write_name: fn(&mut fmt::Formatter<'_>) -> fmt::Result,
    pub reg_names: fn() -> &'static Names,
    pub class_names: fn() -> &'static Names,
    pub index_names: fn() -> &'static Names,
    pub set_names: fn() -> &'static Names,
    pub type_names: fn() -> &'static Names,
    pub mode_names: fn() -> &'static ModeTable,
    pub spellings: fn() -> &'static Names,
    mode_count: fn() -> usize,
    flag_name: fn(usize) -> Option<&'static str>,

    parse: fn(AnyFile, &str) -> Result<AnyReg, ParseError>,
    parse_in: fn(AnyFile, &str, AnyMode) -> Result<AnyReg, ParseError>,
    read: Read,
    next_mention: for<'a> fn(&mut Cursor<'a>, AnyMode) -> Option<Mention<'a, AnyReg>>,
    by_dwarf: fn(AnyFile, u32, AnyMode) -> Option<AnyReg>,
    by_role: fn(AnyFile, Role, AnyMode) -> Option<AnyReg>,
    index_at: fn(AnyFile, u32, u32) -> Option<AnySubIdx>,

    // These take so little time that converting their ids would show.
    pub contains: fn(u16, u16) -> bool,
    pub minimal_class: fn(u16) -> u16,
    pub base_class: fn(u16) -> u16,

    // What the typed iterators and slices are made from.
    pub aliases: fn(u16) -> AliasIds,
    pub sub_indices: fn(u16) -> Row,
    pub part_indices: fn(u16) -> Row,
    pub members: fn(u16) -> Row,
    pub order: fn(u16, u16) -> Row,
    pub types: fn(u16) -> Row,
    pub set_members: fn(u16, Option<u16>) -> Row,
}

/// The error of reading in a mode of another file, which has none of this one's registers.
pub(super) const ABSENT: ParseError = ParseError::new(ParseErrorKind::Absent);

impl Description {
    const fn of<F: RegisterFile>() -> Self {
        Self {
            regs: RegQueries::of::<F>(),
            classes: ClassQueries::of::<F>(),
            indices: IndexQueries::of::<F>(),
            sets: SetQueries::of::<F>(),

            type_id: TypeId::of::<F>,
            write_name: |f| fmt::Debug::fmt(&F::default(), f),
            reg_names: Tables::<F>::reg_names,
            class_names: Tables::<F>::class_names,
            index_names: Tables::<F>::index_names,
            set_names: Tables::<F>::set_names,
            type_names: Tables::<F>::type_names,
            mode_names: Tables::<F>::mode_names,
            spellings: Tables::<F>::spellings,
            mode_count: || F::Mode::all().len(),
            flag_name: |bit| Some(F::Flags::FLAGS.get(bit)?.name()),

            parse: |file, text| Answer::<F>::of(text.parse(), file),
            parse_in: |file, text, mode| {
                let mode = Argument::<F>::typed(mode).ok_or(ABSENT)?;
                Answer::<F>::of(F::Reg::parse_in(text, mode), file)
            },
            read: |file, line, mode| {
                let mode = Argument::<F>::typed(mode).ok_or(ABSENT)?;
                Ok(operands::read(line, mode)?.map(|reg| Answer::<F>::of(reg, file)))
            },
            next_mention: |cursor, mode| {
                let mention = cursor.next(Argument::<F>::typed(mode)?)?;
                Some(mention.map(|reg| Answer::<F>::of(reg, mode.file)))
            },
            by_dwarf: |file, number, mode| {
                let mode = Argument::<F>::typed(mode)?;
                Answer::<F>::of(F::Reg::from_dwarf_in(number, mode), file)
            },
            by_role: |file, role, mode| {
                Answer::<F>::of(role.reg_in(Argument::<F>::typed(mode)?), file)
            },
            index_at: |file, offset, bits| Answer::<F>::of(F::SubIdx::at(offset, bits), file),

            contains: |class, reg| Tables::<F>::membership().contains(class, reg),
            minimal_class: |reg| Tables::<F>::membership().minimal_class(reg),
            base_class: |reg| Tables::<F>::membership().base_class(reg),

            aliases: |reg| Tables::<F>::aliases().of(reg),
            sub_indices: |reg| Tables::<F>::sub_regs().indices(reg),
            part_indices: |reg| Tables::<F>::sub_regs().part_indices(reg),
            members: |class| Tables::<F>::members().members(class),
            order: |class, mode| Tables::<F>::members().order(class, mode),
            types: |class| Tables::<F>::classes().types(class),
            set_members: |set, mode| Tables::<F>::members().set(set, mode),
        }
    }
}

pub(super) fn name_in(names: &Names, id: u32) -> Text {
    Text(names.texts.get(id, DEFAULT_MODE).expect("every id should have a name"))
}

/// Gives the file a method that lists the handles of one sort, and methods that find them.
macro_rules! enumerate {
    ($Handle:ident, $noun:literal, $names:ident, $all:ident, $named:ident, $by_id:ident) => {
        impl AnyFile {
            #[doc = concat!("Every ", $noun, ", in order of id.")]
            pub fn $all(
                self,
            ) -> impl ExactSizeIterator<Item = $Handle> + DoubleEndedIterator + Clone {
                (0..(self.0.$names)().count.only() as u16).map(move |id| $Handle { file: self, id })
            }

            #[doc = concat!("The ", $noun, " with exactly this name.")]
            pub fn $named(self, name: &str) -> Option<$Handle> {
                let id = (self.0.$names)().find(name);
                self.$by_id(id)
            }

            #[doc = concat!("The ", $noun, " with this id.")]
            pub fn $by_id(self, id: u16) -> Option<$Handle> {
                (u32::from(id) < (self.0.$names)().count.only())
                    .then_some($Handle { file: self, id })
            }
        }

        impl $Handle {
            /// Its name, which `Debug` writes.
            pub fn name(self) -> Text {
                name_in((self.file.0.$names)(), self.id.into())
            }
        }

        impl fmt::Debug for $Handle {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&self.name(), f)
            }
        }
    };
}
enumerate!(AnyReg, "register", reg_names, regs, reg_by_name, reg_by_id);
enumerate!(AnyClass, "class", class_names, classes, class_by_name, class_by_id);
enumerate!(AnySubIdx, "index", index_names, indices, index_by_name, index_by_id);
enumerate!(AnySet, "set", set_names, sets, set_by_name, set_by_id);

impl AnyFile {
    /// The handle of `F`.
    #[inline]
    pub const fn of<F: RegisterFile>() -> Self {
        Self(const { &Description::of::<F>() })
    }

    /// The first value of each mode.
    #[inline]
    pub const fn default_mode(self) -> AnyMode {
        AnyMode { file: self, id: DEFAULT_MODE }
    }

    /// Every choice of modes, the default first.
    pub fn modes(self) -> impl ExactSizeIterator<Item = AnyMode> + DoubleEndedIterator + Clone {
        (0..(self.0.mode_count)() as u16).map(move |id| AnyMode { file: self, id })
    }

    /// Reads a choice of modes, such as `Wave=W32`: see [`FileMode`].
    ///
    /// # Errors
    ///
    /// If `text` names a mode or a value that the file lacks.
    pub fn parse_mode(self, text: &str) -> Result<AnyMode, ParseModeError> {
        Ok(AnyMode { file: self, id: parse_choice((self.0.mode_names)(), text)? as u16 })
    }

    /// Reads the spelling of any mode, as a [`Register`]'s `FromStr` does.
    ///
    /// # Errors
    ///
    /// If `text` spells no register.
    #[inline]
    pub fn parse(self, text: &str) -> Result<AnyReg, ParseError> {
        (self.0.parse)(self, text)
    }

    /// See [`Register::parse_in`].
    ///
    /// # Errors
    ///
    /// If `text` spells no register in `mode`.
    #[inline]
    pub fn parse_in(self, text: &str, mode: AnyMode) -> Result<AnyReg, ParseError> {
        (self.0.parse_in)(self, text, mode.own(self))
    }

    /// See [`operands::read`].
    ///
    /// # Errors
    ///
    /// Unless `line` starts with a register that `mode` has.
    #[inline]
    pub fn read(self, line: &str, mode: AnyMode) -> Result<Mention<'_, AnyReg>, ParseError> {
        (self.0.read)(self, line, mode.own(self))
    }

    /// See [`operands::mentions`].
    pub fn mentions(
        self,
        text: &str,
        mode: AnyMode,
    ) -> impl FusedIterator<Item = Mention<'_, AnyReg>> + Clone {
        let mut cursor = Cursor::new(text);
        iter::from_fn(move || (self.0.next_mention)(&mut cursor, mode.own(self))).fuse()
    }

    /// See [`Register::from_dwarf`].
    #[inline]
    pub fn reg_by_dwarf(self, number: u32) -> Option<AnyReg> {
        self.reg_by_dwarf_in(number, self.default_mode())
    }

    /// See [`Register::from_dwarf_in`].
    #[inline]
    pub fn reg_by_dwarf_in(self, number: u32, mode: AnyMode) -> Option<AnyReg> {
        (self.0.by_dwarf)(self, number, mode.own(self))
    }

    /// See [`Role::reg`].
    #[inline]
    pub fn reg_by_role(self, role: Role) -> Option<AnyReg> {
        self.reg_by_role_in(role, self.default_mode())
    }

    /// See [`Role::reg_in`].
    #[inline]
    pub fn reg_by_role_in(self, role: Role, mode: AnyMode) -> Option<AnyReg> {
        (self.0.by_role)(self, role, mode.own(self))
    }

    /// See [`SubRegIndex::at`].
    #[inline]
    pub fn index_at(self, offset: u32, bits: u32) -> Option<AnySubIdx> {
        (self.0.index_at)(self, offset, bits)
    }

    /// The class with this id, which is one of the file's or `NONE`.
    #[inline]
    pub(super) fn class(self, id: u16) -> Option<AnyClass> {
        (id != NONE).then_some(AnyClass { file: self, id })
    }

    /// The registers whose ids are in `row`.
    #[inline]
    pub(super) fn regs_of(
        self,
        row: Row,
    ) -> impl ExactSizeIterator<Item = AnyReg> + DoubleEndedIterator + Clone {
        row.iter().map(move |id| AnyReg { file: self, id: id as u16 })
    }

    pub(super) fn flag_names(self, bits: u64) -> impl Iterator<Item = &'static str> + Clone {
        (0..64).filter(move |bit| bits >> bit & 1 != 0).filter_map(self.0.flag_name)
    }

    #[cold]
    fn type_id(self) -> TypeId {
        (self.0.type_id)()
    }
}

impl PartialEq for AnyFile {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // Each crate may have its own copy of a description.
        ptr::eq(self.0, other.0) || self.type_id() == other.type_id()
    }
}

impl Eq for AnyFile {}

impl PartialOrd for AnyFile {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The order of two files may change from build to build.
impl Ord for AnyFile {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if ptr::eq(self.0, other.0) {
            Ordering::Equal
        } else {
            self.type_id().cmp(&other.type_id())
        }
    }
}

impl Hash for AnyFile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.0.type_id)().hash(hasher);
    }
}

impl fmt::Debug for AnyFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0.write_name)(f)
    }
}

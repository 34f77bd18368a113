//! The values of each item's keys, for the `regdef` command.
//!
//! Whatever writes them out takes these structs apart without `..`, and so does the code here. A
//! new key then fails to compile wherever it is forgotten.

use super::{Class, Flags, Loaded, Mode, Reg, Set, SubIdx, ValueType};
use crate::classes::Spill;
use crate::compiled::Compiled;
use crate::declarations::{ClassProperties, Holder, Modal};
use crate::registers::Values;
use proc_macro2::TokenStream;
use regdef_core::behaviour::{self, Pattern, Write};
use regdef_core::selections::Selection;
use regdef_core::views::View;
use regdef_core::{Enumerated, RegisterClass, existence};
use regdef_tables::{Form, HasTables, Layout, Row};

/// The keys of a register in one mode. Its parts and aliases are queries.
#[expect(missing_docs, reason = "each field is the key of its name")]
pub struct RegKeys<'a> {
    pub bits: u32,
    pub asm: Option<&'a str>,
    pub also: Vec<&'a str>,
    /// The spellings of the tuples that turned out to be this register.
    pub lent: Vec<&'a str>,
    pub encoding: Option<u32>,
    pub dwarf: Option<u32>,
    pub also_dwarf: Option<u32>,
    pub cost: u32,
    pub flags: Flags,
    pub constant: bool,
    pub scalable: bool,
    pub squared: bool,
    pub big_endian: bool,
    pub exists: bool,
    pub view: Option<View<Reg>>,
    /// The keys `by` and `selects`.
    pub selection: Option<Selection<Reg>>,
    pub reset: Pattern<Reg>,
    pub writable: Pattern<Reg>,
    pub write: Write,
    pub times_scale: bool,
    pub data: Vec<Datum<'a>>,
}

/// The keys of a class in one mode.
#[expect(missing_docs, reason = "each field is the key of its name")]
pub struct ClassKeys<'a> {
    pub regs: Vec<Reg>,
    /// `None` if it is that of `regs`.
    pub order: Option<Vec<Reg>>,
    pub bits: u32,
    pub spill_bits: u32,
    pub align: u32,
    pub types: Vec<ValueType>,
    pub copy_cost: Option<u32>,
    pub priority: u32,
    pub allocatable: bool,
    pub flags: Flags,
    pub data: Vec<Datum<'a>>,
    /// What the `syntax` items give it, in order.
    pub forms: Vec<FormKeys>,
}

/// The keys of a `syntax` item, as one class has them.
#[expect(missing_docs, reason = "each field is the key of its name")]
pub struct FormKeys {
    pub name: &'static str,
    pub form: Layout,
    /// For the plain spelling, the members of the class.
    pub of: Vec<Reg>,
    /// One for each register of `of`, or none.
    pub asm: Vec<String>,
    pub suffix: Option<String>,
    /// Each member that the form fits, with the positions in `of` of what is written.
    pub rows: Vec<(Reg, Vec<u32>)>,
}

/// What one register or class has in one `data` column.
pub struct Datum<'a> {
    /// The column's name.
    pub column: &'a str,
    /// A Rust expression, with the block's variables replaced.
    pub value: &'a TokenStream,
}

/// The keys of an index.
#[expect(missing_docs, reason = "each field is the key of its name")]
pub struct IndexKeys {
    pub bits: u32,
    /// `None` if it is scattered.
    pub offset: Option<u32>,
    pub scalable: bool,
}

impl Compiled {
    /// The keys of `reg` in `mode`. This file must be the loaded one.
    pub fn reg_keys(&self, reg: Reg, mode: Mode) -> RegKeys<'_> {
        let Values {
            asm,
            also,
            lent,
            encoding,
            dwarf,
            also_dwarf,
            cost,
            flags,
            is_constant,
            exists: _,
            inherits_encoding: _,
        } = &self.registers.values[reg.into()];
        let register = &self.registers.list[reg.into()];
        RegKeys {
            bits: register.bits,
            asm: self.chosen(asm, mode).as_deref(),
            also: self.chosen(also, mode).iter().map(|spelling| &**spelling).collect(),
            lent: self.chosen(lent, mode).iter().map(|spelling| &**spelling).collect(),
            encoding: *self.chosen(encoding, mode),
            dwarf: *self.chosen(dwarf, mode),
            also_dwarf: *self.chosen(also_dwarf, mode),
            cost: self.chosen(cost, mode).unwrap_or(0),
            flags: Flags::from_bits_retain(*flags),
            constant: *is_constant,
            scalable: register.is_scalable,
            squared: Loaded::storage().is_squared(reg.id()),
            big_endian: register.is_big_endian,
            exists: existence::exists_in(reg, mode),
            view: View::of(reg),
            selection: Selection::of(reg),
            reset: behaviour::reset(reg),
            writable: behaviour::writable(reg),
            write: behaviour::write(reg),
            times_scale: behaviour::is_times_scale(reg),
            data: self.data(Holder::Reg, reg.id()),
        }
    }

    /// The keys of `class` in `mode`.
    pub fn class_keys(&self, class: Class, mode: Mode) -> ClassKeys<'_> {
        let crate::classes::Class {
            name: _,
            derivation: _,
            takes_after: _,
            members,
            order,
            bits,
            spill,
            properties,
        } = &self.classes.list[class.into()];
        let Spill { bits: spill_bits, align } = *spill;
        let ClassProperties { types, copy_cost, priority, is_allocatable, flags } = properties;
        let order =
            order.as_ref().map(|order| self.chosen(order, mode)).filter(|order| *order != members);
        ClassKeys {
            regs: members.iter().copied().map(Reg::from).collect(),
            order: order.map(|order| order.iter().copied().map(Reg::from).collect()),
            bits: *bits,
            spill_bits,
            align,
            types: types.iter().copied().map(ValueType::from).collect(),
            copy_cost: *copy_cost,
            priority: *priority,
            allocatable: *is_allocatable,
            data: self.data(Holder::Class, class.id()),
            flags: Flags::from_bits_retain(*flags),
            forms: cells(Loaded::operands().forms_of.row(class.id().into()))
                .map(|id| FormKeys::new(Loaded::operands().form(id), class, self))
                .collect(),
        }
    }

    /// The keys of `idx`.
    pub fn index_keys(&self, idx: SubIdx) -> IndexKeys {
        let index = &self.registers.sub_regs.indices[idx.into()];
        IndexKeys { bits: index.bits(), offset: index.offset(), scalable: index.is_scalable }
    }

    fn data(&self, holder: Holder, id: u16) -> Vec<Datum<'_>> {
        let columns = self.columns.iter().filter(|column| column.holder == holder);
        let data = columns.map(|column| Datum {
            column: &column.variant.name,
            value: &column.values[column.value_of[usize::from(id)] as usize],
        });
        data.collect()
    }

    /// What is written for `set` in `mode`, with any registers that the mode lacks.
    pub fn listed_in(&self, set: Set, mode: Mode) -> Vec<Reg> {
        self.chosen(&self.registers.sets[set.into()], mode).iter().copied().map(Reg::from).collect()
    }

    fn chosen<'a, T>(&self, value: &'a Modal<T>, Mode(choice): Mode) -> &'a T {
        value.get(choice.into(), self.modes())
    }
}

impl FormKeys {
    fn new(form: Form, class: Class, compiled: &Compiled) -> Self {
        let members = class.members().iter().copied();
        let row = |reg: Reg| Some((reg, cells(form.row_of(reg.id())?).collect()));
        let (of, rows): (Vec<_>, _) = match form.layout() {
            Layout::Plain => {
                (members.clone().collect(), members.zip((0..).map(|at| vec![at])).collect())
            }
            _ => (
                cells(form.bank()).map(|id| Reg(id as u16)).collect(),
                members.filter_map(row).collect(),
            ),
        };
        let asm = compiled.respelled[form.id() as usize - 1].iter();
        let marks = [form.suffix_start(), form.suffix_end()].into_iter().filter(|mark| *mark != 0);
        Self {
            name: str::from_utf8(form.name()).expect("a name should be text"),
            form: form.layout(),
            of,
            asm: asm.map(|text| text.to_string()).collect(),
            suffix: (form.suffix_start() != 0).then(|| marks.map(char::from).collect()),
            rows,
        }
    }
}

fn cells(row: Row) -> impl Iterator<Item = u32> {
    (0..row.len).map(move |at| row.get(at))
}

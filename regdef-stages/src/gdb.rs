//! Makes the list of registers that GDB sees: names and sizes each, and checks its types and fields.

use crate::collections::{Arrange, Map};
use crate::declarations::{
    Declarations, Declared, GdbRegsDef, Meaning, Nth, Spanned, check_gdb_text,
};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::ids::RegId;
use crate::registers::{GdbLists, Registers};
use crate::session::Session;
use regdef_tables::GdbType;
use std::rc::Rc;

const ENTRY_STEPS: usize = 1_000;
/// Looking at a namesake in one mode.
const CHOICE_STEPS: usize = 10;
/// For each field, and each run of the bits of the register that it is sought in.
const FIELD_STEPS: usize = 500;
/// GDB reads flags as one of its own integers.
const MOST_FLAG_BITS: u32 = 64;

/// One register as GDB sees it.
pub(crate) struct Entry {
    pub reg: RegId,
    /// `None` where it is the spelling in the default mode.
    pub name: Option<Rc<str>>,
    pub profile: Profile,
}

/// What neighbouring entries mostly share.
#[derive(PartialEq)]
pub(crate) struct Profile {
    pub feature: Rc<str>,
    pub group: Option<Rc<str>>,
    pub extent: Extent,
    pub types: Vec<GdbType>,
    pub fields: Vec<Field>,
}

/// The bits of a register that GDB sees. Both numbers are multiples of 8.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Extent {
    pub offset: u32,
    /// At the least scale.
    pub bits: u32,
    pub is_scalable: bool,
}

#[derive(PartialEq)]
pub(crate) struct Field {
    pub reg: RegId,
    pub name: Rc<str>,
    pub first_bit: u32,
    pub last_bit: u32,
}

/// The entries of the items that have no mistake, in GDB's order.
pub(crate) fn build(
    declarations: &Declarations,
    registers: &Registers,
    session: &Session,
) -> Result<Vec<Entry>> {
    let mut lister = Lister { declarations, registers, session, names: Map::default() };
    let mut entries = Vec::new();
    let mut feature_ranks = Map::default();
    for (def, lists) in declarations.gdb.additions.iter().zip(&registers.gdb) {
        session.proceed()?;
        let rank = feature_ranks.len();
        feature_ranks.entry(&def.feature).or_insert(rank);
        let added = def.instance.scope.blame(lister.entries(def, lists));
        entries.extend(session.check(added).into_iter().flatten());
    }
    entries.arrange_by(|entry| feature_ranks[&entry.profile.feature]);
    Ok(entries)
}

struct Lister<'a> {
    declarations: &'a Declarations,
    registers: &'a Registers,
    session: &'a Session,
    /// The registers that have each name so far. No mode has two of them.
    names: Map<Rc<str>, Vec<Spanned<RegId>>>,
}

impl Lister<'_> {
    fn entries(&mut self, def: &GdbRegsDef, lists: &GdbLists) -> Result<Vec<Entry>> {
        let count = lists.regs.len();
        self.session.spend(ENTRY_STEPS * count, def.regs.span)?;
        let mut entries = Vec::new();
        for (position, &reg) in lists.regs.iter().enumerate() {
            let name = self.name(def, reg, Nth { position, count })?;
            let extent = self.extent(def, reg)?;
            let profile = Profile {
                feature: def.feature.clone(),
                group: def.group.clone(),
                extent,
                types: self.types(def, reg, extent)?,
                fields: self.fields(def, &lists.fields, reg, extent)?,
            };
            entries.push(Entry { reg, name, profile });
        }
        Ok(entries)
    }

    fn name_of(&self, reg: RegId) -> &Rc<str> {
        &self.registers.list[reg].name
    }

    /// Gives `reg` its name for GDB, and returns that unless it is its spelling.
    fn name(&mut self, def: &GdbRegsDef, reg: RegId, nth: Nth) -> Result<Option<Rc<str>>> {
        let spelling = self.registers.values[reg].asm.by_default();
        let given = def.given_name(&self.registers.subject(reg), nth, self.session)?;
        let Spanned { value: name, span } = given.unwrap_or_else(|| Spanned {
            value: spelling.clone().unwrap_or_else(|| self.name_of(reg).to_lowercase().into()),
            span: def.regs.span,
        });
        check_gdb_text(&name, span)?;
        let (existence, choices) =
            (&self.registers.existence, self.declarations.modes.choice_count());
        let namesakes = self.names.entry(name.clone()).or_default();
        self.session.spend(CHOICE_STEPS * namesakes.len() * choices, span)?;
        let meets = |other: RegId| {
            (0..choices).any(|it| existence.has(reg, it) && existence.has(other, it))
        };
        let first = namesakes.iter().copied().find(|other| meets(other.value));
        namesakes.push(Spanned { value: reg, span });
        if let Some(first) = first {
            let message = format!(
                "GDB would have two registers called {name:?}: `{}` and `{}`",
                self.name_of(first.value),
                self.name_of(reg),
            );
            let error = Diagnostic::error(span, message).help("leave one out, or give it a `name`");
            return error.related(first.span, "the first is here").fail();
        }
        Ok(Some(name).filter(|name| Some(name) != spelling.as_ref()))
    }

    fn extent(&self, def: &GdbRegsDef, reg: RegId) -> Result<Extent> {
        let register = &self.registers.list[reg];
        if let Some(Spanned { value: offset, span }) = def.offset
            && offset >= register.bits
        {
            let message = format!("`{}` has no bit {offset}", register.name);
            let error = Diagnostic::error(span, message);
            return error.help(format!("its bits are 0 to {}", register.bits - 1)).fail();
        }
        let offset = def.offset.map_or(0, |offset| offset.value);
        Ok(Extent {
            offset,
            bits: def.bits.map_or((register.bits - offset).next_multiple_of(8), |bits| bits.value),
            is_scalable: register.is_scalable && def.bits.is_none() && offset == 0,
        })
    }

    /// GDB takes a register's size from its type, so each must fill it.
    fn types(&self, def: &GdbRegsDef, reg: RegId, extent: Extent) -> Result<Vec<GdbType>> {
        let name = self.name_of(reg);
        let bits = extent.bits;
        let check = |&Spanned { value: given, span }: &Spanned<GdbType>| match given.bytes {
            Some(bytes) if !bits.is_multiple_of(8 * bytes) => {
                let message = format!(
                    "`{}` has {} bits, which does not divide the {bits} of `{name}`",
                    given.name,
                    8 * bytes,
                );
                let error = Diagnostic::error(span, message);
                error.help("take another type, or set `bits` to what GDB expects").fail()
            }
            None if extent.is_scalable => {
                let message = format!("`{name}` is scalable, so it cannot be a `{}`", given.name);
                Diagnostic::error(span, message).help("set `bits` to the size of an address").fail()
            }
            _ => Ok(given),
        };
        def.types.iter().map(check).collect()
    }

    fn fields(
        &self,
        def: &GdbRegsDef,
        fields: &[RegId],
        reg: RegId,
        extent: Extent,
    ) -> Result<Vec<Field>> {
        let Some(span) = def.fields.as_ref().map(|fields| fields.span) else {
            return Ok(Vec::new());
        };
        if extent.bits > MOST_FLAG_BITS || extent.is_scalable {
            let message = format!("`{}` is too wide to have fields for GDB", self.name_of(reg));
            let help =
                format!("with `bits` and `offset`, show at most {MOST_FLAG_BITS} of its bits");
            return Diagnostic::error(span, message).help(help).fail();
        }
        let runs = self.registers.layout.segments[reg].len();
        self.session.spend(FIELD_STEPS.saturating_mul(fields.len()).saturating_mul(runs), span)?;
        fields.iter().map(|field| self.field(*field, reg, extent, span)).collect()
    }

    fn field(&self, field: RegId, reg: RegId, extent: Extent, span: Span) -> Result<Field> {
        let segments = &self.registers.layout.segments;
        let position_of = |address: u32| {
            let holder =
                segments[reg].iter().find(|it| address.wrapping_sub(it.address) < it.len)?;
            let position =
                (holder.position + (address - holder.address)).checked_sub(extent.offset);
            position.filter(|position| *position < extent.bits)
        };
        let addresses = segments[field].iter().flat_map(|it| it.address..it.address + it.len);
        let positions: Option<Vec<u32>> = addresses.map(position_of).collect();
        let name = self.name_of(field);
        let Some(positions) = positions else {
            let message =
                format!("`{name}` is not within what GDB sees of `{}`", self.name_of(reg));
            return Diagnostic::error(span, message)
                .help("a field is a view or a part of it")
                .fail();
        };
        let is_run = positions.is_sorted_by(|one, next| one + 1 == *next);
        let Some((&first_bit, &last_bit)) =
            positions.first().zip(positions.last()).filter(|_| is_run)
        else {
            let message = format!("`{name}` is not one run of the bits of `{}`", self.name_of(reg));
            return Diagnostic::error(span, message).help("declare a view of each run").fail();
        };
        Ok(Field { reg: field, name: self.field_name(name), first_bit, last_bit })
    }

    /// `name` without a first word that names a register: `PSTATE_N` is `N`.
    fn field_name(&self, name: &Rc<str>) -> Rc<str> {
        match name.split_once('_') {
            Some((holder, rest)) if !rest.is_empty() && self.is_register(holder) => rest.into(),
            _ => name.clone(),
        }
    }

    fn is_register(&self, name: &str) -> bool {
        matches!(self.declarations.names.get(name), Some(Meaning::One(Declared::Reg(_))))
    }
}

//! Works out, for each `syntax` item, which registers it fits and the members that it writes of each.

use crate::classes::Classes;
use crate::collections::{Arrange, Map, Set};
use crate::declarations::{Declarations, FormDef, Nth, Spanned};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::ids::{ClassId, RegId};
use crate::limits;
use crate::registers::{FormLists, Registers, Values};
use crate::session::Session;
use regdef_tables::Layout;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::rc::Rc;

/// For each member of a class or a bank, and each sub-register of one.
const MEMBER_STEPS: usize = 400;
const SUB_REG_STEPS: usize = 40;
const TEXT_BYTE_STEPS: usize = 5;

pub(crate) struct Form<'a> {
    pub def: &'a FormDef,
    /// The registers of `of`.
    pub bank: &'a [RegId],
    /// For each of those, its spelling by `asm`. It is empty without that key.
    pub respelled: Vec<Rc<str>>,
    /// For each register that the form fits, the positions in the bank of what is written.
    pub rows: BTreeMap<RegId, Vec<u32>>,
    /// The registers of `list_shorthand`.
    pub shorthands: &'a [RegId],
}

/// The forms of the items that have no mistake, in the order written.
pub(crate) fn build<'a>(
    declarations: &'a Declarations,
    registers: &'a Registers,
    classes: &Classes,
    session: &Session,
) -> Result<Vec<Form<'a>>> {
    let mut builder = Builder {
        registers,
        classes,
        session,
        names: Map::default(),
        texts: Map::default(),
        spellings: 0,
    };
    let mut forms = Vec::new();
    for (def, lists) in declarations.operands.forms.iter().zip(&registers.forms) {
        session.proceed()?;
        forms.extend(session.check(def.instance.scope.blame(builder.form(def, lists))));
    }
    if let Some(sigil) = declarations.operands.sigil {
        session.check(check_sigil(sigil, registers, &forms));
    }
    Ok(forms)
}

/// A reader could not tell such a spelling from another with the sigil.
fn check_sigil(sigil: Spanned<u8>, registers: &Registers, forms: &[Form<'_>]) -> Result<()> {
    let has_sigil = |text: &&Rc<str>| text.as_bytes().first() == Some(&sigil.value);
    let own = registers.values.iter().flat_map(|values| values.asm.values().iter().flatten());
    let respelled = forms.iter().flat_map(|form| &form.respelled);
    // One that only repeats the register's own spelling does no harm.
    let further = registers.values.iter().flat_map(|Values { asm, also, .. }| {
        let is_own = |text: &str| asm.values().iter().any(|own| own.as_deref() == text.get(1..));
        also.values().iter().flatten().filter(move |text| !is_own(text))
    });
    match own.chain(respelled).chain(further).find(has_sigil) {
        Some(text) => {
            Diagnostic::error(sigil.span, format!("the spelling {text:?} starts with the sigil"))
                .help("leave it out of `asm` and `also`; `Syntax::with_sigil` writes it")
                .fail()
        }
        None => Ok(()),
    }
}

struct Builder<'a> {
    registers: &'a Registers,
    classes: &'a Classes,
    session: &'a Session,
    /// The item that gave each class a form of each name.
    names: Map<(ClassId, Rc<str>), Span>,
    /// For each class that has a form, the member that each text so far stands for.
    texts: Map<ClassId, Map<String, RegId>>,
    /// How many registers are respelled so far.
    spellings: usize,
}

/// A register of a bank, where it lies in another.
struct Placed {
    offset: u32,
    bits: u32,
    position: u32,
}

impl Builder<'_> {
    fn form<'a>(&mut self, def: &'a FormDef, lists: &'a FormLists) -> Result<Form<'a>> {
        let FormLists { bank, shorthands } = lists;
        self.session
            .spend(MEMBER_STEPS * (bank.len() + def.classes.value.len()), def.classes.span)?;
        let mut form = Form {
            def,
            bank,
            respelled: self.respelled(def, bank)?,
            rows: BTreeMap::new(),
            shorthands,
        };
        let positions: Map<RegId, u32> = bank.iter().copied().zip(0..).collect();
        for &class in &def.classes.value {
            self.claim_name(class, def)?;
            self.check_shorthands(class, &form)?;
            if def.layout != Layout::Plain {
                self.add_rows(class, &positions, &mut form)?;
            }
        }
        Ok(form)
    }

    fn claim_name(&mut self, class: ClassId, def: &FormDef) -> Result<()> {
        let span = def.classes.span;
        let Some(first) = self.names.insert((class, def.name.clone()), span) else { return Ok(()) };
        let class = &self.classes.list[class].name;
        Diagnostic::error(span, format!("`{class}` has two forms called {:?}", def.name))
            .help("give one of them a `name` of its own")
            .related(first, "the first is here")
            .fail()
    }

    /// Checks that each shorthand of `form` is made of members of the class.
    fn check_shorthands(&self, id: ClassId, form: &Form<'_>) -> Result<()> {
        let Some(key) = &form.def.list_shorthand else { return Ok(()) };
        let class = &self.classes.list[id];
        self.session
            .spend(MEMBER_STEPS * (class.members.len() + form.shorthands.len()), key.span)?;
        let members = Set::from_iter(&class.members);
        let mut regs = form.shorthands.iter().map(|reg| &self.registers.list[*reg]);
        let stranger = regs.find(|reg| {
            reg.has_own_storage
                || reg.parts.is_empty()
                || reg.parts.iter().any(|part| !members.contains(&part.reg))
        });
        let Some(reg) = stranger else { return Ok(()) };
        let message = format!("`{}` is not made of members of `{}`", reg.name, class.name);
        Diagnostic::error(key.span, message)
            .help("in a register list, a shorthand stands for its direct parts")
            .fail()
    }

    fn respelled(&mut self, def: &FormDef, bank: &[RegId]) -> Result<Vec<Rc<str>>> {
        let Some(asm) = def.asm() else { return Ok(Vec::new()) };
        self.spellings += bank.len();
        limits::RESPELLINGS.check(self.spellings, asm.span)?;
        let mut seen = Set::default();
        let respell = |(position, reg): (usize, &RegId)| {
            let nth = Nth { position, count: bank.len() };
            let text = def.respell(asm, &self.registers.subject(*reg), nth, self.session)?;
            if !seen.insert(text.clone()) {
                return Diagnostic::error(asm.span, format!("this spells two registers {text:?}"))
                    .help("use `{n}`, or a list with one entry for each register of `of`")
                    .fail();
            }
            Ok(text)
        };
        bank.iter().enumerate().map(respell).collect()
    }

    fn add_rows(
        &mut self,
        id: ClassId,
        positions: &Map<RegId, u32>,
        form: &mut Form<'_>,
    ) -> Result<()> {
        let def = form.def;
        let span = def.of.as_ref().map_or(def.classes.span, |of| of.span);
        let regs = &self.registers.list;
        let class = &self.classes.list[id];
        let mut texts = self.texts.remove(&id).unwrap_or_else(|| {
            // Where members share a plain spelling, it is the first's.
            class.members.iter().rev().map(|reg| (self.plain(*reg).into(), *reg)).collect()
        });
        let mut fits_any = false;
        for &reg in &class.members {
            let subs = self.registers.sub_regs.of(reg).len();
            self.session.spend(MEMBER_STEPS + SUB_REG_STEPS * subs, span)?;
            let Some(row) = self.row(reg, def.layout, positions) else { continue };
            limits::OPERAND_MEMBERS.check(row.len(), span)?;
            let text = self.text(form, &row);
            self.session.spend(TEXT_BYTE_STEPS * text.len(), span)?;
            if let Some(other) = texts.insert(text, reg).filter(|other| *other != reg) {
                let message = format!(
                    "`{}` and `{}`, of `{}`, would be written alike",
                    regs[other].name, regs[reg].name, class.name,
                );
                let help = "each member of a class needs a text of its own; take another `form`";
                return Diagnostic::error(span, message).help(help).fail();
            }
            form.rows.insert(reg, row);
            fits_any = true;
        }
        self.texts.insert(id, texts);
        // An empty class is no mistake: a parameter may leave it so.
        if !fits_any && !class.members.is_empty() {
            let needs = match def.layout {
                Layout::First => "is or starts with one",
                Layout::Pair => "is made of exactly two",
                _ => "is made only",
            };
            let message = format!("no member of `{}` {needs} of these registers", class.name);
            return Diagnostic::error(span, message)
                .help("`of` names the registers that are written, such as `D` for `{d0, d1}`")
                .fail();
        }
        Ok(())
    }

    fn plain(&self, reg: RegId) -> &str {
        self.registers.values[reg]
            .asm
            .by_default()
            .as_ref()
            .unwrap_or(&self.registers.list[reg].name)
    }

    /// What `form` writes for `row` in the default mode, with a range written out.
    fn text(&self, form: &Form<'_>, row: &[u32]) -> String {
        let member = |position: &u32| match form.respelled.get(*position as usize) {
            Some(text) => &**text,
            None => self.plain(form.bank[*position as usize]),
        };
        let members = Vec::from_iter(row.iter().map(member)).join(", ");
        match form.def.layout {
            Layout::List | Layout::Range => format!("{{{members}}}"),
            _ => members,
        }
    }

    /// The positions in the bank of what `layout` writes of `reg`, if it fits.
    fn row(&self, reg: RegId, layout: Layout, positions: &Map<RegId, u32>) -> Option<Vec<u32>> {
        if let Some(position) = positions.get(&reg).filter(|_| layout != Layout::Pair) {
            return Some(vec![*position]);
        }
        let register = &self.registers.list[reg];
        let mut members = self.widest_in_bank(reg, positions);
        if register.is_big_endian {
            members.reverse();
        }
        let is_whole = members.iter().map(|member| member.bits).sum::<u32>() == register.bits;
        let fits = match layout {
            Layout::First => {
                members.truncate(1);
                let Placed { offset, bits, .. } = *members.first()?;
                if register.is_big_endian { offset + bits == register.extent } else { offset == 0 }
            }
            Layout::Pair => is_whole && members.len() == 2,
            _ => is_whole,
        };
        fits.then(|| members.iter().map(|member| member.position).collect())
    }

    /// The sub-registers of `reg` that are in the bank and do not overlap, lowest first.
    fn widest_in_bank(&self, reg: RegId, positions: &Map<RegId, u32>) -> Vec<Placed> {
        let sub_regs = &self.registers.sub_regs;
        let indices = &sub_regs.indices;
        let placed =
            sub_regs.of(reg).iter().zip(sub_regs.indices_of(reg)).filter_map(|(sub, index)| {
                let position = *positions.get(sub)?;
                Some(Placed {
                    offset: indices[*index].offset()?,
                    bits: indices[*index].bits(),
                    position,
                })
            });
        let mut placed = Vec::from_iter(placed);
        placed.arrange_by(|it| (it.offset, Reverse(it.bits), it.position));
        placed.dedup_by(|later, kept| later.offset < kept.offset + kept.bits);
        placed
    }
}

//! Finds what each selected register stands for, and so what it overlaps.
//!
//! A selected register is laid out like any other, but nothing is kept at its addresses: they are a
//! *stand-in* for those of the register that is selected. So its parts, its views and the tuples that
//! hold it need no rules of their own.

use super::builder::Builder;
use super::{Behaviour, Layout, Owner, Register, Segment, SubRegs};
use crate::collections::{Arrange, Run, Set};
use crate::declarations::{Choice, Declared, Origin, SelectionDef, SetExpr};
use crate::diagnostics::{Diagnostic, Result, Span, counted};
use crate::ids::{IdVec, RegId};
use crate::limits;
use crate::session::Session;
use regdef_tables::Write;

/// Looking at one value of a selector, or at one view or pair of selections.
const CHOICE_STEPS: usize = 40;

pub(crate) struct Selection {
    pub reg: RegId,
    /// Their values, side by side with the first lowest, make its *selector*.
    pub fields: Vec<RegId>,
    /// By the value of that.
    pub choices: Vec<Option<RegId>>,
    by: Span,
    selects: Span,
}

impl Builder<'_> {
    /// Those that have no mistake, by ascending register.
    pub fn resolve_selections(&mut self) -> Result<Vec<Selection>> {
        let mut selections = Vec::new();
        for (id, declaration) in self.declarations.regs.entries() {
            let Some(def) = declaration.def.as_ref().and_then(|def| def.selection.as_ref()) else {
                continue;
            };
            let Some(regs) = self.done(Declared::Reg(id)) else { continue };
            let (reg, origin) = (regs.by_default()[0], &declaration.origin);
            let selection = origin.scope.blame(self.selection(reg, def, origin));
            selections.extend(self.session.check(selection));
            self.session.proceed()?;
        }
        selections.arrange_by(|selection| selection.reg);
        Ok(selections)
    }

    fn selection(&mut self, reg: RegId, def: &SelectionDef, origin: &Origin) -> Result<Selection> {
        let fields = def.fields.iter().map(|field| self.only_register(&field.regs, "a field"));
        let fields = fields.collect::<Result<Vec<_>>>()?;
        let widths = Vec::from_iter(fields.iter().map(|field| self.regs[*field].bits));
        let bits = widths.iter().map(|bits| *bits as usize).sum();
        limits::SELECTOR_BITS.check(bits, def.by)?;
        let count = 1 << bits;
        self.session.spend(CHOICE_STEPS * count, def.selects)?;
        let mut choices = Vec::new();
        for selector in 0..count {
            let mut rest = selector as u32;
            let value = |bits: &u32| {
                let value = rest % (1 << bits);
                rest >>= bits;
                value
            };
            let values = Vec::from_iter(widths.iter().map(value));
            choices.push(match def.choice(origin, &values, count, self.session)? {
                Choice::Nothing => None,
                Choice::Entry(set) => Some(self.only_register(&set, "an entry of `selects`")?),
                Choice::Set(set, entries) => match self.resolve(&set)?[..] {
                    // As a set, it has lost a `None` or a register that it names twice.
                    ref all if all.len() < entries => return def.miscount(entries, count).fail(),
                    [only] => Some(only),
                    ref all if all.len() == count && fields.len() == 1 => Some(all[selector]),
                    ref all => return def.miscount(all.len(), count).fail(),
                },
            });
        }
        Ok(Selection { reg, fields, choices, by: def.by, selects: def.selects })
    }

    fn only_register(&mut self, set: &SetExpr, what: &str) -> Result<RegId> {
        match self.resolve(set)?[..] {
            [only] => Ok(only),
            ref all => {
                let has = counted(all.len(), "register", "registers");
                let error = Diagnostic::error(
                    set.span,
                    format!("{what} is one register, but this set has {has}"),
                );
                error.help("pick one, as in `R[n]`").fail()
            }
        }
    }
}

impl Selection {
    /// Each register that it can stand for, once.
    pub fn candidates(&self) -> Vec<RegId> {
        let mut seen = Set::default();
        self.choices.iter().flatten().copied().filter(|reg| seen.insert(*reg)).collect()
    }
}

/// The registers, once all that is fixed about their bits is known.
pub(super) struct Laid<'a> {
    pub regs: &'a IdVec<RegId, Register>,
    pub layout: &'a Layout,
    pub sub_regs: &'a SubRegs,
    pub behaviour: &'a Behaviour,
    pub session: &'a Session,
}

/// Bits of a stand-in, and where they really are.
#[derive(Clone, Copy)]
struct Link {
    stand_in: u32,
    real: Run,
}

impl Laid<'_> {
    /// Reports those of `selections` that break a rule, and leaves them out.
    pub fn check(&self, selections: &mut Vec<Selection>) -> Result<()> {
        let stand_ins =
            Run::merged(selections.iter().flat_map(|it| self.addresses(it.reg)).collect());
        for selection in &*selections {
            self.session.spend(CHOICE_STEPS * self.regs.len(), selection.selects)?;
        }
        selections.retain(|selection| {
            self.session.check(self.check_one(selection, &stand_ins)).is_some()
        });
        Ok(())
    }

    fn check_one(&self, selection: &Selection, stand_ins: &[Run]) -> Result<()> {
        let reg = &self.regs[selection.reg];
        let name = &reg.name;
        let touches = |reg, runs: &[Run]| self.addresses(reg).any(|run| run.meets(runs));
        let error =
            |span, message: String, help: &str| Diagnostic::error(span, message).help(help).fail();
        let own = Run::merged(self.addresses(selection.reg).collect());
        let is_scaled = self.behaviour.scaled.iter().any(|it| touches(*it, &own));
        for (holds, what, help) in [
            (reg.view.is_some(), "is a view", "select the whole, and take a view of that"),
            (is_scaled, "is `times_scale`", "say that of those that it selects"),
            (reg.is_scalable, "is scalable", "only a register of a fixed size can be selected"),
            (
                touches(selection.reg, &self.behaviour.constant),
                "has constant bits",
                "make those that it selects constant",
            ),
            (
                touches(selection.reg, &self.behaviour.ones),
                "has a `reset`",
                "give that to those that it selects",
            ),
        ] {
            if holds {
                return error(
                    selection.selects,
                    format!("`{name}` {what}, so it cannot be selected"),
                    help,
                );
            }
        }
        let is_rival = |(id, other): &(RegId, &Register)| {
            let is_inside = *id == selection.reg || self.sub_regs.of(selection.reg).contains(id);
            matches!(other.owner, Owner::Reg(_))
                && other.view.is_none()
                && touches(*id, &own)
                && !is_inside
        };
        if let Some((_, rival)) = self.regs.entries().find(is_rival) {
            let message =
                format!("`{name}` is selected, so the `reg` `{}` cannot hold its bits", rival.name);
            return error(
                selection.selects,
                message,
                "select the whole instead, or make that a `tuple`",
            );
        }
        for &id in &selection.fields {
            let field = &self.regs[id].name;
            if touches(id, stand_ins) {
                return error(
                    selection.by,
                    format!("`{field}` is selected itself, so it cannot select"),
                    FLATTEN,
                );
            } else if self.has_gaps(id) || self.regs[id].is_scalable {
                let message = format!("`{field}` has gaps or hidden bits, so it cannot select");
                return error(selection.by, message, "name a view that is made with `.bits(..)`");
            }
        }
        let fields =
            Run::merged(selection.fields.iter().flat_map(|it| self.addresses(*it)).collect());
        for id in selection.candidates() {
            let Register { name: other, bits, is_scalable, .. } = &self.regs[id];
            let (fault, help) = match () {
                () if touches(id, stand_ins) => ("is selected itself".into(), FLATTEN),
                () if *bits != reg.bits || *is_scalable => {
                    let least = if *is_scalable { " or more" } else { "" };
                    (
                        format!("has {bits} bits{least}, not {}", reg.bits),
                        "the two must be equally wide",
                    )
                }
                () if self.has_gaps(id) => {
                    ("has gaps".into(), "select a register that has all its bits")
                }
                () if self.extends(id) => (
                    "has a `write`".into(),
                    "select the whole, and give that a narrow part with the `write`",
                ),
                // A write of its first bits could send the next elsewhere.
                () if touches(id, &fields) => {
                    ("holds a field of the `by`".into(), "give `None` for that value")
                }
                () => continue,
            };
            return error(
                selection.selects,
                format!("`{other}` {fault}, so `{name}` cannot select it"),
                help,
            );
        }
        Ok(())
    }

    fn addresses(&self, reg: RegId) -> impl Iterator<Item = Run> {
        self.layout.segments[reg].iter().map(|segment| segment.addresses())
    }

    fn has_gaps(&self, id: RegId) -> bool {
        let reg = &self.regs[id];
        reg.extent != reg.bits || self.addresses(id).map(Run::len).sum::<u32>() != reg.bits
    }

    /// Whether a write of `id` changes bits above it, or above its members.
    fn extends(&self, id: RegId) -> bool {
        match self.regs[id].owner.is_tuple() {
            true => self.regs[id].parts.iter().any(|part| self.extends(part.reg)),
            false => self.behaviour.write(id) != Write::Keep,
        }
    }

    /// Adds the pairs that share bits in some state: a selected register with what it can stand for,
    /// with the aliases of that, and with another that can stand for it at the same time.
    pub fn add_pairs(&self, selections: &[Selection], pairs: &mut Vec<[RegId; 2]>) -> Result<()> {
        let mut found = Vec::new();
        let inside = |reg: RegId| self.sub_regs.of(reg).iter().copied().chain([reg]);
        let reach = |selection: &Selection| {
            Run::merged(
                selection.candidates().into_iter().flat_map(|reg| self.addresses(reg)).collect(),
            )
        };
        let reaches = Vec::from_iter(selections.iter().map(reach));
        for (nth, one) in selections.iter().enumerate() {
            self.session.spend(CHOICE_STEPS * (nth + pairs.len()), one.selects)?;
            let chosen = Set::from_iter(one.candidates().into_iter().flat_map(inside));
            for [own, alias] in pairs.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
                if chosen.contains(&own) && !inside(one.reg).any(|it| it == alias) {
                    found.push([alias.min(one.reg), alias.max(one.reg)]);
                }
            }
            for link in one.candidates().into_iter().flat_map(|reg| self.links(one.reg, reg)) {
                self.pair_up(link.stand_in, link.real, one.selects, &mut found)?;
            }
            let earlier = selections[..nth].iter().zip(&reaches);
            for (other, _) in
                earlier.filter(|(_, its)| reaches[nth].iter().any(|run| run.meets(its)))
            {
                self.pair_selections(one, other, &mut found)?;
            }
        }
        found.retain(|[one, other]| one != other);
        // A pair of parts is enough for those that hold them.
        let all = Set::from_iter(found.iter().copied());
        let is_implied = |[a, b]: [RegId; 2]| {
            inside(a)
                .any(|x| inside(b).any(|y| [x, y] != [a, b] && all.contains(&[x.min(y), x.max(y)])))
        };
        let mut seen = Set::from_iter(pairs.iter().copied());
        pairs.extend(found.iter().copied().filter(|pair| seen.insert(*pair) && !is_implied(*pair)));
        Ok(())
    }

    fn pair_selections(
        &self,
        one: &Selection,
        other: &Selection,
        found: &mut Vec<[RegId; 2]>,
    ) -> Result<()> {
        let together: Vec<_> = if one.fields == other.fields {
            one.choices.iter().zip(&other.choices).filter_map(|(a, b)| a.zip(*b)).collect()
        } else {
            let (ours, theirs) = (one.candidates(), other.candidates());
            self.session.spend(CHOICE_STEPS * ours.len() * theirs.len(), one.selects)?;
            ours.iter().flat_map(|a| theirs.iter().map(move |b| (*a, *b))).collect()
        };
        self.session.spend(CHOICE_STEPS * together.len(), one.selects)?;
        let mut seen = Set::default();
        for (a, b) in together.into_iter().filter(|pair| seen.insert(*pair)) {
            for (ours, theirs) in
                self.links(one.reg, a).flat_map(|x| self.links(other.reg, b).map(move |y| (x, y)))
            {
                if let Some(shared) = ours.real.common(theirs.real) {
                    let start = theirs.stand_in + (shared.start - theirs.real.start);
                    let run = Run { start, end: start + shared.len() };
                    self.pair_up(
                        ours.stand_in + (shared.start - ours.real.start),
                        run,
                        one.selects,
                        found,
                    )?;
                }
            }
        }
        Ok(())
    }

    fn links(&self, selected: RegId, candidate: RegId) -> impl Iterator<Item = Link> {
        self.layout.segments[selected].iter().flat_map(move |own| {
            Segment::within(&self.layout.segments[candidate], own.positions()).map(|real| Link {
                stand_in: own.address + (real.position - own.position),
                real: real.addresses(),
            })
        })
    }

    /// Pairs what has the bits from `start` on with what has those of `others`, bit for bit.
    fn pair_up(
        &self,
        start: u32,
        others: Run,
        span: Span,
        found: &mut Vec<[RegId; 2]>,
    ) -> Result<()> {
        for (one, run) in self.holders(Run { start, end: start + others.len() }) {
            self.session.spend(CHOICE_STEPS * (1 + self.layout.views.len()), span)?;
            let theirs = Run {
                start: others.start + (run.start - start),
                end: others.start + (run.end - start),
            };
            found.extend(self.holders(theirs).map(|(other, _)| [one.min(other), one.max(other)]));
        }
        Ok(())
    }

    /// The registers whose own storage has some of `addresses`, and the views that do, each with those.
    fn holders(&self, addresses: Run) -> impl Iterator<Item = (RegId, Run)> {
        let owned = &self.layout.owned;
        let later = &owned[owned.partition_point(|it| it.addresses.end <= addresses.start)..];
        let owners =
            later.iter().map_while(move |it| Some((it.reg, it.addresses.common(addresses)?)));
        let views = self.layout.views.iter().flat_map(move |view| {
            self.addresses(*view).filter_map(move |run| Some((*view, run.common(addresses)?)))
        });
        owners.chain(views)
    }
}

const FLATTEN: &str =
    "name the registers that have the bits, with every field that decides in one `by`";

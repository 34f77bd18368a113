//! Works out what each bit holds at reset, and what writes do.
//!
//! A reset value, and the `writable` of a register with storage, are facts about those bits,
//! whichever register they are reached through. A view's `writable` binds only that view, and views
//! of it.

use super::{Layout, Owner, Register, Segment, Values};
use crate::collections::{Arrange, Map, Run};
use crate::declarations::{BehaviourDef, BitPattern, Declarations, Origin, Spanned};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::ids::{IdVec, RegId};
use crate::session::Session;
use regdef_tables::Write;

const RUN_STEPS: usize = 40;

#[derive(Default)]
pub(crate) struct Behaviour {
    /// The addresses that are 1 at reset.
    pub ones: Vec<Run>,
    /// The addresses that no write changes.
    pub locked: Vec<Run>,
    /// Those of them that are constant.
    pub constant: Vec<Run>,
    /// The registers whose reset value a machine multiplies by its scale, ascending.
    pub scaled: Vec<RegId>,
    /// Where each register lies in the widest `reg` that holds it: see [`tops`].
    pub tops: IdVec<RegId, Option<Within>>,
    /// A register that is not here has the default.
    pub rules: Map<RegId, Rule>,
}

/// What a write of one register does.
#[derive(Clone, Default)]
pub(crate) struct Rule {
    pub write: Write,
    /// For a view, further addresses that it does not write.
    pub read_only: Vec<Run>,
}

/// A position in a register.
#[derive(Clone, Copy)]
pub(crate) struct Within {
    pub holder: RegId,
    pub position: u32,
}

impl Behaviour {
    pub fn write(&self, id: RegId) -> Write {
        self.rules.get(&id).map_or(Write::Keep, |rule| rule.write)
    }

    pub fn read_only(&self, id: RegId) -> &[Run] {
        self.rules.get(&id).map_or(&[], |rule| &rule.read_only)
    }

    /// Where the bits above `id` begin, if there are any, visible or hidden.
    pub fn above(&self, id: RegId, regs: &IdVec<RegId, Register>) -> Option<Within> {
        let top = self.tops[id].filter(|top| top.holder != id)?;
        let reg = &regs[id];
        let holder = &regs[top.holder];
        let position = top.position + reg.bits;
        let has_hidden_bits = holder.has_hidden_bits || holder.is_scalable && !reg.is_scalable;
        (position < holder.bits || has_hidden_bits).then_some(Within { position, ..top })
    }
}

/// Addresses to which one register's `reset` gives one value.
struct Claim {
    addresses: Run,
    is_one: bool,
    reg: RegId,
    span: Span,
}

/// Also marks the views of constants as constant.
pub(super) fn find(
    regs: &IdVec<RegId, Register>,
    layout: &Layout,
    values: &mut IdVec<RegId, Values>,
    declarations: &Declarations,
    session: &Session,
) -> Result<Behaviour> {
    let constants = constant_addresses(layout, values);
    for &view in &layout.views {
        let mut runs = layout.segments[view].iter().map(|segment| segment.addresses());
        values[view].is_constant = runs.all(|run| run.is_within(&constants));
    }
    let behaviour = Behaviour {
        locked: constants.clone(),
        constant: constants,
        tops: tops(regs, layout),
        ..Behaviour::default()
    };
    let mut finder = Finder { regs, layout, session, behaviour, claims: Vec::new() };
    // A view comes after the register that it names.
    for &id in &layout.parts_first {
        let Owner::Reg(item) = regs[id].owner else { continue };
        let declaration = &declarations.regs[item];
        finder.inherit_read_only(id)?;
        if let Some(def) = &declaration.def()?.behaviour {
            finder.add(id, def, &declaration.origin);
            session.proceed()?;
        }
    }
    Ok(finder.finish())
}

fn constant_addresses(layout: &Layout, values: &IdVec<RegId, Values>) -> Vec<Run> {
    let owned = layout.owned.iter().filter(|owned| values[owned.reg].is_constant);
    Run::merged(owned.map(|owned| owned.addresses).collect())
}

struct Finder<'a> {
    regs: &'a IdVec<RegId, Register>,
    layout: &'a Layout,
    session: &'a Session,
    behaviour: Behaviour,
    claims: Vec<Claim>,
}

impl Finder<'_> {
    fn inherit_read_only(&mut self, id: RegId) -> Result<()> {
        let rules = &mut self.behaviour.rules;
        if let Some(view) = &self.regs[id].view
            && self.regs[view.named].view.is_some()
            && let Some(rule) = rules.get(&view.named).cloned()
        {
            self.session.spend(RUN_STEPS * rule.read_only.len(), self.regs[id].name_span)?;
            rules.insert(id, rule);
        }
        Ok(())
    }

    fn add(&mut self, id: RegId, def: &BehaviourDef, origin: &Origin) {
        let BehaviourDef { reset, writable, write, times_scale } = def;
        if let Some(span) = times_scale {
            self.session.check(origin.scope.blame(self.add_scaled(id, *span)));
        }
        if let Some(reset) = reset {
            self.session.check(origin.scope.blame(self.add_reset(id, reset)));
        }
        if let Some(writable) = writable {
            self.session.check(origin.scope.blame(self.add_writable(id, writable)));
        }
        if let Some(write) = write {
            let rule = Rule { write: write.value, read_only: Vec::new() };
            self.behaviour.rules.insert(id, rule);
        }
    }

    /// The addresses of those bits of `id` at which `pattern` has a 1.
    fn addresses(&self, id: RegId, pattern: &BitPattern, span: Span) -> Result<Vec<Run>> {
        let reg = &self.regs[id];
        pattern.check_fits(reg.bits, &format!("`{}`", reg.name), span)?;
        let segments = &self.layout.segments[id];
        let ones = pattern.ones(reg.bits);
        self.session.spend(RUN_STEPS * (ones.len() + segments.len()), span)?;
        let covered = ones.into_iter().flat_map(|run| Segment::within(segments, run));
        Ok(covered.map(Segment::addresses).collect())
    }

    fn add_reset(&mut self, reg: RegId, reset: &Spanned<BitPattern>) -> Result<()> {
        let span = reset.span;
        let ones = self.addresses(reg, &reset.value, span)?;
        let zeros = self.addresses(reg, &reset.value.inverted(), span)?;
        let count = |runs: &[Run]| runs.iter().map(|run| run.len()).sum::<u32>();
        if count(&ones) < count(&reset.value.ones(self.regs[reg].bits)) {
            let message = format!("this sets a bit that the view `{}` lacks", self.regs[reg].name);
            return Diagnostic::error(span, message).help("such a bit always reads as zero").fail();
        }
        for (runs, is_one) in [(ones, true), (zeros, false)] {
            self.claims.extend(runs.into_iter().map(|addresses| Claim {
                addresses,
                is_one,
                reg,
                span,
            }));
        }
        Ok(())
    }

    fn add_scaled(&mut self, id: RegId, span: Span) -> Result<()> {
        let reg = &self.regs[id];
        // So no two such registers share a bit, which would be multiplied twice.
        let obstacles = [
            (!reg.parts.is_empty(), "has parts"),
            (reg.view.is_some(), "is a view"),
            (reg.is_scalable, "is scalable"),
            (reg.bits > u128::BITS, "has more than 128 bits"),
        ];
        if let Some((_, cause)) = obstacles.into_iter().find(|(holds, _)| *holds) {
            let message = format!("`{}` {cause}, so it cannot have `times_scale`", reg.name);
            return Diagnostic::error(span, message)
                .help("the key multiplies the `reset` of a plain register, such as one that holds the vector length")
                .fail();
        }
        self.behaviour.scaled.push(id);
        Ok(())
    }

    fn add_writable(&mut self, id: RegId, writable: &Spanned<BitPattern>) -> Result<()> {
        let others = self.addresses(id, &writable.value.inverted(), writable.span)?;
        if self.regs[id].view.is_some() {
            let read_only = &mut self.behaviour.rules.entry(id).or_default().read_only;
            *read_only = Run::union(read_only, &Run::merged(others));
        } else {
            self.behaviour.locked.extend(others);
        }
        Ok(())
    }

    fn finish(mut self) -> Behaviour {
        self.claims.arrange_by(|claim| claim.addresses);
        self.report_conflicts();
        self.behaviour.scaled.arrange_by(|it| *it);
        let ones = self.claims.iter().filter(|claim| claim.is_one);
        Behaviour {
            ones: Run::merged(ones.map(|claim| claim.addresses).collect()),
            locked: Run::merged(std::mem::take(&mut self.behaviour.locked)),
            ..self.behaviour
        }
    }

    /// Reports the claims, which are sorted, that give one address two values.
    fn report_conflicts(&self) {
        // For 0 and for 1, the claim so far that reaches furthest.
        let mut furthest: [Option<&Claim>; 2] = [None, None];
        for claim in &self.claims {
            let opposite = furthest[usize::from(!claim.is_one)];
            if let Some(opposite) = opposite.filter(|it| it.addresses.end > claim.addresses.start) {
                self.session.report(self.conflict(claim, opposite));
            }
            let same = &mut furthest[usize::from(claim.is_one)];
            if same.is_none_or(|same| same.addresses.end < claim.addresses.end) {
                *same = Some(claim);
            }
        }
    }

    /// The error for two claims on the first address of `one`.
    fn conflict(&self, one: &Claim, other: &Claim) -> Diagnostic {
        let address = one.addresses.start;
        let (later, earlier) = if one.reg > other.reg { (one, other) } else { (other, one) };
        let name = |claim: &Claim| &self.regs[claim.reg].name;
        let mut segments = self.layout.segments[later.reg].iter();
        let segment = segments.find(|it| Run::of(address).is_within(&[it.addresses()]));
        let segment = segment.expect("a claim should be on its register's bits");
        let message = format!(
            "this resets bit {} of `{}` to {}, but `{}` resets the same bit to {}",
            segment.position + (address - segment.address),
            name(later),
            u8::from(later.is_one),
            name(earlier),
            u8::from(earlier.is_one),
        );
        let error =
            Diagnostic::error(later.span, message).help("give `reset` to only one of the two");
        error.related(earlier.span, format!("`{}` is reset here", name(earlier)))
    }
}

/// Where each register lies in the widest `reg` that holds it through declared parts, which may be
/// itself. Of several, the first declared counts.
fn tops(regs: &IdVec<RegId, Register>, layout: &Layout) -> IdVec<RegId, Option<Within>> {
    let rank = |top: Within| {
        let holder = &regs[top.holder];
        (holder.bits, holder.is_scalable, std::cmp::Reverse(top.holder))
    };
    let itself = |id| (!regs[id].owner.is_tuple()).then_some(Within { holder: id, position: 0 });
    let mut tops: IdVec<RegId, _> = regs.ids().map(itself).collect();
    for &id in layout.parts_first.iter().rev() {
        let Some(top) = tops[id] else { continue };
        for part in &regs[id].parts {
            if tops[part.reg]
                .is_none_or(|known| known.holder == part.reg || rank(known) < rank(top))
            {
                tops[part.reg] = Some(Within { position: top.position + part.offset, ..top });
            }
        }
    }
    tops
}

//! Builds a view: a register that is some bits of another.

use super::builder::Builder;
use super::{Register, Segment};
use crate::collections::Run;
use crate::declarations::{Pick, Positions, RegDef, Spanned, ViewExpr};
use crate::diagnostics::{Diagnostic, Result, Span, counted};
use crate::ids::RegId;
use crate::session::Session;
use std::rc::Rc;

const SLICE_STEPS: usize = 20;

#[derive(Clone)]
pub(crate) struct View {
    /// The register that its `view` names.
    pub named: RegId,
    /// The register that has the bits, which is no view.
    pub owner: RegId,
    /// How many views lie between it and its owner.
    pub depth: usize,
    /// Its bits, by ascending position. Each `address` is a position in the owner.
    pub slices: Vec<Segment>,
}

/// What is left of a register after some picks.
struct Picked {
    width: u32,
    slices: Vec<Segment>,
}

impl Builder<'_> {
    /// Gives `reg`, which `def` declares as the view `expr`, its bits.
    pub fn make_view(
        &mut self,
        reg: Register,
        def: &RegDef,
        Spanned { value: expr, span }: &Spanned<Rc<ViewExpr>>,
    ) -> Result<Register> {
        check_keys(&reg, def, *span)?;
        let named = self.viewed_register(expr)?;
        let viewed = &self.regs[named];
        let whole = vec![Segment { position: 0, address: 0, len: viewed.bits }];
        let slices = viewed.view.as_ref().map_or(whole, |view| view.slices.clone());
        let mut picked = Picked { width: viewed.bits, slices };
        let mut source = format!("`{}`", viewed.name);
        for pick in &expr.picks {
            picked = picked.pick(pick, &source, self.session)?;
            source = "what it picks from".into();
        }
        let bits = picked.width_of(&reg, def, *span)?;
        let view = View {
            named,
            owner: viewed.view.as_ref().map_or(named, |view| view.owner),
            depth: viewed.view.as_ref().map_or(0, |view| view.depth + 1),
            slices: picked.slices,
        };
        self.session.spend(SLICE_STEPS * view.slices.len(), *span)?;
        Ok(Register { bits, extent: bits, view: Some(Box::new(view)), ..reg })
    }

    /// The one register that `expr` takes bits of.
    fn viewed_register(&mut self, expr: &ViewExpr) -> Result<RegId> {
        let regs = self.resolve(&expr.owner)?;
        self.ready()?;
        let error = |message| Diagnostic::error(expr.owner.span, message);
        let [named] = regs[..] else {
            let has = counted(regs.len(), "register", "registers");
            return error(format!("a view is of one register, but this set has {has}"))
                .help("pick one, as in `R[n].bits(0..4)`")
                .fail();
        };
        let viewed = &self.regs[named];
        if viewed.extent != viewed.bits {
            return error(format!(
                "`{}` has gaps between its members, so it has no view",
                viewed.name
            ))
            .help("take the bits of a member")
            .fail();
        }
        Ok(named)
    }
}

/// Fails if the view `reg` has a key that is about storage of its own.
fn check_keys(reg: &Register, def: &RegDef, span: Span) -> Result<()> {
    let has_write = def.behaviour.as_ref().is_some_and(|behaviour| behaviour.write.is_some());
    let refused = [
        ("parts", !def.parts.is_empty(), "declare each part as a view too"),
        ("scalable", def.is_scalable, "a view takes only bits that are always there"),
        (
            "constant",
            def.is_constant,
            "a view of a constant is constant; `writable = 0` makes one read-only",
        ),
        ("write", has_write, "a write of a view changes only its own bits"),
    ];
    match refused.into_iter().find(|(_, is_given, _)| *is_given) {
        Some((key, _, help)) => {
            let message = format!("`{}` is a view, so it cannot have `{key}`", reg.name);
            Diagnostic::error(span, message).help(help).fail()
        }
        None => Ok(()),
    }
}

impl Picked {
    /// Applies `pick`. `source` is what messages call `self`.
    fn pick(&self, pick: &Pick, source: &str, session: &Session) -> Result<Self> {
        let mut slices = Vec::new();
        match pick {
            Pick::Masked(Spanned { value: mask, span }) => {
                mask.check_fits(self.width, source, *span)?;
                let runs = mask.ones(self.width);
                session.spend(SLICE_STEPS * (runs.len() + self.slices.len()), *span)?;
                for run in runs {
                    Segment::within(&self.slices, run)
                        .for_each(|slice| slice.append_to(&mut slices));
                }
                Ok(Self { width: self.width, slices })
            }
            Pick::Bits(arguments) => {
                let mut width = 0;
                for run in self.runs(arguments, source, session)? {
                    for slice in Segment::within(&self.slices, run) {
                        let position = width + (slice.position - run.start);
                        Segment { position, ..slice }.append_to(&mut slices);
                    }
                    width += run.len();
                }
                Ok(Self { width, slices })
            }
        }
    }

    /// The positions that `arguments` name, each of which must be there, and be named once.
    fn runs(&self, arguments: &[Positions], source: &str, session: &Session) -> Result<Vec<Run>> {
        let mut runs = Vec::<Run>::new();
        for &Positions { start, end, span } in arguments {
            session.spend(SLICE_STEPS * (runs.len() + self.slices.len()), span)?;
            let end = end.unwrap_or(self.width);
            if start > self.width || end > self.width {
                let missing = if start > end { start } else { end - 1 };
                return Diagnostic::error(span, format!("{source} has no bit {missing}"))
                    .help(format!("it has the bits 0..{}", self.width))
                    .fail();
            }
            if let Some(earlier) = runs.iter().find(|run| run.start.max(start) < run.end.min(end)) {
                let repeated = earlier.start.max(start);
                return Diagnostic::error(span, format!("bit {repeated} is picked twice")).fail();
            }
            runs.push(Run { start, end });
        }
        Ok(runs)
    }

    /// The `bits` of the view `reg`, which must hold these slices, or else this width.
    fn width_of(&self, reg: &Register, def: &RegDef, span: Span) -> Result<u32> {
        let name = &reg.name;
        let Some(last) = self.slices.last() else {
            return Diagnostic::error(span, format!("the view `{name}` has no bits"))
                .help("a register that always reads as zero is `constant`")
                .fail();
        };
        let needed = last.positions().end;
        match def.bits {
            Some(Spanned { value: bits, span }) if bits < needed => {
                let message = format!("the view `{name}` needs {needed} bits, but has {bits}");
                Diagnostic::error(span, message).help("leave `bits` out, or pick fewer").fail()
            }
            given => Ok(given.map_or(self.width, |bits| bits.value)),
        }
    }
}

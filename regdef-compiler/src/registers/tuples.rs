//! Builds the registers of a `tuple`.

use super::builder::Builder;
use super::parts::Place;
use super::{RegId, Register, Tuple, TupleEntry};
use crate::declarations::{
    Declared, End, ItemKind, Meaning, Origin, TupleShape, Windows, declared_twice,
};
use crate::diagnostics::{Diagnostic, Result, Span};
use crate::limits;
use crate::names::Namespace;
use std::rc::Rc;

impl Windows {
    /// How many windows fit `len` registers.
    fn count(&self, len: usize) -> usize {
        let reach =
            if self.wraps { 0 } else { (self.indices.len() - 1).saturating_mul(self.spacing) };
        len.saturating_sub(reach).div_ceil(self.stride)
    }
}

impl Builder<'_> {
    pub fn build_tuple(&mut self, id: usize) -> Result<Vec<RegId>> {
        let declaration = &self.declarations.tuples[id];
        let (origin, def) = (&declaration.origin, declaration.def()?);
        let sources = match &def.shape {
            TupleShape::Windows(windows) => vec![self.resolve(&windows.of)],
            TupleShape::Zipped(parts) => {
                parts.iter().map(|part| self.resolve(&part.regs)).collect()
            }
        };
        let sources = self.all_of(sources)?;
        let (places, count) = match &def.shape {
            TupleShape::Windows(windows) => (
                self.places(windows.indices.iter().map(|index| (*index, windows.of_span)))?,
                windows.count(sources[0].len()),
            ),
            TupleShape::Zipped(parts) => {
                let Some(shortest) = sources.iter().map(Vec::len).min() else {
                    let error = Diagnostic::error(
                        origin.span(),
                        format!("the tuple `{}` has no parts", origin.name),
                    );
                    return error.help("write `parts(sub0 = A, sub1 = B)`").fail();
                };
                (self.places(parts.iter().map(|part| (part.index, part.span)))?, shortest)
            }
        };
        limits::SUB_REGISTER_PAIRS.check(count * places.len(), origin.span())?;

        let (mut entries, mut members) = (Vec::with_capacity(count), vec![0; places.len()]);
        for position in 0..count {
            for (at, member) in members.iter_mut().enumerate() {
                *member = match &def.shape {
                    TupleShape::Windows(Windows { stride, spacing, .. }) => {
                        let of = sources[0].as_slice();
                        of[(position * stride + at * (spacing % of.len())) % of.len()]
                    }
                    TupleShape::Zipped(_) => sources[at][position],
                };
            }
            let owner = Declared { kind: ItemKind::Tuple, id };
            match self.build_entry(owner, (position, count), &places, &members, def.is_distinct) {
                Ok(entry) => entries.push(entry),
                failed => {
                    self.session.check(origin.scope.with_n(position as i64).blame(failed));
                    return Err(crate::diagnostics::Failure::Reported);
                }
            }
        }
        self.marks.reset(self.regs.len());
        let regs =
            entries.iter().map(|entry| entry.reg).filter(|reg| self.marks.insert(*reg)).collect();
        self.tuples[id] = Tuple { entries, sources };
        Ok(regs)
    }

    fn build_entry(
        &mut self,
        owner: Declared,
        place: (usize, usize),
        places: &[Place],
        members: &[RegId],
        is_distinct: bool,
    ) -> Result<TupleEntry> {
        let origin = self.declarations.origin(owner);
        let ends = [members[0], members[members.len() - 1]];
        let (name, span) = self.entry_name(origin, place, members)?;
        let (mut bits, mut extent, mut rest) = (0, 0, places);
        while let [Place { def, .. }, tail @ ..] = rest {
            bits += def.bits;
            if def.offset + def.bits > extent {
                extent = def.offset + def.bits;
            }
            rest = tail;
        }
        let reg = Register {
            name: name.clone(),
            name_span: span,
            owner,
            place,
            bits,
            extent,
            parts: Vec::new(),
            has_own_storage: false,
            has_hidden_bits: false,
            is_scalable: false,
            numbers: [self.regs[ends[0]].numbers[0], self.regs[ends[1]].numbers[1]],
        };
        let reg = self.add(reg, places, members, is_distinct)?;
        self.declare_name(&name, reg, span)?;
        Ok(TupleEntry { reg, name, ends })
    }

    fn entry_name(
        &self,
        origin: &Origin,
        (position, count): (usize, usize),
        members: &[RegId],
    ) -> Result<(Rc<str>, Span)> {
        let regs = self.regs.as_slice();
        if origin.has_name_key() {
            let ends = super::attributes::ends(regs, [members[0], members[members.len() - 1]]);
            if let Some((name, span)) = origin.tuple_name(position, count, ends, self.session)? {
                return Namespace::Reg.check(&name, span).map(|()| (name, span));
            }
        }
        let (mut name, mut rest) = (String::with_capacity(12 * members.len()), members);
        while let [member, tail @ ..] = rest {
            name.push_str(&regs[*member].name);
            name.push_str(if tail.is_empty() { "" } else { "_" });
            rest = tail;
        }
        // Identifiers joined by `_` make an identifier, so the slow check is seldom needed.
        if name.len() > limits::STRING_BYTES.max || Namespace::Reg.is_reserved(&name) {
            Namespace::Reg.check(&name, origin.span())?;
        }
        Ok((name.into(), origin.span()))
    }

    /// Enters `name` for `reg`. Several tuples may give one register the same name.
    fn declare_name(&mut self, name: &Rc<str>, reg: RegId, span: Span) -> Result<()> {
        let (same, first) = match self.declarations.names.get(name) {
            Some((Meaning::One(declared), first)) => {
                (self.regs[reg].owner == declared && declared.kind == ItemKind::Reg, first)
            }
            Some((Meaning::Family(_), first)) => (false, first),
            None => {
                let (other, first) = *self.tuple_names.entry(name.clone()).or_insert((reg, span));
                (other == reg, first)
            }
        };
        if same {
            return Ok(());
        }
        declared_twice(name, span, first)
            .help("give this tuple's registers names of their own, such as `name = \"P{n}\"`")
            .fail()
    }
}

impl Register {
    /// This register as the first (0) or last (1) member of a tuple.
    pub(super) fn as_end(&self, end: usize) -> End<'_> {
        End { name: &self.name, number: self.numbers[end], asm: None }
    }
}

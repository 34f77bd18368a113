//! Builds the registers of a `tuple`.

use super::attributes::describe_ends;
use super::builder::Builder;
use super::parts::Place;
use super::{Owner, Register, Tuple, TupleEntry};
use crate::declarations::{
    Declared, Ends, Meaning, Nth, Origin, Recipe, Spanned, TupleDef, Windows, declared_twice,
};
use crate::diagnostics::{Diagnostic, Failure, Result};
use crate::ids::{RegId, TupleId};
use crate::limits;
use crate::names::Namespace;
use std::rc::Rc;

impl Recipe {
    /// How many registers this makes of `sources`.
    fn count(&self, sources: &[Vec<RegId>]) -> usize {
        let shortest = sources.iter().map(Vec::len).min().unwrap_or(0);
        match self {
            Self::Zipped(_) => shortest,
            Self::Windows(Windows { indices, stride, spacing, wraps, .. }) => {
                let reach = if *wraps { 0 } else { (indices.len() - 1).saturating_mul(*spacing) };
                shortest.saturating_sub(reach).div_ceil(*stride)
            }
        }
    }

    /// Fills in the `members` of the register at `position`.
    fn pick(&self, sources: &[Vec<RegId>], position: usize, members: &mut [RegId]) {
        let first_source = sources[0].as_slice();
        let len = first_source.len();
        let mut at = 0;
        while at < members.len() {
            members[at] = match self {
                Self::Zipped(_) => sources[at][position],
                Self::Windows(Windows { stride, spacing, .. }) => {
                    first_source[(position * *stride + at * (*spacing % len)) % len]
                }
            };
            at += 1;
        }
    }
}

impl Builder<'_> {
    /// Builds the registers of the tuple `id`, and gives them without repeats.
    pub fn build_tuple(&mut self, id: TupleId) -> Result<Vec<RegId>> {
        let origin = &self.declarations.tuples[id].origin;
        let def = self.declarations.tuples[id].def()?;
        let sources = self.sources(&def.recipe)?;
        let places = self.tuple_places(&def.recipe, origin)?;
        let count = def.recipe.count(&sources);
        limits::SUB_REGISTER_PAIRS.check(count * places.len(), origin.span())?;

        let mut entries = Vec::with_capacity(count);
        let mut members = vec![RegId(0); places.len()];
        for position in 0..count {
            def.recipe.pick(&sources, position, &mut members);
            match self.build_entry(id, def, Nth { position, count }, &places, &members) {
                Ok(entry) => entries.push(entry),
                failed => {
                    self.session.check(origin.scope.with_n(position as i64).blame(failed));
                    return Err(Failure::Reported);
                }
            }
        }
        let regs = self.without_repeats(entries.iter().map(|entry| entry.reg).collect());
        self.tuples[id] = Tuple { entries, sources };
        Ok(regs)
    }

    /// The registers of each set that `recipe` names.
    fn sources(&mut self, recipe: &Recipe) -> Result<Vec<Vec<RegId>>> {
        let sources = match recipe {
            Recipe::Windows(windows) => vec![self.resolve(&windows.of)],
            Recipe::Zipped(parts) => parts.iter().map(|part| self.resolve(&part.regs)).collect(),
        };
        self.all_of(sources)
    }

    fn tuple_places(&self, recipe: &Recipe, origin: &Origin) -> Result<Vec<Place>> {
        match recipe {
            Recipe::Windows(Windows { indices, of_span, .. }) => {
                self.side_by_side(indices.iter().map(|index| self.place(*index, *of_span)))
            }
            Recipe::Zipped(parts) if parts.is_empty() => Diagnostic::error(
                origin.span(),
                format!("the tuple `{}` has no parts", origin.name),
            )
            .help("write `parts(sub0 = A, sub1 = B)`")
            .fail(),
            Recipe::Zipped(parts) => {
                self.side_by_side(parts.iter().map(|part| self.place(part.index, part.span)))
            }
        }
    }

    fn build_entry(
        &mut self,
        tuple: TupleId,
        def: &TupleDef,
        nth: Nth,
        places: &[Place],
        members: &[RegId],
    ) -> Result<TupleEntry> {
        let ends = Ends { first: members[0], last: members[members.len() - 1] };
        let name = self.entry_name(&self.declarations.tuples[tuple].origin, nth, members, ends)?;
        let mut reg = Register {
            name: name.value.clone(),
            name_span: name.span,
            owner: Owner::Tuple(tuple, nth),
            bits: 0,
            extent: 0,
            parts: Vec::new(),
            view: None,
            has_own_storage: false,
            has_hidden_bits: false,
            is_scalable: false,
            is_big_endian: def.is_big_endian,
            numbers: Ends {
                first: self.regs[ends.first].numbers.first,
                last: self.regs[ends.last].numbers.last,
            },
        };
        let mut rest = places;
        while let [Place { def, .. }, tail @ ..] = rest {
            reg.bits += def.bits;
            if def.offset + def.bits > reg.extent {
                reg.extent = def.offset + def.bits;
            }
            rest = tail;
        }
        let reg = self.add(reg, places, members, def.is_distinct)?;
        self.declare_name(&name, reg)?;
        Ok(TupleEntry { reg, name: name.value, ends })
    }

    /// What the key `name` says, or else the members' names joined by `_`.
    fn entry_name(
        &self,
        origin: &Origin,
        nth: Nth,
        members: &[RegId],
        ends: Ends<RegId>,
    ) -> Result<Spanned<Rc<str>>> {
        if origin.has_name_key()
            && let Some(name) =
                origin.tuple_name(nth, &describe_ends(&self.regs, ends), self.session)?
        {
            return Namespace::Reg.check(&name.value, name.span).map(|()| name);
        }
        let mut name = String::with_capacity(12 * members.len());
        let mut rest = members;
        while let [member, tail @ ..] = rest {
            name.push_str(&self.regs[*member].name);
            name.push('_');
            rest = tail;
        }
        name.pop();
        // Identifiers joined by `_` make an identifier, so the slow check is seldom needed.
        if name.len() > limits::STRING_BYTES.max || Namespace::Reg.is_reserved(&name) {
            Namespace::Reg.check(&name, origin.span())?;
        }
        Ok(Spanned { value: name.into(), span: origin.span() })
    }

    /// Enters `name` for `reg`. Several tuples may give one register the same name.
    fn declare_name(&mut self, name: &Spanned<Rc<str>>, reg: RegId) -> Result<()> {
        let first = match self.declarations.names.declaration(&name.value) {
            Some(Spanned { value: Meaning::One(declared @ Declared::Reg(_)), .. })
                if self.regs[reg].owner.declared() == declared =>
            {
                return Ok(());
            }
            Some(other) => other.span,
            None => {
                let new = Spanned { value: reg, span: name.span };
                let known = self.tuple_names.entry(name.value.clone()).or_insert(new);
                if known.value == reg {
                    return Ok(());
                }
                known.span
            }
        };
        declared_twice(&name.value, name.span, first)
            .help("give this tuple's registers names of their own, such as `name = \"P{n}\"`")
            .fail()
    }
}

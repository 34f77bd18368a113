//! Checks that a function is in SSA form, and finds the values that are only other names.
//!
//! A copy, or a part that is taken, needs no register where its source's will always do. It becomes
//! an *alias*, and its uses become uses of a [`Piece`] of the source, its *root*.
//!
//! That would keep a whole tuple alive for one part. So if the whole is used only in its own block,
//! it is *split* after its last use there, and each part lives on by itself where it lies.

use crate::emit::layout::{is_made_of_members, must_be_extended};
use crate::flow::{Flow, NodeId};
use crate::lists::{Id, IdVec, ids};
use crate::pools::{Filter, PoolId, Pools};
use crate::{Constraint, Error, ErrorKind, Function, Inst, Kind, Operand, Value};
use alloc::vec::Vec;
use regdef::prelude::*;

/// A value, or a sub-register of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece<F: RegisterFile> {
    pub root: Value,
    /// The indices that lead there, one after the other.
    pub path: [Option<F::SubIdx>; 2],
}

impl<F: RegisterFile> Piece<F> {
    #[inline]
    pub fn whole(root: Value) -> Self {
        Self { root, path: [None; 2] }
    }

    #[inline]
    pub fn is_whole(&self) -> bool {
        self.path[0].is_none()
    }

    /// Its own `part`. It must be at most one index away from its root.
    #[inline]
    pub fn then(mut self, part: Option<F::SubIdx>) -> Self {
        debug_assert!(self.path[1].is_none(), "a piece should be at most two indices deep");
        self.path[usize::from(!self.is_whole())] = part;
        self
    }

    /// Where it is, if its root is in `home`.
    #[inline]
    pub fn within(&self, home: F::Reg) -> Option<F::Reg> {
        self.path.iter().flatten().try_fold(home, |reg, idx| reg.sub_reg(*idx))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Info<F: RegisterFile> {
    pub class: F::Class,
    /// The members of the class that have every part that is named of it.
    pub pool: PoolId,
    /// The instruction, if it is a constant's.
    pub constant: Option<Inst>,
    alias: Option<Piece<F>>,
    /// For an alias, the value that it is once its root is split.
    heir: Option<Value>,
    def: Option<Point>,
    /// The last use, counting those of its aliases only if they are all of it.
    last_use: Option<Point>,
    is_used: bool,
}

/// Just after an instruction, or at the start of a block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    pub node: NodeId,
    pub next: Inst,
}

/// Where a tuple falls apart, and one of the values that it leaves.
#[derive(Clone, Copy)]
pub(crate) struct Split<F: RegisterFile> {
    pub at: Point,
    pub piece: Piece<F>,
    pub heir: Value,
}

pub(crate) struct Values<F: RegisterFile> {
    pub infos: IdVec<Value, Info<F>>,
    /// In order of place, and then of root.
    pub splits: Vec<Split<F>>,
}

struct Reader<'a, 'm, F: RegisterFile> {
    function: &'a dyn Function<F>,
    flow: &'a Flow,
    pools: &'a mut Pools<'m, F>,
    infos: IdVec<Value, Info<F>>,
}

impl<F: RegisterFile> Values<F> {
    pub fn of(
        function: &dyn Function<F>,
        flow: &Flow,
        pools: &mut Pools<'_, F>,
    ) -> Result<Self, Error<F>> {
        let info = |value| {
            let class = function.class(value);
            let pool = pools.of_class(class);
            Info {
                class,
                pool,
                constant: None,
                alias: None,
                heir: None,
                def: None,
                last_use: None,
                is_used: false,
            }
        };
        let infos = ids(Value(0)..Value::at(function.value_count())).map(info).collect();
        let mut reader = Reader { function, flow, pools, infos };
        flow.nodes.ids().try_for_each(|node| reader.define_all(node))?;
        flow.nodes.ids().try_for_each(|node| reader.use_all(node))?;
        let splits = reader.splits();
        Ok(Self { infos: reader.infos, splits })
    }

    /// What holds `value` for an instruction that ends at `point`.
    #[inline]
    pub fn piece(&self, value: Value, point: Point) -> Piece<F> {
        let info = &self.infos[value];
        match (info.alias, info.heir) {
            (Some(piece), Some(heir)) if Some(point) > self.infos[piece.root].last_use => {
                Piece::whole(heir)
            }
            (alias, _) => alias.unwrap_or(Piece::whole(value)),
        }
    }

    /// Whether anything reads `value`, or a part of it.
    pub fn is_used(&self, value: Value) -> bool {
        self.infos[value].is_used
    }

    /// Whether the copy or the constant that defines `value` has anything to do.
    pub fn must_be_made(&self, value: Value) -> bool {
        self.infos[value].alias.is_none() && self.is_used(value)
    }
}

impl<F: RegisterFile> Reader<'_, '_, F> {
    fn define_all(&mut self, node: NodeId) -> Result<(), Error<F>> {
        let insts = self.flow.nodes[node].insts.clone();
        for &param in self.function.params(self.flow.nodes[node].block) {
            self.define(param, insts.start, Point { node, next: insts.start })?;
        }
        for inst in insts {
            let operands = self.function.operands(inst);
            for operand in operands {
                if operand.is_def() {
                    self.define(operand.value, inst, Point { node, next: Inst(inst.0 + 1) })?;
                }
                self.require_part(operand.value, operand.part, inst)?;
            }
            let kind = self.function.kind(inst);
            if kind != Kind::Plain {
                self.check_ours(kind, inst, operands)?;
            } else if let Some(operand) = operands.iter().find(|operand| operand.at.is_some()) {
                return Err(ErrorKind::BadOperands.of(inst, operand.value));
            }
        }
        Ok(())
    }

    #[inline]
    fn known(&self, value: Value, inst: Inst) -> Result<&Info<F>, Error<F>> {
        self.infos.get(value).ok_or_else(|| ErrorKind::UnknownValue.of(inst, value))
    }

    #[inline]
    fn define(&mut self, value: Value, inst: Inst, point: Point) -> Result<(), Error<F>> {
        let Info { class, pool, def, .. } = *self.known(value, inst)?;
        if def.is_some() {
            return Err(ErrorKind::Redefined.of(inst, value));
        }
        if self.pools[pool].regs.is_empty() {
            return Err(ErrorKind::NoRegisters(class).of(inst, value));
        }
        self.infos[value].def = Some(point);
        Ok(())
    }

    /// Keeps `value` to the registers that have `part`.
    #[inline]
    fn require_part(
        &mut self,
        value: Value,
        part: Option<F::SubIdx>,
        inst: Inst,
    ) -> Result<(), Error<F>> {
        let Some(idx) = part else { return Ok(()) };
        let Info { class, pool, .. } = *self.known(value, inst)?;
        let narrowed = self.pools.narrowed(pool, Filter::Has(idx));
        self.infos[value].pool = narrowed;
        let is_lost = self.pools[narrowed].regs.is_empty() && !self.pools[pool].regs.is_empty();
        if is_lost { Err(ErrorKind::NoPart(class, idx).of(inst, value)) } else { Ok(()) }
    }

    fn check_ours(
        &mut self,
        kind: Kind,
        inst: Inst,
        operands: &[Operand<F>],
    ) -> Result<(), Error<F>> {
        let mut defs = operands.iter().filter(|operand| operand.is_def());
        let (Some(def), None) = (defs.next(), defs.next()) else {
            return Err(ErrorKind::BadOperands.at(inst));
        };
        let uses = || operands.iter().filter(|operand| !operand.is_def());
        uses().try_for_each(|operand| self.require_part(def.value, operand.at, inst))?;
        let Info { class, pool, .. } = self.infos[def.value];
        let sample = self.pools[pool].regs[0];
        let place =
            |operand: &Operand<F>| Piece::<F>::whole(def.value).then(operand.at).within(sample);
        let overlap = |a, b| place(a).zip(place(b)).is_some_and(|(a, b)| a.overlaps(b));
        let is_bare = (def.part, def.at) == (None, None)
            && operands.iter().all(|operand| operand.constraint == Constraint::Any)
            && self.function.clobbers(inst).is_none();
        let fault = match kind {
            _ if !is_bare => ErrorKind::BadOperands,
            Kind::Constant(_) if operands.len() > 1 => ErrorKind::BadOperands,
            Kind::Constant(bits)
                if bits.unbounded_shr(class.bits()) != 0 || sample.is_scalable() =>
            {
                ErrorKind::ConstantTooWide(class)
            }
            Kind::Constant(_) => {
                self.infos[def.value].constant = Some(inst);
                return Ok(());
            }
            _ if uses().enumerate().any(|(at, a)| uses().take(at).any(|b| overlap(a, b))) => {
                ErrorKind::DoubleWrite
            }
            _ => return Ok(()),
        };
        Err(fault.of(inst, def.value))
    }

    fn use_all(&mut self, node: NodeId) -> Result<(), Error<F>> {
        let here = &self.flow.nodes[node];
        for inst in here.insts.clone() {
            let point = Point { node, next: Inst(inst.0 + 1) };
            let operands = self.function.operands(inst);
            for operand in operands.iter().filter(|operand| !operand.is_def()) {
                self.check_defined(operand.value, inst, Point { node, next: inst })?;
            }
            if self.function.kind(inst) != Kind::Copy || !self.make_alias(operands) {
                let uses = operands.iter().filter(|operand| !operand.is_def());
                uses.for_each(|operand| self.note_use(operand.value, point));
            }
        }
        let end = Point { node, next: here.insts.end };
        for (nth, &to) in self.function.successors(here.block).iter().enumerate() {
            let arguments = self.function.arguments(here.block, nth);
            for (&argument, &param) in arguments.iter().zip(self.function.params(to)) {
                self.check_defined(argument, here.branch(), end)?;
                if self.infos[argument].class.bits() != self.infos[param].class.bits() {
                    return Err(ErrorKind::ArgumentWidth(param).of(here.branch(), argument));
                }
                self.note_use(argument, end);
            }
        }
        Ok(())
    }

    #[inline]
    fn check_defined(&self, value: Value, inst: Inst, point: Point) -> Result<(), Error<F>> {
        let def = self.known(value, inst)?.def;
        let dominates = |def: Point| def <= point && self.flow.dominates(def.node, point.node);
        if def.is_some_and(dominates) { Ok(()) } else { Err(ErrorKind::Undefined.of(inst, value)) }
    }

    #[inline]
    fn note_use(&mut self, value: Value, point: Point) {
        let piece = self.infos[value].alias.unwrap_or(Piece::whole(value));
        self.infos[piece.root].is_used = true;
        let whole = if piece.is_whole() { piece.root } else { value };
        self.infos[whole].last_use = Some(point);
    }

    /// Makes the definition of a copy an alias, if every register of the root suits it.
    fn make_alias(&mut self, operands: &[Operand<F>]) -> bool {
        let &[def, source] = operands else { return false };
        let (def, source) = if def.is_def() { (def, source) } else { (source, def) };
        let Piece { root, path: [outer, _] } =
            self.infos[source.value].alias.unwrap_or(Piece::whole(source.value));
        let idx = match (outer, source.part) {
            (Some(outer), Some(inner)) => outer.compose(inner),
            _ => outer.or(source.part),
        };
        let [of_root, of_source, of_def] = [root, source.value, def.value].map(|it| self.infos[it]);
        let filter =
            idx.map_or(Filter::InPool(of_def.pool), |it| Filter::PartInPool(it, of_def.pool));
        // The low half of a double is no single until it has been boxed.
        let whole = self.pools[of_root.pool].regs[0];
        let part = idx.and_then(|idx| whole.sub_reg(idx));
        let is_alias = source.at.is_none()
            && !part.is_some_and(|part| must_be_extended(part) && !is_made_of_members(whole, part))
            && idx.is_some() == outer.or(source.part).is_some()
            // The alias of a narrower value has only that one's bits.
            && of_def.class.bits() <= of_source.class.bits()
            && self.pools.narrowed(of_root.pool, filter) == of_root.pool;
        self.infos[def.value].alias = is_alias.then_some(Piece { root, path: [idx, None] });
        is_alias
    }

    fn splits(&mut self) -> Vec<Split<F>> {
        let parts = self.infos.iter().filter_map(|(value, info)| {
            let piece = info.alias.filter(|piece| !piece.is_whole())?;
            let root = &self.infos[piece.root];
            let at = root.last_use.or(root.def)?;
            let is_local =
                at.node == root.def?.node && at.next < self.flow.nodes[at.node].insts.end;
            let outlives = is_local && root.constant.is_none() && info.last_use > Some(at);
            outlives.then_some(Split { at, piece, heir: value })
        });
        let mut parts = Vec::from_iter(parts);
        parts.sort_by_key(|it| {
            (it.at, it.piece.root, it.piece.path, self.bits_from_widest(it.heir))
        });

        let mut splits = Vec::new();
        for of_root in parts.chunk_by(|a, b| a.piece.root == b.piece.root) {
            let Split { at, piece: Piece { root, .. }, .. } = of_root[0];
            let sample = self.pools[self.infos[root].pool].regs[0];
            let places = || of_root.chunk_by(|a, b| a.piece == b.piece);
            let place = |same: &[Split<F>]| same[0].piece.within(sample).unwrap_or(sample);
            let overlap = |(nth, a)| places().take(nth).any(|b| place(a).overlaps(place(b)));
            if places().enumerate().any(overlap) {
                continue;
            }
            self.infos[root].last_use = Some(at);
            for same in places() {
                same.iter().for_each(|split| self.infos[split.heir].heir = Some(same[0].heir));
                splits.push(same[0]);
            }
        }
        splits
    }

    fn bits_from_widest(&self, value: Value) -> u32 {
        u32::MAX - self.infos[value].class.bits()
    }
}

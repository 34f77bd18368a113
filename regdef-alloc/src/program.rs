//! The function as the later passes see it: one list of *ops*, each with its [`Need`]s.
//!
//! An op is an instruction, or the split of a tuple. Aliases are gone, and each constraint has become
//! a pool. A tied definition and its use are one need.

use crate::flow::{EdgeId, Flow, NodeId};
use crate::lists::{IdVec, Lists, id, ids};
use crate::pools::{Filter, PoolId, Pools};
use crate::values::{Piece, Point, Split, Values};
use crate::{Access, Constraint, Error, ErrorKind, Function, Inst, Kind, Operand, Value};
use alloc::vec::Vec;
use core::ops::Range;
use regdef::UnitSet;
use regdef::prelude::*;

id!(pub(crate) OpId);

/// One register that an op must be given.
#[derive(Clone, Copy)]
pub(crate) struct Need<F: RegisterFile> {
    /// What it must hold when the op starts.
    pub reads: Option<Piece<F>>,
    /// What it holds when the op ends.
    pub writes: Option<Value>,
    /// Whether it is written while the op still reads others.
    pub is_early_def: bool,
    pub pool: PoolId,
    /// The value that an error names.
    pub named: Value,
}

impl<F: RegisterFile> Need<F> {
    pub fn def(value: Value, pool: PoolId) -> Self {
        Self { reads: None, writes: Some(value), is_early_def: false, pool, named: value }
    }

    /// Whether it is in use when the op starts.
    #[inline]
    pub fn is_early(&self) -> bool {
        self.reads.is_some() || self.is_early_def
    }

    /// Whether it is in use when the op ends.
    #[inline]
    pub fn is_late(&self) -> bool {
        self.writes.is_some()
    }
}

/// Where an operand finds its register.
#[derive(Clone, Copy)]
pub(crate) struct Report<F: RegisterFile> {
    /// A position among the op's needs.
    pub need: u32,
    pub part: Option<F::SubIdx>,
}

/// Bits that the allocator itself moves to a value, in a copy or along an edge.
#[derive(Clone, Copy)]
pub(crate) struct Feed<F: RegisterFile> {
    pub from: Piece<F>,
    pub to: Piece<F>,
}

pub(crate) struct Op<'f, F: RegisterFile> {
    /// Its own instruction, or for a split the next.
    pub inst: Inst,
    /// Whether the allocator carries it out.
    pub is_ours: bool,
    pub clobbers: Option<&'f UnitSet<F>>,
}

pub(crate) struct Program<'f, F: RegisterFile> {
    pub function: &'f dyn Function<F>,
    pub flow: Flow,
    pub values: Values<F>,
    pub ops: IdVec<OpId, Op<'f, F>>,
    pub ops_of: IdVec<NodeId, Range<OpId>>,
    pub needs: Lists<OpId, Need<F>>,
    pub reports: Lists<OpId, Report<F>>,
    pub feeds: Lists<OpId, Feed<F>>,
    /// Each edge's arguments, and the parameters that they go to. Those all have uses.
    pub passed: Lists<EdgeId, Feed<F>>,
    /// Whether the function may call.
    pub has_clobbers: bool,
}

impl<'f, F: RegisterFile> Program<'f, F> {
    pub fn of(
        function: &'f dyn Function<F>,
        flow: Flow,
        mut values: Values<F>,
        pools: &mut Pools<'_, F>,
    ) -> Result<Self, Error<F>> {
        let splits = core::mem::take(&mut values.splits);
        let len = function.inst_count() + splits.len();
        let mut program = Self {
            function,
            ops: IdVec::with_capacity(len),
            ops_of: IdVec::with_capacity(flow.nodes.len()),
            needs: Lists::with_capacity(len, 3 * len),
            reports: Lists::with_capacity(len, 3 * len),
            feeds: Lists::with_capacity(len, 0),
            passed: Lists::with_capacity(flow.edges.len(), 4 * flow.edges.len()),
            has_clobbers: false,
            flow,
            values,
        };
        let mut splits = splits.chunk_by(|a, b| a.piece.root == b.piece.root).peekable();
        let mut needs = Vec::new();
        for node in program.flow.nodes.ids() {
            let first = program.ops.end();
            for inst in program.flow.nodes[node].insts.clone() {
                while let Some(split) = splits.next_if(|it| it[0].at == Point { node, next: inst })
                {
                    program.add_split(split, inst);
                }
                let point = Point { node, next: Inst(inst.0 + 1) };
                match function.kind(inst) {
                    Kind::Plain => program.add_plain(inst, point, pools, &mut needs)?,
                    _ => program.add_ours(inst, point),
                }
            }
            program.ops_of.push(first..program.ops.end());
            program.add_edges(node);
        }
        program.drop_idle_params();
        Ok(program)
    }

    pub fn params(&self, node: NodeId) -> &'f [Value] {
        self.function.params(self.flow.nodes[node].block)
    }

    pub fn last_op(&self, node: NodeId) -> OpId {
        OpId(self.ops_of[node].end.0 - 1)
    }

    pub fn value_count(&self) -> usize {
        self.values.infos.len()
    }

    #[inline]
    pub fn pool_of(&self, value: Value) -> PoolId {
        self.values.infos[value].pool
    }

    #[inline]
    pub fn is_constant(&self, value: Value) -> bool {
        self.values.infos[value].constant.is_some()
    }

    /// The values that `op` reads, some perhaps twice.
    #[inline]
    pub fn reads(&self, op: OpId) -> impl Iterator<Item = Value> {
        let fed = self.feeds[op].iter().map(|feed| feed.from);
        self.needs[op].iter().filter_map(|need| need.reads).chain(fed).map(|piece| piece.root)
    }

    #[inline]
    pub fn writes(&self, op: OpId) -> impl Iterator<Item = Value> {
        self.needs[op].iter().filter_map(|need| need.writes)
    }

    fn close(&mut self, op: Op<'f, F>) {
        self.has_clobbers |= op.clobbers.is_some();
        self.ops.push(op);
        self.needs.close();
        self.reports.close();
        self.feeds.close();
    }

    fn add_split(&mut self, parts: &[Split<F>], inst: Inst) {
        for &Split { piece, heir, .. } in parts {
            self.needs.push(Need::def(heir, self.pool_of(heir)));
            self.feeds.push(Feed { from: piece, to: Piece::whole(heir) });
        }
        self.close(Op { inst, is_ours: true, clobbers: None });
    }

    fn add_ours(&mut self, inst: Inst, point: Point) {
        let operands = self.function.operands(inst);
        let def = operands.iter().find(|operand| operand.is_def()).map(|def| def.value);
        if let Some(def) = def.filter(|def| self.values.must_be_made(*def)) {
            self.needs.push(Need::def(def, self.pool_of(def)));
            for source in operands.iter().filter(|operand| !operand.is_def()) {
                let from = self.values.piece(source.value, point).then(source.part);
                self.feeds.push(Feed { from, to: Piece::whole(def).then(source.at) });
            }
        }
        self.close(Op { inst, is_ours: true, clobbers: None });
    }

    fn add_plain(
        &mut self,
        inst: Inst,
        point: Point,
        pools: &mut Pools<'_, F>,
        needs: &mut Vec<Need<F>>,
    ) -> Result<(), Error<F>> {
        let operands = self.function.operands(inst);
        let is_tied = |operand: &Operand<F>| matches!(operand.constraint, Constraint::Tied(_));
        let has_ties = operands.iter().any(is_tied);
        if has_ties {
            check_ties(operands, inst)?;
        }
        // A tied definition has no need of its own.
        let need_at = |position: usize| match has_ties {
            true => operands[..position].iter().filter(|operand| !is_tied(operand)).count(),
            false => position,
        };
        for (position, operand) in operands.iter().enumerate() {
            let (need, part) = match operand.constraint {
                Constraint::Tied(used) => {
                    self.reports.push(Report { need: need_at(used) as u32, part: operand.part });
                    continue;
                }
                Constraint::Several => {
                    return Err(ErrorKind::TwoConstraints.of(inst, operand.value));
                }
                _ if operand.is_def() => self.def_need(operand, pools),
                _ => {
                    let is_partner = |it: &&Operand<F>| it.constraint == Constraint::Tied(position);
                    let def = if has_ties { operands.iter().find(is_partner) } else { None };
                    self.use_need(operand, def, point, pools)
                }
            };
            if pools[need.pool].regs.is_empty() {
                let class = self.values.infos[operand.value].class;
                return Err(ErrorKind::Unfit(class, operand.constraint).of(inst, operand.value));
            }
            self.reports.push(Report { need: needs.len() as u32, part });
            needs.push(need);
        }
        self.needs.extend(needs.drain(..));
        self.close(Op { inst, is_ours: false, clobbers: self.function.clobbers(inst) });
        Ok(())
    }

    /// The need, and the part of it that the operand names.
    #[inline]
    fn def_need(&self, def: &Operand<F>, pools: &mut Pools<'_, F>) -> (Need<F>, Option<F::SubIdx>) {
        let mut pool = self.whole_pool(def, pools);
        if let Constraint::Fixed(reg) = def.constraint {
            // What a constant register is given is lost, which suits only a value with no use.
            let is_lost = reg.is_constant() && self.values.is_used(def.value);
            pool = if is_lost { pools.none() } else { pool };
        }
        let is_early_def = def.access == Access::EarlyDef;
        (Need { is_early_def, ..Need::def(def.value, pool) }, def.part)
    }

    /// Likewise for a use, and the definition that is `tied` to it.
    #[inline]
    fn use_need(
        &self,
        operand: &Operand<F>,
        tied: Option<&Operand<F>>,
        point: Point,
        pools: &mut Pools<'_, F>,
    ) -> (Need<F>, Option<F::SubIdx>) {
        let whole = self.values.piece(operand.value, point);
        // Where only a part must be somewhere else, only that is moved.
        let alone = operand.part.filter(|_| match tied {
            Some(def) => def.part.is_none(),
            None => operand.constraint != Constraint::Any,
        });
        let mut pool = match alone {
            Some(idx) => self.part_pool(operand, idx, tied, pools),
            None => self.whole_pool(operand, pools),
        };
        if let Some(def) = tied {
            pool = pools.common(pool, self.pool_of(def.value));
        }
        let need = Need {
            reads: Some(whole.then(alone)),
            writes: tied.map(|def| def.value),
            is_early_def: tied.is_some_and(|def| def.access == Access::EarlyDef),
            pool,
            named: operand.value,
        };
        (need, operand.part.filter(|_| alone.is_none()))
    }

    /// The registers for all of the operand's value that meet its constraint.
    #[inline]
    fn whole_pool(&self, operand: &Operand<F>, pools: &mut Pools<'_, F>) -> PoolId {
        let pool = self.pool_of(operand.value);
        match (operand.constraint, operand.part) {
            (Constraint::Class(class), None) => pools.narrowed(pool, Filter::In(class)),
            (Constraint::Class(class), Some(idx)) => {
                pools.narrowed(pool, Filter::PartIn(idx, class))
            }
            (Constraint::Fixed(reg), part) => {
                let class = self.values.infos[operand.value].class;
                let whole = part.map_or(Some(reg), |idx| reg.matching_super_reg(idx, class));
                match whole.filter(|whole| pools.admits(pool, *whole)) {
                    Some(whole) => pools.fixed(whole),
                    None => pools.none(),
                }
            }
            _ => pool,
        }
    }

    /// The registers for just the part at `idx` that meet the operand's constraint.
    fn part_pool(
        &self,
        operand: &Operand<F>,
        idx: F::SubIdx,
        tied: Option<&Operand<F>>,
        pools: &mut Pools<'_, F>,
    ) -> PoolId {
        let pool = match (operand.constraint, tied) {
            (Constraint::Fixed(reg), _) => pools.fixed(reg),
            (Constraint::Class(class), _) => pools.of_class(class),
            (_, def) => self.pool_of(def.unwrap_or(operand).value),
        };
        pools.narrowed(pool, Filter::Bits(idx.bits()))
    }

    /// Passes nothing to a parameter that no op reads, even through other parameters.
    fn drop_idle_params(&mut self) {
        let passed = self.passed.items();
        let mut is_read = IdVec::filled(self.value_count(), false);
        let pieces = self.needs.items().iter().filter_map(|need| need.reads);
        pieces
            .chain(self.feeds.items().iter().map(|it| it.from))
            .for_each(|it| is_read[it.root] = true);
        let pairs = Vec::from_iter(passed.iter().map(|feed| (feed.to.root, feed.from.root)));
        let arguments = Lists::grouping(self.value_count(), &pairs);
        let mut open =
            Vec::from_iter(pairs.iter().map(|(param, _)| *param).filter(|it| is_read[*it]));
        while let Some(param) = open.pop() {
            open.extend(
                arguments[param].iter().filter(|it| !core::mem::replace(&mut is_read[**it], true)),
            );
        }
        self.passed.retain(|feed| is_read[feed.to.root]);
    }

    fn add_edges(&mut self, node: NodeId) {
        let here = &self.flow.nodes[node];
        let end = Point { node, next: here.insts.end };
        for (nth, edge) in ids(here.edges.clone()).enumerate() {
            let params = self.params(self.flow.edges[edge].to);
            for (&argument, &param) in self.function.arguments(here.block, nth).iter().zip(params) {
                let from = self.values.piece(argument, end);
                self.passed.push(Feed { from, to: Piece::whole(param) });
            }
            self.passed.close();
        }
    }
}

fn check_ties<F: RegisterFile>(operands: &[Operand<F>], inst: Inst) -> Result<(), Error<F>> {
    for (at, operand) in operands.iter().enumerate() {
        if let Constraint::Tied(used) = operand.constraint {
            let is_right = operand.is_def()
                && operands.get(used).is_some_and(|used| !used.is_def())
                && operands[..at].iter().all(|other| other.constraint != operand.constraint);
            if !is_right {
                return Err(ErrorKind::BadTie.of(inst, operand.value));
            }
        }
    }
    Ok(())
}

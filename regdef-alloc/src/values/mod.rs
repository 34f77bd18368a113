//! Checks that a function is in SSA form, and finds the values that are only other names.
//!
//! A copy, or a part that is taken, needs no register where its source's will always do. It becomes
//! an *alias*, and its uses become uses of a [`Piece`] of the source, its *root*.
//!
//! ```text
//! v1 = copy v0; v2 = extract v1, sub1; use v2      becomes      use v0.sub1
//! ```
//!
//! Two kinds of value change their name on the way, each at a [`Handover`]:
//!
//! - An alias would keep a whole register alive for its low part. So if the whole is used only in its
//!   own block, it is *split* after its last use there, and the part lives on by itself where it lies.
//!   A tuple needs none of this, since it is cut into its members later.
//! - A value that is *widened* in place, as `w0` is to `x0`, is widened as soon as it is defined.
//!   Its uses then read the low part of the wide value, and the two need only one register.

mod aliases;
mod rules;

pub(crate) use aliases::kept_parts;

use crate::flow::{Flow, NodeId};
use crate::lists::{Id, IdVec, ids};
use crate::pools::{PoolId, Pools};
use crate::{Error, Function, Inst, Kind, Operand, Value};
use alloc::collections::BTreeMap;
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

    /// The one index that leads to it, if it has a path. It is `None` if two have no composite.
    #[inline]
    pub fn idx(&self) -> Option<Option<F::SubIdx>> {
        match self.path {
            [Some(outer), Some(inner)] => outer.compose(inner).map(Some),
            [only, _] => Some(only),
        }
    }

    /// Where it is, if its root is in `home`.
    #[inline]
    pub fn within(&self, home: F::Reg) -> Option<F::Reg> {
        self.path.iter().flatten().try_fold(home, |reg, idx| reg.sub_reg(*idx))
    }
}

/// Bits that the allocator itself moves to a value, in a copy or along an edge.
#[derive(Clone, Copy)]
pub(crate) struct Feed<F: RegisterFile> {
    pub from: Piece<F>,
    pub to: Piece<F>,
}

impl<F: RegisterFile> Feed<F> {
    /// From one place of `value` to another.
    #[inline]
    pub fn of(value: Value) -> Self {
        Self { from: Piece::whole(value), to: Piece::whole(value) }
    }
}

/// How a value is made where it is needed, in place of being spilled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Remat {
    /// By the mover, with the bits that this instruction gives.
    Constant(Inst),
    /// By the back end, with this instruction.
    Marked(Inst),
    /// By nothing, since any bits will do.
    Undefined,
}

#[derive(Clone, Copy)]
pub(crate) struct Info<F: RegisterFile> {
    pub class: F::Class,
    /// The members of the class that have every part that is named of it.
    pub pool: PoolId,
    pub remat: Option<Remat>,
    /// Whether it has a value in each lane of a wave.
    pub is_vector: bool,
    /// The value that an error names: itself, unless the allocator has added it.
    pub named: Value,
    alias: Option<Piece<F>>,
    /// For an alias, the value that it is once its root is split.
    heir: Option<Value>,
    /// The value whose low part it is, from just after its definition.
    widened: Option<(Value, F::SubIdx)>,
    /// Whether a handover defines it, and not its own instruction.
    is_hoisted: bool,
    def: Option<Point>,
    /// The last use, counting those of its aliases only if they are all of it.
    last_use: Option<Point>,
    is_used: bool,
}

impl<F: RegisterFile> Info<F> {
    fn new(class: F::Class, pool: PoolId, named: Value, is_vector: bool) -> Self {
        Self {
            class,
            pool,
            remat: None,
            is_vector,
            named,
            alias: None,
            heir: None,
            widened: None,
            is_hoisted: false,
            def: None,
            last_use: None,
            is_used: false,
        }
    }
}

/// Just after an instruction, or at the start of a block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    pub node: NodeId,
    pub next: Inst,
}

/// A copy that the allocator adds, after which the uses of its source read its destination.
#[derive(Clone, Copy)]
pub(crate) struct Handover<F: RegisterFile> {
    pub at: Point,
    pub feed: Feed<F>,
}

/// What holds a labelled value, or a part of it, at one time or another.
#[derive(Clone, Copy)]
pub(crate) struct Label<F: RegisterFile> {
    pub value: Value,
    pub part: Option<F::SubIdx>,
    pub piece: Piece<F>,
}

pub(crate) struct Values<F: RegisterFile> {
    pub infos: IdVec<Value, Info<F>>,
    /// In order of place. Those of one source come together.
    pub handovers: Vec<Handover<F>>,
    /// In order of value.
    pub labels: Vec<Label<F>>,
    /// The aliases that the allocator has added for the parts of each root.
    named_parts: BTreeMap<(Value, F::SubIdx), Value>,
}

struct Reader<'a, 'm, F: RegisterFile> {
    function: &'a dyn Function<F>,
    flow: &'a Flow,
    pools: &'a mut Pools<'m, F>,
    values: Values<F>,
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
            Info::new(class, pool, value, pools[pool].is_vector)
        };
        let infos = ids(Value(0)..Value::at(function.value_count())).map(info).collect();
        let values =
            Self { infos, handovers: Vec::new(), labels: Vec::new(), named_parts: BTreeMap::new() };
        let mut reader = Reader { function, flow, pools, values };
        for node in flow.nodes.ids() {
            reader.define_all(node)?;
        }
        for node in flow.nodes.ids() {
            reader.use_all(node)?;
        }
        reader.check_labels()?;
        reader.add_handovers();
        let mut labelled = function.labelled().to_vec();
        labelled.sort_unstable();
        labelled.dedup();
        let mut values = reader.values;
        let labels =
            |value| values.pieces(value).map(move |piece| Label { value, part: None, piece });
        values.labels = labelled.into_iter().flat_map(labels).collect();
        Ok(values)
    }

    /// A new value, which stands in for `value` at one instruction.
    pub fn stand_in(&mut self, value: Value, pool: PoolId) -> Value {
        let Info { class, named, is_vector, .. } = self.infos[value];
        self.infos.push(Info { is_used: true, ..Info::new(class, pool, named, is_vector) })
    }

    /// A new value of `class`, which an error calls `named`.
    pub fn add(
        &mut self,
        class: F::Class,
        pool: PoolId,
        named: Value,
        pools: &Pools<'_, F>,
    ) -> Value {
        self.infos.push(Info::new(class, pool, named, pools[pool].is_vector))
    }

    /// A new value that is made as `value` is, if that is rematerialised.
    pub fn rematerialised(&mut self, value: Value) -> Option<Value> {
        let info = Some(self.infos[value]).filter(|info| info.remat.is_some())?;
        Some(self.infos.push(info))
    }

    /// The bits of `value`, if it is a constant.
    pub fn constant(&self, value: Value, function: &dyn Function<F>) -> Option<u128> {
        let Some(Remat::Constant(inst)) = self.infos[value].remat else { return None };
        let Kind::Constant(bits) = function.kind(inst) else { return None };
        Some(bits)
    }

    #[inline]
    pub fn bits_of(&self, piece: Piece<F>) -> u32 {
        let whole = self.infos[piece.root].class.bits();
        piece.path.iter().flatten().fold(whole, |bits, idx| bits.min(idx.bits()))
    }

    /// Whether `value` is a tuple that could be cut into its members.
    #[inline]
    pub fn is_divisible(&self, value: Value, pools: &mut Pools<'_, F>) -> bool {
        let Info { class, pool, remat, .. } = self.infos[value];
        !pools[pool].grains.is_empty()
            && remat.is_none()
            && class.bits() == pools[pool].bits
            && !pools.members(pool).is_empty()
    }

    /// What holds `value` for an instruction that ends at `point`.
    #[inline]
    pub fn piece(&self, value: Value, point: Point) -> Piece<F> {
        let info = &self.infos[value];
        let piece = match (info.alias, info.heir) {
            (Some(piece), Some(heir)) if Some(point) > self.infos[piece.root].last_use => {
                Piece::whole(heir)
            }
            (alias, _) => alias.unwrap_or(Piece::whole(value)),
        };
        match self.infos[piece.root].widened {
            Some((wide, idx)) if piece.is_whole() => Piece::whole(wide).then(Some(idx)),
            _ => piece,
        }
    }

    /// The pieces that hold `value` at one time or another.
    fn pieces(&self, value: Value) -> impl Iterator<Item = Piece<F>> + use<F> {
        let info = &self.infos[value];
        let first = info.alias.unwrap_or(Piece::whole(value));
        let widened = self.infos[first.root].widened.filter(|_| first.is_whole());
        let wide = widened.map(|(wide, idx)| Piece::whole(wide).then(Some(idx)));
        [Some(first), info.heir.map(Piece::whole), wide].into_iter().flatten()
    }

    /// The root of `value`, unless it is only a part of that.
    #[inline]
    fn whole_root(&self, value: Value) -> Option<Value> {
        let Some(piece) = self.infos[value].alias else { return Some(value) };
        let bits = |value: Value| self.infos[value].class.bits();
        (piece.is_whole() && bits(piece.root) == bits(value)).then_some(piece.root)
    }

    /// The same use, of the alias that stands for its part if there is one.
    #[inline]
    pub fn renamed(&self, operand: &Operand<F>) -> Operand<F> {
        let named = |idx| self.named_parts.get(&(self.whole_root(operand.value)?, idx));
        match operand.part.and_then(named) {
            Some(&value) => Operand { value, part: None, ..*operand },
            None => *operand,
        }
    }

    /// Whether `value` has been defined when `inst` of `node` starts. An alias may not be, though its
    /// root is.
    pub fn is_defined_at(&self, value: Value, flow: &Flow, node: NodeId, inst: Inst) -> bool {
        let is_before =
            |def: Point| def <= Point { node, next: inst } && flow.dominates(def.node, node);
        self.infos[value].def.is_some_and(is_before)
    }

    /// Whether anything reads `value`, or a part of it.
    pub fn is_used(&self, value: Value) -> bool {
        self.infos[value].is_used
    }

    /// Whether the copy that defines `value` has anything to do where it stands.
    pub fn must_be_made(&self, value: Value) -> bool {
        let info = &self.infos[value];
        info.alias.is_none() && info.remat.is_none() && !info.is_hoisted && info.is_used
    }
}

//! Chooses the index of each sub-register, inferring new indices where none is declared.

use super::builder::Builder;
use super::kin::Kin;
use super::{Composition, Index, Layout, Segment, SubRegs};
use crate::collections::{Arrange, Interner, Map, Marks, Set};
use crate::diagnostics::Result;
use crate::ids::{IdVec, IndexId, KinId, MapId, RegId};
use crate::limits;
use crate::names::{Namespace, unique};
use std::rc::Rc;

/// Past this length, an inferred name gives only its first and last parts.
const LONGEST_JOINED_NAME: usize = 256;

/// Naming one sub-register, and what each of its segments and its own sub-registers adds.
const SUB_REG_STEPS: usize = 200;
const SEGMENT_STEPS: usize = 50;
const COMPOSITION_STEPS: usize = 6;

/// A sub-register of the register being named.
struct Sub {
    reg: RegId,
    map: Vec<Segment>,
    map_id: MapId,
    /// The way to it through a direct part, if one holds it.
    path: Option<Path>,
}

#[derive(Clone, Copy)]
struct Path {
    /// The index of the direct part.
    outer: IndexId,
    /// The index in that part.
    inner: IndexId,
}

/// The registers that can lie at one inferred index.
#[derive(PartialEq, Eq, Hash)]
struct Sort {
    map: MapId,
    kin: KinId,
}

pub(super) struct Namer<'a> {
    builder: &'a Builder<'a>,
    layout: &'a Layout,
    kin: &'a Kin,
    /// Each register's position in the order from smallest to largest.
    ranks: IdVec<RegId, usize>,
    maps: Interner<MapId>,
    /// For each map that has some, the declared indices.
    declared: IdVec<MapId, Vec<IndexId>>,
    inferred: Map<Sort, Vec<IndexId>>,
    inferred_names: Set<Rc<str>>,
    /// The index of each sub-register of the register being named, once it has one.
    chosen: IdVec<RegId, Option<IndexId>>,
    /// Those indices, as a set.
    used: Marks<IndexId>,
}

fn intern_map(maps: &mut Interner<MapId>, map: &[Segment], is_scalable: bool) -> MapId {
    let cells = map.iter().flat_map(|segment| [segment.position, segment.address, segment.len]);
    maps.intern(&cells.chain([is_scalable.into()]).collect::<Vec<_>>())
}

impl<'a> Namer<'a> {
    /// `all` has just the declared indices.
    pub fn new(
        builder: &'a Builder<'a>,
        layout: &'a Layout,
        kin: &'a Kin,
        smallest_first: &[RegId],
        all: &SubRegs,
    ) -> Self {
        let mut maps = Interner::default();
        let mut declared = IdVec::<MapId, Vec<_>>::default();
        for (id, index) in all.indices.entries() {
            declared.grown_to(intern_map(&mut maps, &index.map, index.is_scalable)).push(id);
        }
        let mut ranks = IdVec::filled(smallest_first.len(), 0);
        smallest_first.iter().enumerate().for_each(|(rank, reg)| ranks[*reg] = rank);
        Self {
            builder,
            layout,
            kin,
            chosen: IdVec::filled(ranks.len(), None),
            ranks,
            maps,
            declared,
            inferred: Map::default(),
            inferred_names: Set::default(),
            used: Marks::default(),
        }
    }

    /// The index of each sub-register of `reg`. Those of its sub-registers are known already.
    pub fn name_sub_regs(&mut self, reg: RegId, all: &mut SubRegs) -> Result<Vec<IndexId>> {
        let mut subs = self.locate_sub_regs(reg, all)?;
        // Smallest first, so that the parts of each have their indices when it needs a name.
        subs.arrange_by(|sub| self.ranks[sub.reg]);
        self.used.reset(limits::INDICES.max + 1);
        subs.iter().for_each(|sub| self.chosen[sub.reg] = None);
        for part in &self.builder.regs[reg].parts {
            self.choose(part.reg, part.index);
        }
        self.take_declared_indices(&subs);
        for sub in &subs {
            if self.chosen[sub.reg].is_none() {
                let index = self.infer(sub, reg, all)?;
                self.choose(sub.reg, index);
            }
            self.record_compositions(sub.reg, all);
        }
        Ok(all.of(reg).iter().map(|sub| self.index_of(*sub)).collect())
    }

    fn choose(&mut self, sub: RegId, index: IndexId) {
        self.chosen[sub] = Some(index);
        self.used.insert(index);
    }

    #[inline(always)]
    fn index_of(&self, sub: RegId) -> IndexId {
        let Some(index) = self.chosen[sub] else {
            unreachable!("smaller registers are named first")
        };
        index
    }

    /// Where each sub-register of `reg` lies.
    fn locate_sub_regs(&mut self, reg: RegId, all: &SubRegs) -> Result<Vec<Sub>> {
        let regs = &self.builder.regs;
        let span = self.builder.span_of(reg);
        let mut paths = Map::default();
        for part in &regs[reg].parts {
            for (&sub, &inner) in all.of(part.reg).iter().zip(all.indices_of(part.reg)) {
                paths.insert(sub, Path { outer: part.index, inner });
            }
        }
        let mut by_address = self.layout.segments[reg].clone();
        by_address.arrange_by(|segment| segment.address);
        let mut subs = Vec::new();
        for &sub in all.of(reg) {
            let segments = &self.layout.segments[sub];
            let steps = SEGMENT_STEPS * segments.len() + COMPOSITION_STEPS * all.of(sub).len();
            self.builder.session.spend(SUB_REG_STEPS + steps, span)?;
            let map = locate(segments, &by_address);
            let map_id = intern_map(&mut self.maps, &map, regs[sub].is_scalable);
            subs.push(Sub { reg: sub, map, map_id, path: paths.get(&sub).copied() });
        }
        Ok(subs)
    }

    /// Gives out the declared indices that have the right map and hold the right kin.
    fn take_declared_indices(&mut self, subs: &[Sub]) {
        let Kin { of_reg, family_of, held_by } = self.kin;
        // The inner index itself, then its family, then any.
        let preferences: [&dyn Fn(IndexId, Option<IndexId>) -> bool; 3] = [
            &|index, inner| Some(index) == inner,
            &|index, inner| inner.and_then(|inner| family_of.get(inner)) == Some(&family_of[index]),
            &|_, _| true,
        ];
        for is_preferred in preferences {
            for sub in subs {
                let Some(candidates) = self.declared.get(sub.map_id) else { continue };
                let is_right = |index: &IndexId| {
                    held_by[family_of[*index]] == Some(of_reg[sub.reg])
                        && is_preferred(*index, sub.path.map(|path| path.inner))
                        && !self.used.contains(*index)
                };
                if self.chosen[sub.reg].is_none()
                    && let Some(index) = candidates.iter().copied().find(is_right)
                {
                    self.choose(sub.reg, index);
                }
            }
        }
    }

    /// An inferred index for `sub` in `whole`: one that other registers have, or else a new one.
    fn infer(&mut self, sub: &Sub, whole: RegId, all: &mut SubRegs) -> Result<IndexId> {
        let sort = Sort { map: sub.map_id, kin: self.kin.of_reg[sub.reg] };
        let mut known = self.inferred.get(&sort).into_iter().flatten().copied();
        let fits = |index: &IndexId| {
            !self.used.contains(*index) && self.composes_alike(*index, sub.reg, all)
        };
        if let Some(index) = known.find(fits) {
            return Ok(index);
        }
        limits::INDICES.check(all.indices.len() + 1, self.builder.span_of(whole))?;
        let name = self.new_name(sub, all);
        let index = all.indices.push(Index {
            name,
            map: sub.map.clone(),
            is_scalable: self.builder.regs[sub.reg].is_scalable,
            is_inferred: true,
            compositions: IdVec::default(),
        });
        self.inferred.entry(sort).or_default().push(index);
        Ok(index)
    }

    /// Whether `outer`, as the index of `sub`, would compose here as it does elsewhere.
    fn composes_alike(&self, outer: IndexId, sub: RegId, all: &SubRegs) -> bool {
        let compositions = &all.indices[outer].compositions;
        all.of(sub).iter().zip(all.indices_of(sub)).all(|(part, inner)| {
            match compositions.get(*inner) {
                None | Some(Composition::Unseen) => true,
                Some(Composition::Index(known)) => *known == self.index_of(*part),
                Some(Composition::Ambiguous) => false,
            }
        })
    }

    /// `sub1_lo16` for a part of a part, and `sub2_sub3` for a register that spans parts.
    fn new_name(&mut self, sub: &Sub, all: &SubRegs) -> Rc<str> {
        let reg = &self.builder.regs[sub.reg];
        let pieces = match sub.path {
            Some(Path { outer, inner }) => vec![outer, inner],
            None => reg.parts.iter().map(|part| self.index_of(part.reg)).collect(),
        };
        let names: Vec<&str> = pieces.iter().map(|index| &*all.indices[*index].name).collect();
        let mut wanted = names.join("_");
        if wanted.len() > LONGEST_JOINED_NAME {
            wanted = format!("{}_to_{}", names[0], names[names.len() - 1]);
        }
        if wanted.len() > LONGEST_JOINED_NAME {
            wanted = format!("bits{}_at{}", reg.bits, sub.map[0].address);
        }
        let is_taken = |name: &str| {
            self.inferred_names.contains(name)
                || self.builder.declarations.index_names.get(name).is_some()
                || Namespace::SubIdx.is_reserved(name)
        };
        let name = Rc::<str>::from(unique(wanted, is_taken));
        self.inferred_names.insert(name.clone());
        name
    }

    /// Notes where the sub-registers of `sub` lie in the whole.
    fn record_compositions(&self, sub: RegId, all: &mut SubRegs) {
        let outer = self.index_of(sub);
        let mut row = std::mem::take(&mut all.indices[outer].compositions);
        let parts = all.of(sub);
        let inners = all.indices_of(sub);
        let mut at = 0;
        while at < parts.len() {
            let composed = self.index_of(parts[at]);
            let cell = row.grown_to(inners[at]);
            *cell = match *cell {
                Composition::Unseen => Composition::Index(composed),
                Composition::Index(known) if known == composed => *cell,
                _ => Composition::Ambiguous,
            };
            at += 1;
        }
        all.indices[outer].compositions = row;
    }
}

/// Maps the positions of a part to those of a whole, whose segments are sorted by address.
fn locate(part: &[Segment], whole: &[Segment]) -> Vec<Segment> {
    let mut map = Vec::new();
    for segment in part {
        let wanted = segment.addresses();
        let first = whole.partition_point(|outer| outer.addresses().end <= wanted.start);
        for outer in whole[first..].iter().take_while(|outer| outer.address < wanted.end) {
            let start = wanted.start.max(outer.address);
            let end = wanted.end.min(outer.addresses().end);
            let position = segment.position + (start - wanted.start);
            let address = outer.position + (start - outer.address);
            Segment { position, address, len: end - start }.append_to(&mut map);
        }
    }
    map
}

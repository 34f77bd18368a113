//! Chooses the index of each sub-register, inferring new indices where none is declared.

use super::builder::Builder;
use super::kinds::{self, Kinds};
use super::layout::Segment;
use super::sub_regs::{Composition, Index, SubRegs};
use super::{Layout, RegId};
use crate::collections::{Interner, Map, Marks, Set};
use crate::diagnostics::Result;
use crate::limits;
use crate::names::{Namespace, unique};
use std::rc::Rc;

/// Past this length, an inferred name gives only its first and last parts.
const LONGEST_JOINED_NAME: usize = 256;

/// A sub-register of the register being named.
#[derive(Clone)]
struct Sub {
    reg: RegId,
    map: Vec<Segment>,
    map_id: usize,
    /// The index of the direct part that holds it, and its own index in that part.
    within: Option<(usize, usize)>,
    index: Option<usize>,
}

pub(super) struct Namer<'a> {
    builder: &'a Builder<'a>,
    layout: &'a Layout,
    pub kinds: Kinds,
    /// Each register's position in the order from smallest to largest.
    ranks: Vec<usize>,
    maps: Interner,
    /// For each map that has some, the declared indices.
    declared: Vec<Vec<usize>>,
    /// For a map and a kind, the inferred indices.
    inferred: Map<(usize, u32), Vec<usize>>,
    inferred_names: Set<Rc<str>>,
    /// For each sub-register of the register being named, its position among them.
    slots: Vec<usize>,
    /// The indices that the register being named has used.
    used: Marks,
}

fn intern_map(maps: &mut Interner, map: &[Segment], is_scalable: bool) -> usize {
    let cells = map.iter().flat_map(|segment| [segment.position, segment.address, segment.len]);
    maps.intern(&cells.chain([is_scalable.into()]).collect::<Vec<_>>())
}

impl<'a> Namer<'a> {
    /// Starts `all` off with the declared indices.
    pub fn new(
        builder: &'a Builder<'a>,
        layout: &'a Layout,
        smallest_first: &[RegId],
        all: &mut SubRegs,
    ) -> Self {
        let (mut maps, mut declared) = (Interner::default(), Vec::new());
        for (id, index) in builder.declarations.indices.iter().enumerate() {
            let map: Vec<_> = index
                .def
                .iter()
                .map(|def| Segment { position: 0, address: def.offset, len: def.bits })
                .collect();
            let is_scalable = index.def.is_some_and(|def| def.is_scalable);
            let map_id = intern_map(&mut maps, &map, is_scalable);
            declared.resize(maps.len(), Vec::new());
            declared[map_id].push(id);
            all.indices.push(Index {
                name: index.origin.name.clone(),
                map,
                is_scalable,
                is_inferred: false,
            });
            all.compositions.push(Vec::new());
        }
        let mut ranks = vec![0; smallest_first.len()];
        smallest_first.iter().enumerate().for_each(|(rank, reg)| ranks[*reg] = rank);
        let (kinds, slots) = (kinds::find(builder), vec![0; ranks.len()]);
        let (inferred, inferred_names, used) = Default::default();
        Self {
            builder,
            layout,
            kinds,
            ranks,
            maps,
            declared,
            inferred,
            inferred_names,
            slots,
            used,
        }
    }

    /// The index of each sub-register of `reg`. Those of its sub-registers are known already.
    pub fn name_sub_regs(&mut self, reg: RegId, all: &mut SubRegs) -> Result<Vec<u32>> {
        let (regs, span) = (&self.builder.regs, self.builder.span_of(reg));
        let mut by_address = self.layout.segments[reg].clone();
        by_address.sort_by_key(|segment| segment.address);
        let mut subs = Vec::new();
        for (slot, &sub) in all.of(reg).iter().enumerate() {
            let sub = sub as usize;
            self.builder
                .session
                .spend(200 + 50 * self.layout.segments[sub].len() + 6 * all.of(sub).len(), span)?;
            let map = locate(&self.layout.segments[sub], &by_address);
            let map_id = intern_map(&mut self.maps, &map, regs[sub].is_scalable);
            self.slots[sub] = slot;
            subs.push(Sub { reg: sub, map, map_id, within: None, index: None });
        }
        self.used.reset(limits::INDICES.max + 1);
        for part in &regs[reg].parts {
            subs[self.slots[part.reg]].index = Some(part.index);
            self.used.insert(part.index);
            for (inner, index) in all.of(part.reg).iter().zip(all.indices_of(part.reg)) {
                subs[self.slots[*inner as usize]].within = Some((part.index, *index as usize));
            }
        }

        let mut order: Vec<usize> = (0..subs.len()).collect();
        order.sort_by_key(|slot| self.ranks[subs[*slot].reg]);
        self.take_declared_indices(&mut subs, &order);
        // Smallest first, so that the parts of each have their indices when it needs a name.
        let mut indices: Vec<u32> = subs.iter().map(|sub| sub.index.unwrap_or(0) as u32).collect();
        for slot in order {
            let sub = &subs[slot];
            let index = sub.index.map_or_else(|| self.infer(sub, reg, &indices, all), Ok)?;
            indices[slot] = index as u32;
            self.record_compositions(index, sub.reg, &indices, all);
        }
        Ok(indices)
    }

    /// Gives out the declared indices that have the right map and hold the right kind.
    fn take_declared_indices(&mut self, subs: &mut [Sub], order: &[usize]) {
        let Kinds { of_reg, family_of, held_by } = &self.kinds;
        // The inner index itself, then its family, then any.
        let preferences: [&dyn Fn(usize, Option<usize>) -> bool; 3] = [
            &|index, inner| Some(index) == inner,
            &|index, inner| inner.and_then(|inner| family_of.get(inner)) == Some(&family_of[index]),
            &|_, _| true,
        ];
        for is_preferred in preferences {
            for &slot in order {
                let sub = &mut subs[slot];
                let (Some(candidates), None) = (self.declared.get(sub.map_id), sub.index) else {
                    continue;
                };
                sub.index = candidates.iter().copied().find(|&index| {
                    held_by[family_of[index]] == Some(of_reg[sub.reg])
                        && is_preferred(index, sub.within.map(|(_, inner)| inner))
                        && self.used.insert(index)
                });
            }
        }
    }

    /// An inferred index for `sub` in `whole`, whose smaller sub-registers have these `indices`.
    fn infer(
        &mut self,
        sub: &Sub,
        whole: RegId,
        indices: &[u32],
        all: &mut SubRegs,
    ) -> Result<usize> {
        let key = (sub.map_id, self.kinds.of_reg[sub.reg]);
        // An index can be shared only where it composes as it does elsewhere.
        let fits = |index: usize| {
            let row = all.compositions[index].as_slice();
            all.of(sub.reg).iter().zip(all.indices_of(sub.reg)).all(|(part, inner)| {
                let here = Composition::Index(indices[self.slots[*part as usize]]);
                row.get(*inner as usize)
                    .is_none_or(|known| *known == Composition::Unseen || *known == here)
            })
        };
        let known = self.inferred.get(&key).into_iter().flatten().copied();
        let index =
            match known.filter(|index| !self.used.contains(*index)).find(|index| fits(*index)) {
                Some(index) => index,
                None => {
                    limits::INDICES.check(all.indices.len() + 1, self.builder.span_of(whole))?;
                    let name = self.new_name(sub, indices, all);
                    all.indices.push(Index {
                        name,
                        map: sub.map.clone(),
                        is_scalable: self.builder.regs[sub.reg].is_scalable,
                        is_inferred: true,
                    });
                    all.compositions.push(Vec::new());
                    self.inferred.entry(key).or_default().push(all.indices.len() - 1);
                    all.indices.len() - 1
                }
            };
        self.used.insert(index);
        Ok(index)
    }

    /// `sub1_lo16` for a part of a part, and `sub2_sub3` for a register that spans parts.
    fn new_name(&mut self, sub: &Sub, indices: &[u32], all: &SubRegs) -> Rc<str> {
        let of_part = |part: &super::Part| indices[self.slots[part.reg]] as usize;
        let pieces: Vec<usize> = match sub.within {
            Some((outer, inner)) => vec![outer, inner],
            None => self.builder.regs[sub.reg].parts.iter().map(of_part).collect(),
        };
        let names: Vec<&str> = pieces.iter().map(|index| &*all.indices[*index].name).collect();
        let mut wanted = names.join("_");
        if wanted.len() > LONGEST_JOINED_NAME {
            wanted = format!("{}_to_{}", names[0], names[names.len() - 1]);
        }
        if wanted.len() > LONGEST_JOINED_NAME {
            wanted = format!("bits{}_at{}", self.builder.regs[sub.reg].bits, sub.map[0].address);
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

    /// Notes where the sub-registers of `sub`, which lies at `outer`, lie in the whole.
    fn record_compositions(&self, outer: usize, sub: RegId, indices: &[u32], all: &mut SubRegs) {
        let mut row = std::mem::take(&mut all.compositions[outer]);
        let (parts, inners, slots) = (all.of(sub), all.indices_of(sub), self.slots.as_slice());
        let mut at = 0;
        while at < parts.len() {
            let (inner, composed) = (inners[at] as usize, indices[slots[parts[at] as usize]]);
            if row.len() <= inner {
                row.resize(inner + 1, Composition::Unseen);
            }
            let cell = &mut row.as_mut_slice()[inner];
            *cell = match *cell {
                Composition::Unseen => Composition::Index(composed),
                Composition::Index(known) if known == composed => *cell,
                _ => Composition::Ambiguous,
            };
            at += 1;
        }
        all.compositions[outer] = row;
    }
}

/// Maps the positions of a part to those of a whole, whose segments are sorted by address.
fn locate(part: &[Segment], whole: &[Segment]) -> Vec<Segment> {
    let mut map = Vec::new();
    for segment in part {
        let (mut done, first) =
            (0, whole.partition_point(|outer| outer.address + outer.len <= segment.address));
        for outer in
            whole[first..].iter().take_while(|outer| outer.address < segment.address + segment.len)
        {
            let skipped = segment.address + done - outer.address;
            let len = (outer.len - skipped).min(segment.len - done);
            Segment { position: segment.position + done, address: outer.position + skipped, len }
                .append_to(&mut map);
            done += len;
        }
    }
    map
}

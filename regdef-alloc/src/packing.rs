//! Plans where tuples go, before the walk that gives them registers.
//!
//! The walk sees only the past, so it leaves holes that no later tuple fits. Here the widest values
//! choose first, each the first register that is free for all its life, and the narrow ones fill
//! what is left. Values that wish to be together choose as one *party*. The plan is only a wish.

use crate::Value;
use crate::lists::{Id, IdVec, Lists, ids};
use crate::liveness::Liveness;
use crate::pools::{PoolId, Pools};
use crate::program::Program;
use crate::wishes::{Wish, Wishes};
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;
use regdef::{Register, RegisterFile, UnitSet};

/// Parts of parts are followed this deep.
const DEEPEST: usize = 3;

/// Where a value is in the register of its party's leader.
#[derive(Clone, Copy)]
struct Tie<F: RegisterFile> {
    leader: Value,
    /// From the value outwards.
    path: [Option<F::SubIdx>; DEEPEST],
}

/// A value is in a register from the op that defines it until the one that last reads it.
#[derive(Clone, Copy)]
struct Life {
    start: usize,
    end: usize,
}

/// For each unit, a bit for each op after which it is taken. A row is empty until it has one.
struct Calendar {
    rows: Vec<Vec<u64>>,
    words: usize,
}

/// The register of each leader that has found one.
pub(crate) fn plan<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness<'_, F>,
    wishes: &Wishes<F>,
    pools: &Pools<'_, F>,
) -> Vec<(Value, F::Reg)> {
    let mixed = mixed_pools(program, pools);
    if mixed.is_empty() {
        return Vec::new();
    }
    let lives = lives(program, liveness);
    let ties = ties(program, wishes);
    let is_planned =
        |value: &Value| liveness.is_used(*value) && mixed.contains(&program.pool_of(*value));
    let members = Vec::from_iter(ties.ids().filter(is_planned).map(|it| (ties[it].leader, it)));
    let parties = Lists::grouping(ties.len(), &members);

    let mut fixed = IdVec::filled(ties.len(), None);
    for need in program.needs.items().iter().filter(|need| pools[need.pool].is_fixed) {
        need.writes.into_iter().for_each(|it| fixed[it] = Some(pools[need.pool].regs[0]));
    }
    let forced = |leader: Value| match wishes.of[leader] {
        Wish::Reg(reg) => fixed[leader].or(Some(reg)),
        _ => fixed[leader],
    };
    let mut leaders = Vec::from_iter(ties.ids().filter(|it| !parties[*it].is_empty()));
    leaders.sort_by_cached_key(|&leader| {
        let length: usize =
            parties[leader].iter().map(|it| lives[*it].end - lives[*it].start).sum();
        (forced(leader).is_none(), Reverse((pools[program.pool_of(leader)].bits, length)))
    });

    let rows = vec![Vec::new(); UnitSet::<F>::all().count()];
    let mut calendar = Calendar { rows, words: program.ops.len() / 64 + 1 };
    let mut plan = Vec::new();
    for leader in leaders {
        let place = |value: Value, home: F::Reg| {
            ties[value].path.iter().rev().flatten().try_fold(home, |reg, idx| reg.sub_reg(*idx))
        };
        let suits = |home: &F::Reg| {
            parties[leader].iter().all(|&value| {
                let shunned = wishes.shuns[value].map(|hazard| liveness.units(hazard));
                place(value, *home).is_some_and(|reg| {
                    calendar.is_free(reg, lives[value])
                        && pools[program.pool_of(value)].contains(reg)
                        && !shunned.is_some_and(|it| it.overlaps(reg))
                })
            })
        };
        let free = || pools[program.pool_of(leader)].regs.iter().copied().find(suits);
        let Some(home) = forced(leader).or_else(free) else { continue };
        for &value in &parties[leader] {
            place(value, home).into_iter().for_each(|reg| calendar.book(reg, lives[value]));
        }
        plan.push((leader, home));
    }
    plan
}

/// The pools of the function's values that share storage with one of tuples of another width.
fn mixed_pools<F: RegisterFile>(program: &Program<'_, F>, pools: &Pools<'_, F>) -> Vec<PoolId> {
    let mut used = Vec::new();
    for (_, info) in program.values.infos.iter() {
        used.extend(Some(info.pool).filter(|pool| !used.contains(pool)));
    }
    let clash = |one: PoolId, other: PoolId| {
        let (wide, narrow) = (&pools[one], &pools[other]);
        wide.bits > narrow.bits && !wide.grains.is_empty() && wide.units.intersects(&narrow.units)
    };
    let is_mixed =
        |pool: &PoolId| used.iter().any(|other| clash(*pool, *other) || clash(*other, *pool));
    used.iter().copied().filter(is_mixed).collect()
}

/// Each covers any gaps in which the value is dead.
fn lives<F: RegisterFile>(
    program: &Program<'_, F>,
    liveness: &Liveness<'_, F>,
) -> IdVec<Value, Life> {
    let mut lives = IdVec::<Value, _>::from_iter(liveness.defs.iter().map(|(value, def)| {
        // A parameter is there before its block's first op.
        let start = def.op.position().saturating_sub(def.is_param.into());
        Life {
            start,
            end: liveness.uses[value].last().map_or(0, |op| op.position()).max(start + 1),
        }
    }));
    for (node, ops) in program.ops_of.iter() {
        for value in liveness.live_out(program, node) {
            lives[value].end = lives[value].end.max(ops.end.position() - 1);
        }
    }
    lives
}

fn ties<F: RegisterFile>(program: &Program<'_, F>, wishes: &Wishes<F>) -> IdVec<Value, Tie<F>> {
    let alone = |leader| Tie { leader, path: [None; DEEPEST] };
    let mut ties = IdVec::<Value, _>::from_iter(wishes.web.iter().map(|(_, web)| alone(*web)));
    let is_in_web = |value: Value| wishes.is_in_web[value];
    let within = |outer: Tie<F>, idx: Option<F::SubIdx>| {
        let mut path = outer.path;
        if idx.is_some() {
            path.rotate_right(1);
            core::mem::replace(&mut path[0], idx).is_none().then_some(())?;
        }
        Some(Tie { path, ..outer })
    };
    let ops = || program.ops_of.iter().flat_map(|(_, ops)| ids(ops.clone()));
    // What a value wishes to be with is defined after it.
    for value in ops().rev().flat_map(|op| program.writes(op)).filter(|it| !is_in_web(*it)) {
        let tie = match wishes.of[value] {
            Wish::Like(other) => Some(ties[other]),
            Wish::PartOf(tuple, idx) => within(ties[tuple], Some(idx)),
            _ => None,
        };
        ties[value] = tie.unwrap_or(ties[value]);
    }
    // A part of a tuple that is split stays where it is, and so do the values that overwrite it.
    let mut heirs = IdVec::filled(ties.len(), None);
    for feed in program.feeds.items().iter().filter(|it| it.to.is_whole() && !it.from.is_whole()) {
        let (root, heir) = (ties[feed.from.root], ties[feed.to.root]);
        if heir.path[0].is_none() && !is_in_web(heir.leader) {
            heirs[heir.leader] = within(
                heirs[root.leader].filter(|_| root.path[0].is_none()).unwrap_or(root),
                feed.from.path[0],
            );
        }
    }
    for value in ties.ids() {
        ties[value] = heirs[ties[value].leader]
            .filter(|_| ties[value].path[0].is_none())
            .unwrap_or(ties[value]);
    }
    ties
}

impl Life {
    /// Each word of a row that it touches, with its bits there.
    fn masks(self) -> impl Iterator<Item = (usize, u64)> {
        (self.start / 64..self.end.div_ceil(64)).map(move |at| {
            let below =
                |op: usize| !u64::MAX.unbounded_shl(op.saturating_sub(64 * at).min(64) as u32);
            (at, below(self.end) & !below(self.start))
        })
    }
}

impl Calendar {
    #[inline]
    fn is_free<R: Register>(&self, reg: R, life: Life) -> bool {
        reg.units()
            .map(|unit| &self.rows[unit.id() as usize])
            .all(|row| row.is_empty() || life.masks().all(|(at, mask)| row[at] & mask == 0))
    }

    fn book<R: Register>(&mut self, reg: R, life: Life) {
        for unit in reg.units() {
            let row = &mut self.rows[unit.id() as usize];
            row.resize(self.words, 0);
            life.masks().for_each(|(at, mask)| row[at] |= mask);
        }
    }
}

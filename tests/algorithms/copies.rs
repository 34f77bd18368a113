//! Runs planned copies on states in which every bit can be told from every other.

use crate::cost::Cost;
use crate::dice::Dice;
use crate::{addresses, bit_units, declared_classes, family, support};
use proptest::prelude::*;
use regdef::prelude::*;
use regdef::views::View;
use regdef::{Copier, CopyError, Move, State, Step, UnitSet};
use regdef_compiler::runtime::{self, Loaded};
use regdef_targets::{amdgpu, arm};
use std::collections::BTreeSet;

type Copies<F> = [(<F as RegisterFile>::Reg, <F as RegisterFile>::Reg)];

/// What a target offers.
#[derive(Debug)]
struct Offer<F: RegisterFile> {
    moves: Vec<Move<F>>,
    swaps: Vec<F::Class>,
    scratch: Vec<F::Reg>,
}

/// Between them, these states spell out each bit's address: state `k` has digit `k` of it.
struct Machine<F: RegisterFile>(Vec<State<F>>);

fn read<F: RegisterFile>(state: &State<F>, reg: F::Reg) -> Vec<u8> {
    let mut bytes = vec![0; reg.bits().div_ceil(8) as usize];
    state.read(reg, &mut bytes).unwrap();
    bytes
}

impl<F: RegisterFile> Machine<F> {
    fn new() -> Self {
        let digits = (8 * State::<F>::new().as_bytes().len()).ilog2() + 1;
        let states = (0..digits).map(|digit| {
            let mut state = State::<F>::new();
            for (at, byte) in state.as_bytes_mut().iter_mut().enumerate() {
                *byte = (0..8).map(|bit| (((8 * at + bit) >> digit) as u8 & 1) << bit).sum();
            }
            state
        });
        Self(states.collect())
    }

    /// Plans `copies`, and checks the plan if there is one.
    fn check(&self, offer: &Offer<F>, copies: &Copies<F>) -> Result<Vec<Step<F>>, CopyError<F>> {
        let copier =
            Copier::new(&offer.moves).with_swaps(&offer.swaps).with_scratch(&offer.scratch);
        let plan = copier.parallel_copy(copies);
        if let [(dst, src)] = *copies {
            assert_eq!(copier.copy(dst, src).map(Vec::from_iter), plan);
        }
        let steps = plan?;
        let context = || format!("{copies:?} by {steps:?} with {offer:?}");
        let operands: UnitSet<F> = copies.iter().flat_map(|&(dst, src)| [dst, src]).collect();
        let dsts: UnitSet<F> = copies.iter().map(|copy| copy.0).collect();
        let spare = UnitSet::from(&offer.scratch[..]) - operands;

        let mut written = Vec::new();
        for step in &steps {
            let (a, b, is_offered) = match *step {
                Step::Move { dst, src, by } => {
                    let fits = by.dst.contains(dst) && by.src.contains(src);
                    (dst, src, fits && offer.moves.contains(&by))
                }
                Step::Swap { a, b, class } => {
                    written.push(b);
                    (a, b, class.contains(a) && class.contains(b) && offer.swaps.contains(&class))
                }
            };
            written.push(a);
            assert!(is_offered && !a.overlaps(b), "{}", context());
            assert_eq!(a.is_scalable(), b.is_scalable(), "{}", context());
        }
        // A state lacks hidden bits, but their units show whether they were moved.
        assert!(written.iter().all(|reg| dsts.covers(*reg) || spare.covers(*reg)), "{}", context());
        for &(dst, src) in copies {
            let settled: UnitSet<F> = written.iter().copied().chain([src]).collect();
            assert!(settled.covers(dst), "{}", context());
        }

        for before in &self.0 {
            let mut after = before.clone();
            let mut expected = before.clone();
            steps.iter().for_each(|step| execute(&mut after, *step));
            for &(dst, src) in copies {
                expected.write(dst, &read(before, src)).unwrap();
            }
            for &reg in written.iter().filter(|reg| spare.covers(**reg)) {
                expected.write(reg, &read(&after, reg)).unwrap();
            }
            assert!(after == expected, "{}", context());
        }
        Ok(steps)
    }
}

fn execute<F: RegisterFile>(state: &mut State<F>, step: Step<F>) {
    match step {
        Step::Move { dst, src, .. } => state.write(dst, &read(state, src)).unwrap(),
        Step::Swap { a, b, .. } => {
            let in_a = read(state, a);
            let in_b = read(state, b);
            state.write(a, &in_b).unwrap();
            state.write(b, &in_a).unwrap();
        }
    }
}

/// Up to `most` copies among `regs`, to disjoint destinations. Many sources overlap destinations.
fn draw<R: Register>(dice: &mut Dice, regs: &[R], most: usize) -> Vec<(R, R)> {
    let mut dsts = Vec::<R>::new();
    for _ in 0..=dice.below(most) {
        let dst = dice.pick(regs);
        dsts.extend(dsts.iter().all(|other| !other.overlaps(dst)).then_some(dst));
    }
    let source = |&dst: &R| {
        let fits = |src: &R| (src.bits(), src.is_scalable()) == (dst.bits(), dst.is_scalable());
        let mut srcs: Vec<R> = regs.iter().copied().filter(fits).collect();
        if dice.chance(70) {
            srcs.retain(|src| dsts.iter().any(|other| other.overlaps(*src)));
        }
        (dst, dice.pick(&srcs))
    };
    dsts.iter().map(source).collect()
}

/// The cheapest moves for `dst <- src`, where the two do not overlap.
fn cheapest_moves<F: RegisterFile>(offer: &Offer<F>, dst: F::Reg, src: F::Reg) -> Option<Cost> {
    // In a random file, the registers with hidden bits are the scalable ones around fixed parts.
    let has_hidden_bits =
        |reg: &F::Reg| reg.is_scalable() && reg.parts().all(|(_, part)| !part.is_scalable());
    let pieces = |whole: F::Reg| {
        if View::of(whole).is_some() {
            return vec![(whole, 0..whole.bits() as usize)];
        }
        let bits = addresses(whole);
        let place = |piece: F::Reg| {
            let own = addresses(piece);
            let start = bits.windows(own.len()).position(|window| window == own)?;
            Some((piece, start..start + own.len()))
        };
        let strands_none = |piece: &F::Reg| {
            let ours = bit_units::<F>(*piece);
            let mut theirs = family(whole).into_iter().filter(has_hidden_bits).map(bit_units::<F>);
            theirs.all(|units| units.is_subset(&ours) || units.is_disjoint(&ours))
        };
        let whole_pieces = family(whole).into_iter().filter(strands_none);
        whole_pieces.filter_map(place).collect::<Vec<_>>()
    };
    let dsts = pieces(dst);
    let srcs = pieces(src);
    let mut cheapest = vec![None::<Cost>; dst.bits() as usize + 1];
    cheapest[0] = Some(Cost::default());
    for done in 0..dst.bits() as usize {
        let Some(spent) = cheapest[done] else { continue };
        for (to, range) in dsts.iter().filter(|(_, range)| range.start == done) {
            let partners = srcs.iter().filter(|(_, other)| other == range);
            let partners = partners.filter(|(from, _)| from.is_scalable() == to.is_scalable());
            let steps = partners.flat_map(|&(from, _)| {
                let fits = move |by: &&Move<F>| by.dst.contains(*to) && by.src.contains(from);
                offer.moves.iter().filter(fits).map(move |&by| Step::Move {
                    dst: *to,
                    src: from,
                    by,
                })
            });
            let costs = steps.map(|step| spent + Cost::of_step(&step));
            cheapest[range.end] = costs.chain(cheapest[range.end]).min();
        }
    }
    cheapest[dst.bits() as usize]
}

fn all_pairs<F: RegisterFile>(classes: &[F::Class]) -> Vec<Move<F>> {
    classes.iter().flat_map(|dst| classes.iter().map(|src| Move::new(*dst, *src))).collect()
}

/// Copies among `regs`, whose smallest parts are in `narrow`: any way out of a cycle will do.
fn check_target<F: RegisterFile>(
    regs: &[F::Reg],
    narrow: F::Class,
    wide: &[F::Class],
    scratch: [F::Reg; 2],
) {
    let machine = Machine::<F>::new();
    let mut dice = Dice(1);
    let mut swapped = 0;
    let mut saved = 0;
    let mut stuck = 0;
    for _ in 0..400 {
        let copies = draw(&mut dice, regs, 8);
        let classes = [dice.some(wide, 60), vec![narrow]].concat();
        let moves = classes.iter().map(|class| Move::within(*class)).collect();
        let mut offer = Offer { moves, swaps: vec![], scratch: vec![] };
        match machine.check(&offer, &copies) {
            Err(CopyError::Cycle { .. }) => stuck += 1,
            plan => assert!(plan.is_ok(), "{copies:?}: {plan:?}"),
        }
        offer.scratch = vec![dice.pick(&scratch)];
        let steps = machine.check(&offer, &copies).unwrap();
        let is_save =
            |step: &Step<F>| matches!(step, Step::Move { dst, .. } if !regs.contains(dst));
        saved += usize::from(steps.iter().any(is_save));

        offer.swaps = [dice.some(wide, 50), vec![narrow]].concat();
        offer.scratch = dice.some(&scratch, 15);
        let steps = machine.check(&offer, &copies).unwrap();
        swapped += usize::from(steps.iter().any(|step| matches!(step, Step::Swap { .. })));
    }
    assert!(swapped.min(saved).min(stuck) > 20, "too few cycles: {swapped}, {saved}, {stuck}");
}

#[test]
fn arm_copies_move_the_right_bits() {
    use arm::{Class, Reg};
    let bank = UnitSet::from([Reg::Q0, Reg::Q1, Reg::Q2, Reg::Q3]).covered_regs();
    let wide = [Class::QPR, Class::DPR, Class::DPairSpc, Class::DTriple];
    check_target::<arm::Arm>(&Vec::from_iter(bank), Class::SPR, &wide, [Reg::S31, Reg::Q6]);
}

#[test]
fn amdgpu_copies_move_the_right_bits() {
    use amdgpu::{Class, Reg};
    let reg = |text: &str| text.parse::<Reg>().unwrap();
    let bank = UnitSet::from([reg("v[26:37]")]).covered_regs();
    let wide = [Class::VGPR_32, Class::VReg_64_Align2, Class::VReg_96];
    let scratch = [reg("v100.h"), reg("v[200:203]")];
    check_target::<amdgpu::Amdgpu>(&Vec::from_iter(bank), Class::VGPR_16, &wide, scratch);
}

#[test]
fn amdgpu_tuples_of_every_width_shift_and_change_banks_in_the_fewest_moves() {
    use amdgpu::{Amdgpu, Class, Reg};
    let moves = vec![
        Move::within(Class::VReg_64_Align2),
        Move::within(Class::VGPR_32),
        Move::new(Class::VGPR_32, Class::SReg_32),
    ];
    let machine = Machine::<Amdgpu>::new();
    let offer = Offer { moves, swaps: vec![], scratch: vec![] };
    for size in (2..=12).chain([16, 32]) {
        let tuple = |bank, first: usize| format!("{bank}[{first}:{}]", first + size - 1);
        let count = |dst: String, src: String| {
            let copy = (dst.parse::<Reg>().unwrap(), src.parse().unwrap());
            machine.check(&offer, &[copy]).unwrap().len()
        };
        for (dst, src) in (0..5).flat_map(|dst| (0..5).map(move |src| (dst, src))) {
            let pairs = if dst % 2 == src % 2 { (size - dst % 2) / 2 } else { 0 };
            let expected = if dst == src { 0 } else { size - pairs };
            assert_eq!(count(tuple("v", dst), tuple("v", src)), expected);
        }
        assert_eq!(count(tuple("v", 2), tuple("s", 4)), size);
    }
}

#[test]
fn a_long_permutation_takes_one_extra_move_for_each_cycle() {
    use amdgpu::{Amdgpu, Class, Reg};
    let regs = &Class::VGPR_32.members()[..300];
    let mut order = Vec::from_iter(0..300);
    Dice(2).shuffle(&mut order);
    let cycles = order.chunks(100).flat_map(|cycle| {
        (0..cycle.len()).map(|at| (regs[cycle[at]], regs[cycle[(at + 1) % cycle.len()]]))
    });
    let copies = Vec::from_iter(cycles);
    let moves = vec![Move::within(Class::VGPR_32)];
    let offer = Offer { moves, swaps: vec![], scratch: vec![Reg::VGPR999] };
    assert_eq!(Machine::<Amdgpu>::new().check(&offer, &copies).unwrap().len(), 303);
}

/// Scratch registers of every width that a random file has.
const SPARES: &str = "for k in widths {
    reg Spare~k~_[0..4] { bits = k }
    reg SpareZ~k~_[0..4] { bits = k, scalable }
    class Spares~k { regs = Spare~k~_ | SpareZ~k~_ }
}";

proptest! {
    #![proptest_config(support::seeded(80))]

    #[test]
    fn copies_in_random_files_move_the_right_bits(file in support::machine::file(), seed: u64) {
        let block = file.block_with_whole_classes();
        support::load(&block);
        let widths = BTreeSet::from_iter(runtime::Reg::all().iter().map(|reg| reg.bits()));
        support::load(&format!("{block} let widths = {:?}; {SPARES}", Vec::from_iter(widths)));
        let is_spare = |name: String| name.starts_with("Spare");
        let (spares, regs): (Vec<_>, Vec<_>) =
            runtime::Reg::all().iter().partition(|reg| is_spare(format!("{reg:?}")));
        let (spare_classes, classes): (Vec<_>, Vec<_>) =
            declared_classes::<Loaded>().into_iter().partition(|it| is_spare(format!("{it:?}")));
        let machine = Machine::<Loaded>::new();
        let mut dice = Dice(seed);
        for _ in 0..20 {
            let copies = draw(&mut dice, &regs, 6);
            let usable = dice.some(&classes, 70);
            let swaps = dice.some(&classes, 30);
            let scratch = dice.some(&regs, 10);
            let mut offer = Offer { moves: all_pairs(&usable), swaps, scratch };
            let plan = machine.check(&offer, &copies);

            let (dst, src) = copies[0];
            if !dst.overlaps(src) {
                let steps = machine.check(&offer, &[(dst, src)]).ok();
                let cost = steps.map(|steps| steps.iter().map(Cost::of_step).sum::<Cost>());
                prop_assert_eq!(cost, cheapest_moves(&offer, dst, src), "{:?} <- {:?}", dst, src);
            }
            // A narrow class has no say in a plan that the others can make.
            let mut full_width = usable.clone();
            full_width.retain(|class| class.members().iter().all(|reg| reg.bits() <= class.bits()));
            let moves = all_pairs::<Loaded>(&full_width);
            let is_tiled = |&(dst, src): &_| {
                !matches!(Copier::new(&moves).copy(dst, src), Err(CopyError::NoMove { .. }))
            };
            if let Ok(steps) = &plan
                && copies.iter().all(is_tiled)
            {
                let cost: Cost = steps.iter().map(Cost::of_step).sum();
                prop_assert!(cost.moves_all_bits(), "{:?} by {:?}", copies, steps);
            }
            if let Err(CopyError::Cycle { .. }) = plan {
                offer.moves.extend(usable.iter().flat_map(|class| {
                    let both_ways = |it: &_| [Move::new(*class, *it), Move::new(*it, *class)];
                    spare_classes.iter().flat_map(both_ways)
                }));
                offer.scratch = spares.clone();
                let plan = machine.check(&offer, &copies);
                prop_assert!(plan.is_ok(), "{:?}: {:?}", copies, plan);
            }
        }
    }
}

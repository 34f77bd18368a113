//! AMDGPU kernels with tuples of 1 to 16 VGPRs: random ones, and three that are written out.

use crate::dice::Dice;
use regdef::moves::{Mover, Place, Source};
use regdef_alloc::{Allocation, Allocator, Block, Body, Function, Machine, Operand, Value};
use regdef_targets::amdgpu::{self, Amdgpu, Class, Kind, SubIdx, Subtarget};
use std::collections::BTreeSet;

fn gfx900() -> Subtarget {
    "gfx900".parse().unwrap()
}

pub fn mover() -> Mover<Amdgpu> {
    Mover::new(amdgpu::moves::all(gfx900()), gfx900().mode())
}

/// Allocates `kernel` with `budget` VGPRs.
pub fn allocate(
    mover: &Mover<Amdgpu>,
    kernel: &Body<Amdgpu>,
    budget: usize,
) -> (Machine<Amdgpu>, Allocation<Amdgpu>) {
    let machine = Machine::new(mover.clone()).with_budget(Class::VGPR_32, budget);
    let allocation = Allocator::new(&machine).run(kernel).unwrap();
    (machine, allocation)
}

/// How many of the steps are moves or swaps, and how many are loads or stores.
pub fn moves_and_spills(allocation: &Allocation<Amdgpu>) -> (usize, usize) {
    let steps = allocation.steps().iter();
    let moves =
        steps.filter(|it| matches!((it.dst, it.src), (Place::Reg(_), Source::Reg(_)))).count();
    (moves, allocation.steps().len() - moves)
}

pub fn width(kernel: &Body<Amdgpu>, value: Value) -> usize {
    kernel.class(value).bits() as usize / 32
}

/// The most VGPRs that are live at once, before an instruction or after one.
pub fn peak_demand(kernel: &Body<Amdgpu>) -> usize {
    let mut live_in = vec![BTreeSet::<Value>::new(); kernel.block_count()];
    let mut peak = 0;
    loop {
        let before = live_in.clone();
        for block in (0..kernel.block_count() as u32).rev().map(Block) {
            let mut live = BTreeSet::new();
            for (nth, to) in kernel.successors(block).iter().enumerate() {
                live.extend(live_in[to.0 as usize].iter().chain(kernel.arguments(block, nth)));
            }
            let mut note = |live: &BTreeSet<Value>| {
                peak = live.iter().map(|it| width(kernel, *it)).sum::<usize>().max(peak)
            };
            for inst in kernel.insts(block).rev() {
                let (defs, uses): (Vec<_>, _) =
                    kernel.operands(inst).iter().partition(|it| it.is_def());
                live.extend(defs.iter().map(|def: &&Operand<Amdgpu>| def.value));
                note(&live);
                defs.iter().for_each(|def| _ = live.remove(&def.value));
                live.extend(uses.iter().map(|it| it.value));
                note(&live);
            }
            kernel.params(block).iter().for_each(|param| _ = live.remove(param));
            live_in[block.0 as usize] = live;
        }
        if before == live_in {
            return peak;
        }
    }
}

/// Adds values and instructions by width.
#[derive(Default)]
struct Kernel(Body<Amdgpu>);

impl Kernel {
    fn value(&mut self, width: usize) -> Value {
        self.0.value(gfx900().class(Kind::Vgpr, 32 * width as u32).unwrap())
    }

    fn op(&mut self, width: usize, uses: &[Value]) -> Value {
        let def = self.value(width);
        self.0.push(uses.iter().copied().map(Operand::read).chain([Operand::def(def)]));
        def
    }

    /// An instruction that overwrites the first of its uses.
    fn update(&mut self, uses: &[Value]) -> Value {
        let def = self.value(width(&self.0, uses[0]));
        self.0.push(uses.iter().copied().map(Operand::read).chain([Operand::def(def).tied(0)]));
        def
    }

    fn sink(&mut self, uses: &[Value]) {
        self.0.push(uses.iter().copied().map(Operand::read));
    }

    fn lanes(&mut self, tuple: Value) -> Vec<Value> {
        let len = width(&self.0, tuple) as u32;
        let lane = |at| {
            let lane = self.0.value(Class::VGPR_32);
            self.0.extract(lane, tuple, SubIdx::at(32 * at, 32).unwrap());
            lane
        };
        (0..len).map(lane).collect()
    }

    fn tuple(&mut self, lanes: &[Value]) -> Value {
        let tuple = self.value(lanes.len());
        self.0.build(
            tuple,
            (0..).map(|at| SubIdx::at(32 * at, 32).unwrap()).zip(lanes.iter().copied()),
        );
        tuple
    }

    /// A block with a parameter like each of `values`.
    fn block_like(&mut self, values: &[Value]) -> (Block, Vec<Value>) {
        let params = Vec::from_iter(values.iter().map(|it| self.value(width(&self.0, *it))));
        (self.0.block(params.iter().copied()), params)
    }

    fn jump(&mut self, to: Block, arguments: &[Value]) {
        self.0.push([]);
        self.0.edge(to, arguments.iter().copied());
    }

    fn branch<const N: usize>(&mut self, on: Value) -> [Block; N] {
        self.sink(&[on]);
        [(); N].map(|()| {
            let block = self.0.block([]);
            self.0.edge(block, []);
            block
        })
    }

    /// A loop that tests the first of what it carries at its end. Gives what the last turn made.
    fn repeat(
        &mut self,
        first: &[Value],
        turn: impl FnOnce(&mut Self, &[Value]) -> Vec<Value>,
    ) -> Vec<Value> {
        let (header, params) = self.block_like(first);
        self.jump(header, first);
        self.0.start(header);
        let next = turn(self, &params);
        let [latch, exit] = self.branch(next[0]);
        self.0.start(latch);
        self.jump(header, &next);
        self.0.start(exit);
        next
    }
}

/// Straight-line code. Each instruction reads up to three live values, and most define one.
pub fn random(seed: u64, insts: usize) -> Body<Amdgpu> {
    let mut dice = Dice(seed);
    let mut kernel = Kernel::default();
    let usual = 48 + dice.below(120);
    let mut live = Vec::<Value>::new();
    for _ in 0..insts {
        let demand: usize = live.iter().map(|it| width(&kernel.0, *it)).sum();
        let mut uses = Vec::new();
        for _ in 0..(1 + dice.below(3)).min(live.len()) {
            // Most values are short-lived.
            let reach = if dice.chance(50) { live.len().min(4) } else { live.len() };
            let at = live.len() - 1 - dice.below(reach);
            uses.push(live[at]);
            if dice.chance(if demand > usual { 70 } else { 25 }) {
                live.remove(at);
            }
        }
        live.push(
            kernel.op(dice.pick(&[1, 1, 1, 1, 1, 1, 2, 2, 2, 3, 4, 4, 5, 6, 8, 12, 16]), &uses),
        );
    }
    live.chunks(3).for_each(|uses| kernel.sink(uses));
    kernel.0
}

/// Four accumulators of 16, which each turn updates from the lanes of four loads.
pub fn matrix_tile() -> Body<Amdgpu> {
    let mut kernel = Kernel::default();
    let output = kernel.op(2, &[]);
    let first = [1, 2, 2, 16, 16, 16, 16].map(|width| kernel.op(width, &[]));
    let last = kernel.repeat(&first, |it, carried| {
        let mut sums = carried[3..].to_vec();
        for _ in 0..4 {
            let rows = [(); 2].map(|()| it.op(4, &[carried[1]]));
            let columns = [(); 2].map(|()| it.op(4, &[carried[2]]));
            let [rows, columns] = [rows, columns].map(|loads| loads.map(|load| it.lanes(load)));
            for (lane, at) in (0..4).flat_map(|lane| (0..4).map(move |at| (lane, at))) {
                sums[at] = it.update(&[sums[at], rows[at / 2][lane], columns[at % 2][lane]]);
            }
        }
        let stepped = carried[..3].iter().map(|value| it.op(width(&it.0, *value), &[*value]));
        Vec::from_iter(stepped).into_iter().chain(sums).collect()
    });
    for sum in &last[3..] {
        for lanes in kernel.lanes(*sum).chunks(4) {
            let scaled = Vec::from_iter(lanes.iter().map(|lane| kernel.op(1, &[*lane])));
            let quad = kernel.tuple(&scaled);
            kernel.sink(&[output, quad]);
        }
    }
    kernel.0
}

/// Three rows of eight slide down an image. The loop is unrolled three times.
pub fn stencil() -> Body<Amdgpu> {
    let mut kernel = Kernel::default();
    let weights = [(); 3].map(|()| kernel.op(3, &[])).map(|row| kernel.lanes(row));
    let first = [1, 2, 2, 8, 8].map(|width| kernel.op(width, &[]));
    let last = kernel.repeat(&first, |it, carried| {
        let &[count, mut input, mut output, mut above, mut middle] = carried else {
            unreachable!()
        };
        for _ in 0..3 {
            let below = it.op(8, &[input]);
            let rows = [above, middle, below].map(|row| it.lanes(row));
            let sums = Vec::from_iter((0..6).map(|column| {
                let taps =
                    (1..9).map(|tap| [rows[tap / 3][column + tap % 3], weights[tap / 3][tap % 3]]);
                let first = it.op(1, &[rows[0][column], weights[0][0]]);
                taps.fold(first, |sum, [pixel, weight]| it.update(&[sum, pixel, weight]))
            }));
            for stored in [&sums[..4], &sums[4..]] {
                let tuple = it.tuple(stored);
                it.sink(&[output, tuple]);
            }
            [input, output] = [input, output].map(|pointer| it.op(2, &[pointer]));
            (above, middle) = (middle, below);
        }
        vec![it.op(1, &[count]), input, output, above, middle]
    });
    kernel.sink(&last[..1]);
    kernel.0
}

/// Fetches an instruction, and branches to one of eight handlers, which each change some of the state.
pub fn interpreter() -> Body<Amdgpu> {
    let mut kernel = Kernel::default();
    let mut dice = Dice(1);
    let table = kernel.op(4, &[]);
    let first = [1, 2, 16, 8, 4, 4, 3, 2, 1, 1].map(|width| kernel.op(width, &[]));
    let last = kernel.repeat(&first, |it, carried| {
        let fetched = it.op(4, &[carried[1]]);
        let fields = it.lanes(fetched);
        let (join, joined) = it.block_like(carried);
        for handler in it.branch::<8>(fields[0]) {
            it.0.start(handler);
            let mut state = carried.to_vec();
            for _ in 0..4 {
                let loaded = it.op(dice.pick(&[1, 2, 4, 8, 16]), &[table, dice.pick(&fields[1..])]);
                let worked = (0..4).fold(loaded, |last, _| {
                    it.op(dice.pick(&[1, 1, 2, 3]), &[last, dice.pick(&state)])
                });
                let at = dice.below(state.len());
                state[at] = it.op(width(&it.0, state[at]), &[state[at], worked, loaded]);
            }
            it.jump(join, &state);
        }
        it.0.start(join);
        joined
    });
    last.chunks(3).for_each(|uses| kernel.sink(uses));
    kernel.0
}

/// Each with its name.
pub fn written_out() -> [(&'static str, Body<Amdgpu>); 3] {
    [("matrix tile", matrix_tile()), ("stencil", stencil()), ("interpreter", interpreter())]
}

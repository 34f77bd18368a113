//! Functions of any size, in the shapes that make a careless pass quadratic.

use regdef_alloc::{Block, Body, Operand, Value};
use regdef_targets::riscv::{Class, RiscV};

pub type Shape = fn(usize) -> Body<RiscV>;

pub const ALL: [(&str, Shape); 5] = [
    ("arms that loop back with 20 parameters", looping_arms),
    ("tests that share one exit", shared_exit),
    ("an irreducible ladder", ladder),
    ("block parameters", parameters),
    ("values that live through as many blocks", long_lives),
];

fn new_values(body: &mut Body<RiscV>, count: usize) -> Vec<Value> {
    (0..count).map(|_| body.value(Class::GPR)).collect()
}

fn define(body: &mut Body<RiscV>, uses: &[Value]) -> Value {
    let value = body.value(Class::GPR);
    body.push(uses.iter().copied().map(Operand::read).chain([Operand::def(value)]));
    value
}

fn jump(body: &mut Body<RiscV>, to: Block, arguments: &[Value]) {
    body.push([]);
    body.edge(to, arguments.iter().copied());
}

fn fork(body: &mut Body<RiscV>, on: Value, count: usize) -> Vec<Block> {
    body.push([Operand::read(on)]);
    let arms = Vec::from_iter((0..count).map(|_| body.block([])));
    for &arm in &arms {
        body.edge(arm, []);
    }
    arms
}

fn looping_arms(size: usize) -> Body<RiscV> {
    let mut body = Body::new();
    let first = Vec::from_iter((0..20).map(|_| define(&mut body, &[])));
    let params = new_values(&mut body, 20);
    let header = body.block(params.clone());
    jump(&mut body, header, &first);
    body.start(header);
    for (nth, arm) in fork(&mut body, params[0], size).into_iter().enumerate() {
        body.start(arm);
        let mut next = params.clone();
        next[nth % 20] = define(&mut body, &[params[nth % 20], params[nth % 7]]);
        jump(&mut body, header, &next);
    }
    body
}

fn shared_exit(size: usize) -> Body<RiscV> {
    let mut body = Body::new();
    let result = body.value(Class::GPR);
    let exit = body.block([result]);
    let mut value = define(&mut body, &[]);
    for _ in 0..size {
        let arms = fork(&mut body, value, 2);
        body.start(arms[0]);
        jump(&mut body, exit, &[value]);
        body.start(arms[1]);
        value = define(&mut body, &[value]);
    }
    jump(&mut body, exit, &[value]);
    body.start(exit);
    body.push([Operand::read(result)]);
    body
}

/// Each rung leads to both of its neighbours, and the entry to both ends.
fn ladder(size: usize) -> Body<RiscV> {
    let mut body = Body::new();
    let params = new_values(&mut body, size);
    let rungs = Vec::from_iter(params.iter().map(|param| body.block([*param])));
    let branch = |body: &mut Body<RiscV>, uses: &[Value], to: [usize; 2]| {
        let value = define(body, uses);
        for (arm, to) in fork(body, value, 2).into_iter().zip(to) {
            body.start(arm);
            jump(body, rungs[to], &[value]);
        }
    };
    branch(&mut body, &[], [0, size - 1]);
    for at in 0..size {
        body.start(rungs[at]);
        branch(&mut body, &[params[at]], [at.saturating_sub(1), (at + 1).min(size - 1)]);
    }
    body
}

fn parameters(size: usize) -> Body<RiscV> {
    let mut body = Body::new();
    let params = new_values(&mut body, size);
    let join = body.block(params.clone());
    let condition = define(&mut body, &[]);
    for arm in fork(&mut body, condition, 2) {
        body.start(arm);
        let arguments = Vec::from_iter((0..size).map(|_| define(&mut body, &[])));
        jump(&mut body, join, &arguments);
    }
    body.start(join);
    for param in params {
        body.push([Operand::read(param)]);
    }
    body
}

fn long_lives(size: usize) -> Body<RiscV> {
    let mut body = Body::new();
    let values = Vec::from_iter((0..size).map(|_| define(&mut body, &[])));
    for _ in 0..size {
        let next = body.block([]);
        jump(&mut body, next, &[]);
        body.start(next);
    }
    for value in values {
        body.push([Operand::read(value)]);
    }
    body
}

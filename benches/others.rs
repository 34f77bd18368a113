//! Times what LLVM has no like query for. See `docs/performance.md`.

mod timing;

use regdef::operands::Syntax;
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, x86_64};
use std::fmt::Write;
use std::hint::black_box;
use timing::{CALLS, Random, Spread, settled};

fn measure<F: RegisterFile>() {
    let report = |name: &str, time: Spread| println!("{name:<42} {time:>20.0}");
    let mut random = Random::default();
    let regs: Vec<F::Reg> = (0..CALLS).map(|_| random.pick(F::Reg::all())).collect();
    println!("\n{:?}, ns a call", F::default());

    let texts: Vec<String> = regs.iter().map(ToString::to_string).collect();
    report("parse", settled(&texts, |text| text.parse::<F::Reg>().is_ok().into()));
    let names: Vec<String> = regs.iter().map(|reg| format!("{reg:?}")).collect();
    report("from_name", settled(&names, |name| F::Reg::from_name(name).is_some().into()));
    let mut text = String::new();
    let display = |reg: &F::Reg| {
        text.clear();
        write!(text, "{reg}").map_or(0, |()| text.len() as u64)
    };
    report("Display", settled(&regs, display));

    let mut marks = vec![false; F::Reg::count()];
    let mark = |reg: &F::Reg| {
        reg.aliases().for_each(|alias| marks[usize::from(alias.id())] = true);
        marks[0].into()
    };
    report("aliases, marking each in an array", settled(&regs, mark));
}

/// Times the operands of a class whose members are plainly spelled, beside `parse` and `Display`.
fn measure_operands<C: RegisterClass>(class: C, mode: <C::File as RegisterFile>::Mode) {
    let mut random = Random::default();
    let existing = Vec::from_iter(class.order_in(mode).iter().copied());
    let regs = Vec::from_iter((0..CALLS).map(|_| random.pick(&existing)));
    let texts = Vec::from_iter(regs.iter().map(ToString::to_string));
    let lines = Vec::from_iter(texts.iter().map(|text| format!("{text}, 0")));
    let (class, syntax) = black_box((class, Syntax::new(class, mode)));

    let parse = settled(&texts, |text| class.parse(text).is_ok().into());
    let cut_and_parse = settled(&lines, |line| {
        line.split_once(',').is_some_and(|(text, _)| class.parse(text).is_ok()).into()
    });
    let read = settled(&lines, |line| syntax.read(line).map_or(0, |it| it.rest.len() as u64));
    let mut text = String::new();
    let mut write = |arguments: std::fmt::Arguments<'_>| {
        text.clear();
        text.write_fmt(arguments).map_or(0, |()| text.len() as u64)
    };
    let display = settled(&regs, |reg| write(format_args!("{reg}")));
    let written = settled(&regs, |reg| write(format_args!("{}", syntax.display(*reg))));
    let name = format!("{:?} {class:?}", C::File::default());
    let show = |old: Spread, new: Spread| {
        format!("{old:>14.0}{new:>14.0}{:>7.2}", new.median / old.median)
    };
    println!("{name:<20}{cut_and_parse:>14.0}{}{}", show(parse, read), show(display, written));
}

fn main() {
    println!(
        "{:<20}    cut, parse         parse          read  ratio       Display       operand  ratio",
        "ns a call"
    );
    measure_operands(arm::Class::GPR, FileMode::DEFAULT);
    measure_operands(aarch64::Class::GPR64, FileMode::DEFAULT);
    measure_operands(aarch64::Class::FPR128, FileMode::DEFAULT);
    measure_operands(x86_64::Class::GR64, FileMode::DEFAULT);
    measure_operands(amdgpu::Class::VGPR_32, FileMode::DEFAULT);
    measure_operands(amdgpu::Class::VReg_128, FileMode::DEFAULT);

    measure::<amdgpu::Amdgpu>();
    measure::<arm::Arm>();
}

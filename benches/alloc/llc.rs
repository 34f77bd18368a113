//! Has `llc-22` allocate a kernel, in which each instruction is an empty `asm sideeffect`.

use crate::kernels::width;
use regdef_alloc::{Block, Body, Constraint, Function, Inst, Kind, Value};
use regdef_targets::amdgpu::Amdgpu;

pub struct Outcome {
    pub vgprs: usize,
    pub moves: usize,
}

pub fn allocate(kernel: &Body<Amdgpu>) -> Outcome {
    let arguments = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-O2"];
    let (assembly, errors) = crate::tool::run("llc-22", &arguments, &module(kernel));
    let vgprs = assembly.lines().find_map(|line| line.strip_prefix("; NumVgprs: ")?.parse().ok());
    Outcome { vgprs: vgprs.expect(&errors), moves: assembly.matches("v_mov_b32").count() }
}

fn ty(kernel: &Body<Amdgpu>, value: Value) -> String {
    match width(kernel, value) {
        1 => "i32".into(),
        lanes => format!("<{lanes} x i32>"),
    }
}

fn module(kernel: &Body<Amdgpu>) -> String {
    let blocks = || (0..kernel.block_count() as u32).map(Block);
    let mut lines = vec!["define amdgpu_kernel void @kernel() #0 {".to_string()];
    for block in blocks() {
        lines.push(format!("{block}:"));
        for (at, &param) in kernel.params(block).iter().enumerate() {
            let sources = blocks().filter(|from| kernel.successors(*from) == [block]);
            let sources = Vec::from_iter(
                sources.map(|from| format!("[%{}, %{from}]", kernel.arguments(from, 0)[at])),
            );
            lines.push(format!("%{param} = phi {} {}", ty(kernel, param), sources.join(", ")));
        }
        let insts = kernel.insts(block);
        lines.extend(insts.map(|inst| instruction(kernel, inst)));
        lines.push(match kernel.successors(block) {
            [] => "ret void".into(),
            [only] => format!("br label %{only}"),
            [first, rest @ ..] => {
                let cases = String::from_iter(rest.iter().enumerate().map(|(at, to)| format!(" i32 {at}, label %{to}")));
                format!("%{block}.on = call i32 asm sideeffect \"\", \"=s\"()\nswitch i32 %{block}.on, label %{first} [{cases} ]")
            }
        });
    }
    lines.join("\n") + "\n}\nattributes #0 = { \"amdgpu-flat-work-group-size\"=\"1,64\" }\n"
}

fn instruction(kernel: &Body<Amdgpu>, inst: Inst) -> String {
    let operands = kernel.operands(inst);
    let typed = |value| format!("{} %{value}", ty(kernel, value));
    let uses = Vec::from_iter(operands.iter().filter(|operand| !operand.is_def()));
    let def = operands.iter().find(|operand| operand.is_def());
    if let (Kind::Copy, Some(def)) = (kernel.kind(inst), def.map(|def| def.value)) {
        if let Some(lane) = uses[0].part.and_then(|idx| idx.offset()) {
            return format!("%{def} = extractelement {}, i32 {}", typed(uses[0].value), lane / 32);
        }
        let so_far = |len| match len {
            0 => "poison".into(),
            _ if len == uses.len() => format!("%{def}"),
            _ => format!("%{def}.{len}"),
        };
        let insert = |at: usize| {
            let lane = typed(uses[at].value);
            format!(
                "{} = insertelement {} {}, {lane}, i32 {at}\n",
                so_far(at + 1),
                ty(kernel, def),
                so_far(at)
            )
        };
        return (0..uses.len()).map(insert).collect();
    }
    let input =
        |at| if def.is_some_and(|it| it.constraint == Constraint::Tied(at)) { "0" } else { "v" };
    let constraints =
        Vec::from_iter(def.map(|_| "=v").into_iter().chain((0..uses.len()).map(input)));
    let arguments = Vec::from_iter(uses.iter().map(|operand| typed(operand.value)));
    let start = def
        .map_or("call void".into(), |it| format!("%{} = call {}", it.value, ty(kernel, it.value)));
    format!("{start} asm sideeffect \"\", \"{}\"({})", constraints.join(","), arguments.join(", "))
}

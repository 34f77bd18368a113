use crate::recorded::{for_each_line, reg, subtarget};
use regdef_targets::amdgpu::{Class, Function, Reg};

/// Reads registers and runs such as `s0..s3`.
fn registers(text: &str) -> impl Iterator<Item = Reg> {
    text.split_whitespace().flat_map(|run| {
        let (first, last) = run.split_once("..").unwrap_or((run, run));
        Reg::all()[reg(first).id().into()..=reg(last).id().into()].iter().copied()
    })
}

#[test]
fn budgets_descriptors_and_reserved_registers_are_llcs() {
    // There are many lines, so two threads take about half each.
    std::thread::scope(|scope| {
        scope.spawn(|| check_against_llc(0));
        check_against_llc(1);
    });
}

fn check_against_llc(half: usize) {
    for_each_line("reserved", |subtarget, line| {
        if line.len() % 2 != half {
            return;
        }
        let fields: Vec<_> = line.split(" | ").collect();
        let words: Vec<_> = fields[..2].iter().flat_map(|field| field.split(' ')).collect();
        let [kind, waves, uses, descriptor, exec_copy] = words[..] else { panic!("{line}") };
        let waves = waves.parse().unwrap();
        let mut function =
            if kind == "kernel" { Function::kernel(waves) } else { Function::callable(waves) };
        function.uses_flat_scratch = uses == "flat_scratch";
        function.uses_agprs = uses == "agprs";

        // LLVM holds back the budget's last lane mask, in case it has to save `exec` for a spill.
        let exec_copy = Reg::from_name(exec_copy).unwrap();
        let last_sgpr = exec_copy.channel(exec_copy.bits() / 32 - 1).unwrap();
        let sgprs = subtarget.budget(function).unwrap().sgprs;
        assert_eq!(
            Some(sgprs - 1),
            last_sgpr.encoding_in(subtarget.mode()),
            "{line} on {subtarget:?}"
        );

        let ours = subtarget.fixed_registers(function).unwrap().scratch_descriptor;
        let theirs = Reg::from_name(descriptor).filter(|reg| *reg != Reg::PRIVATE_RSRC_REG);
        if theirs.is_some_and(|theirs| theirs.overlaps(Reg::SGPR32)) {
            // LLVM puts the descriptor over the stack pointer.
            assert_eq!(ours, Some(reg("s[28:31]")), "{line} on {subtarget:?}");
            return;
        }
        assert_eq!(ours, theirs, "{line} on {subtarget:?}");

        let reserved = subtarget.reserved(function).unwrap();
        for (list, is_reserved) in [(fields[2], true), (fields[3], false)] {
            for reg in
                registers(list).filter(|reg| *reg != exec_copy && !exec_copy.has_sub_reg(*reg))
            {
                assert_eq!(reserved.contains(reg), is_reserved, "{reg}: {line} on {subtarget:?}");
            }
        }
    });
}

#[test]
fn the_reserved_set_is_closed_over_overlap() {
    let reserved = subtarget("gfx908").reserved(Function::callable(4)).unwrap();
    for &reg in Reg::all() {
        let has_reserved_part = reg.parts().any(|(_, part)| reserved.contains(part));
        assert!(reg.parts().len() == 0 || reserved.contains(reg) == has_reserved_part, "{reg:?}");
    }
    assert!(reserved.contains(reg("v[60:63]")) && !reserved.contains(reg("v[59:62]")));
}

#[test]
fn the_sgpr_bug_leaves_96_in_all() {
    let mut function = Function::kernel(1);
    function.uses_flat_scratch = true;
    let free = |name| {
        let reserved = subtarget(name).reserved(function).unwrap();
        Class::SGPR_32.members().iter().copied().rfind(|reg| !reserved.contains(*reg))
    };
    assert_eq!([free("tonga"), free("fiji")], [Some(Reg::SGPR89), Some(Reg::SGPR101)]);
}

#[test]
fn fixed_registers_are_apart_and_within_the_budget() {
    for_each_line("offsets", |subtarget, _| {
        for waves in 1..=subtarget.max_waves() {
            let mut function = Function::kernel(waves);
            function.has_frame_pointer = true;
            function.keeps_wave_offset = true;
            let fixed = subtarget.fixed_registers(function).unwrap();
            let scratch = [fixed.scratch_descriptor, fixed.scratch_wave_offset];
            assert_eq!(scratch.map(|reg| reg.is_none()), [subtarget.has_architected_scratch(); 2]);
            let mut taken = vec![fixed.stack_pointer, fixed.frame_pointer.unwrap()];
            for reg in scratch.into_iter().flatten() {
                let end = subtarget.hardware_index(reg).unwrap() + reg.bits() / 32;
                assert!(end <= subtarget.budget(function).unwrap().sgprs);
                assert!(taken.iter().all(|other| !other.overlaps(reg)), "{fixed:?}");
                taken.push(reg);
            }
        }
    });
    let mut function = Function::kernel(1);
    function.keeps_wave_offset = true;
    let offset = |name| subtarget(name).fixed_registers(function).unwrap().scratch_wave_offset;
    assert_eq!([offset("gfx900"), offset("tonga")], [Some(Reg::SGPR101), Some(Reg::SGPR93)]);
    assert!(subtarget("gfx900").reserved(function).unwrap().contains(Reg::SGPR101));
}

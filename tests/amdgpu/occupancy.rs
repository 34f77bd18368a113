use crate::recorded::{for_each_line, reg, subtarget};
use regdef_targets::amdgpu::{Function, Reg, Usage};

#[test]
fn occupancy_is_llcs() {
    for_each_line("occupancy", |subtarget, line| {
        let (waves, lists) = line.split_once(' ').unwrap();
        let theirs = Some(waves.parse().unwrap()).filter(|waves| *waves != 0);
        for list in lists.split(' ') {
            let usage = list.split('+').map(reg).collect();
            assert_eq!(subtarget.occupancy(usage), theirs, "{list} on {subtarget:?}");
        }
    });
}

#[test]
fn a_full_budget_reaches_its_occupancy() {
    for_each_line("offsets", |subtarget, _| {
        for waves in 1..=subtarget.max_waves() {
            for (flat_scratch, agprs) in [(false, false), (true, false), (true, true)] {
                let mut function = Function::kernel(waves);
                function.uses_flat_scratch = flat_scratch;
                function.uses_agprs = agprs;
                let budget = subtarget.budget(function).unwrap();
                let mut usage = Usage::new(budget.sgprs, budget.vgprs, budget.agprs);
                usage.vcc = true;
                usage.flat_scratch =
                    flat_scratch && subtarget.hardware_index(Reg::FLAT_SCR).is_some();
                assert!(subtarget.occupancy(usage) >= Some(waves), "{function:?} on {subtarget:?}");
            }
        }
        for waves in [0, subtarget.max_waves() + 1, u32::MAX] {
            assert_eq!(subtarget.budget(Function::kernel(waves)), None);
        }
    });
}

#[test]
fn too_many_registers_have_no_occupancy() {
    let max = u32::MAX;
    for (sgprs, vgprs, agprs) in [(103, 0, 0), (0, 257, 0), (0, 0, 257), (max, max, max)] {
        assert_eq!(subtarget("gfx90a").occupancy(Usage::new(sgprs, vgprs, agprs)), None);
    }
    assert_eq!(subtarget("gfx900").occupancy(Usage::new(0, 0, 1)), None);
    assert_eq!(subtarget("gfx900").occupancy(Usage::default()), Some(10));
}

#[test]
fn usage_counts_to_the_last_channel() {
    let usage = |texts: &str| texts.split(' ').map(reg).collect::<Usage>();
    assert_eq!(usage("s[8:11] s2 v9.h v[0:3] a[3:6] m0 exec ttmp9 scc"), Usage::new(12, 10, 7));
    assert!(usage("vcc_hi").vcc && !usage("vcc_hi").flat_scratch);
}

use crate::recorded::{for_each_line, subtarget};
use regdef_targets::amdgpu::{Input, Reg};

fn input(llvm_name: &str) -> Input {
    match llvm_name {
        "privateSegmentBuffer" => Input::PrivateSegmentBuffer,
        "dispatchPtr" => Input::DispatchPtr,
        "queuePtr" => Input::QueuePtr,
        "kernargSegmentPtr" => Input::KernargSegmentPtr,
        "dispatchID" => Input::DispatchId,
        "flatScratchInit" => Input::FlatScratchInit,
        "workGroupIDX" => Input::WorkGroupIdX,
        "workGroupIDY" => Input::WorkGroupIdY,
        "workGroupIDZ" => Input::WorkGroupIdZ,
        "privateSegmentWaveByteOffset" => Input::PrivateSegmentWaveByteOffset,
        "workItemIDX" => Input::WorkItemIdX,
        "workItemIDY" => Input::WorkItemIdY,
        "workItemIDZ" => Input::WorkItemIdZ,
        _ => panic!("unknown input {llvm_name}"),
    }
}

#[test]
fn inputs_are_where_llc_expects_them() {
    for_each_line("inputs", |subtarget, line| {
        let entries = line.split(' ').map(|entry| entry.split_once('=').unwrap());
        let enabled: Vec<_> = entries.clone().rev().map(|(name, _)| input(name)).collect();
        let preloads = subtarget.preload(&enabled).unwrap();
        for (name, theirs) in entries {
            let place = preloads.get(input(name)).unwrap();
            let mask = place.mask.map_or(String::new(), |mask| format!("&{mask}"));
            assert_eq!(format!("{:?}{mask}", place.reg), theirs, "{line} on {subtarget:?}");
        }
    });
}

#[test]
fn counts_include_padding() {
    let enabled = [Input::KernargSegmentPtr, Input::WorkGroupIdX, Input::KernargSegmentPtr];
    for (name, counts) in [("gfx1030", (2, 3)), ("gfx1100", (15, 16)), ("gfx1200", (2, 2))] {
        let preloads = subtarget(name).preload(&enabled).unwrap();
        assert_eq!((preloads.user_sgprs(), preloads.sgprs()), counts, "{name}");
        assert_eq!(preloads.get(Input::KernargSegmentPtr).unwrap().reg, Reg::SGPR0_SGPR1);
        assert_eq!(preloads.get(Input::DispatchPtr), None);
    }
}

#[test]
fn inputs_that_a_chip_lacks_are_refused() {
    for (name, input) in [
        ("tahiti", Input::FlatScratchInit),
        ("gfx942", Input::PrivateSegmentBuffer),
        ("gfx1100", Input::PrivateSegmentWaveByteOffset),
    ] {
        assert_eq!(subtarget(name).preload(&[Input::QueuePtr, input]).unwrap_err().input, input);
    }
}

//! AMDGPU's target ids, against Clang and `llc`.

use crate::tool;
use regdef_targets::amdgpu::Subtarget;

fn clang_takes(id: &str) -> bool {
    let command = format!("-### --target=amdgcn-amd-amdhsa -nogpulib -mcpu={id} -c -x c -");
    !tool::run("clang-22", &command.split(' ').collect::<Vec<_>>(), "").1.contains("error:")
}

/// The id that `llc` writes when it is asked for both features. It drops those that the chip lacks.
fn written_by_llc(processor: &str) -> String {
    let cpu = format!("-mcpu={processor}");
    let arguments = ["-mtriple=amdgcn-amd-amdhsa", &cpu, "-mattr=+sramecc,+xnack"];
    let kernel = "define amdgpu_kernel void @kernel() { ret void }
                  !llvm.module.flags = !{!0}
                  !0 = !{i32 1, !\"amdhsa_code_object_version\", i32 600}";
    let (out, errors) = tool::run("llc-22", &arguments, kernel);
    let (_, id) = out.split_once("\"amdgcn-amd-amdhsa--").expect(&errors);
    id.split('"').next().unwrap().into()
}

#[test]
fn a_processor_takes_the_features_that_llc_writes_for_it() {
    let (_, help) = tool::run("llc-22", &["-mtriple=amdgcn", "-mcpu=help"], "");
    let processors = help.lines().filter(|line| line.ends_with(" processor."));
    let processors: Vec<_> = processors.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(processors.len(), 73);
    for processor in processors.into_iter().filter(|name| !name.starts_with("generic")) {
        let written = written_by_llc(processor);
        assert!(written.parse::<Subtarget>().is_ok(), "{written}");
        for feature in [":sramecc", ":xnack"] {
            let id = format!("{processor}{feature}-");
            let is_taken = id.parse::<Subtarget>().is_ok();
            assert_eq!(is_taken, written.contains(feature), "{id}");
            // Clang 22 refuses the features that `llc` writes for these.
            assert_eq!(is_taken && !processor.starts_with("gfx125"), clang_takes(&id), "{id}");
        }
    }
}

#[test]
fn an_id_has_the_shape_that_clang_takes() {
    for id in [
        "generic",
        "generic-hsa",
        "gfx90a:sramecc+:xnack-",
        "gfx90a:xnack-:sramecc+",
        "gfx90a:xnack-:xnack-",
        "gfx90a:xnack+:xnack-",
        "gfx90a:xnack",
        "gfx90a::xnack+",
        "gfx90a:XNACK+",
        "gfx90a:cumode+",
        "gfx90a+xnack",
    ] {
        assert_eq!(id.parse::<Subtarget>().is_ok(), clang_takes(id), "{id}");
    }
}

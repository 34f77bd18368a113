//! What `llc` answers, for kernels of the HSA runtime.

use crate::Subtarget;
use std::ops::Range;

const TRIPLE: &str = "-mtriple=amdgcn-amd-amdhsa";
/// Inline assembly cannot name more, even where there are more.
const VGPRS: u32 = 256;

/// A function of the convention `kind` that runs `body`. Its work-group is one wave, so that only
/// registers limit its occupancy.
fn function(kind: &str, attributes: &str, body: &str) -> String {
    let convention = if kind == "kernel" { "amdgpu_kernel" } else { "" };
    let group = r#""amdgpu-flat-work-group-size"="1,32""#;
    format!("define {convention} void @NAME {group} {attributes} {{\n{body}\nret void\n}}\n")
}

fn clobber(registers: &[String]) -> String {
    let list: Vec<_> = registers.iter().map(|reg| format!("~{{{reg}}}")).collect();
    format!(r#"call void asm sideeffect "; clobber", "{}"()"#, list.join(","))
}

fn compile(subtarget: &Subtarget, functions: &[String], stop: Option<&str>) -> (String, String) {
    let name = |(at, text): (usize, &String)| text.replace("@NAME", &format!("@f{at}()"));
    let module: String = functions.iter().enumerate().map(name).collect();
    let arguments: Vec<_> = [TRIPLE, "-O1"].into_iter().chain(stop).collect();
    subtarget.run("llc-22", &arguments, &module)
}

/// The machine function information of each function, after instruction selection.
fn selected(subtarget: &Subtarget, functions: &[String]) -> Vec<String> {
    let (out, errors) = compile(subtarget, functions, Some("-stop-after=finalize-isel"));
    let all: Vec<String> = out.split("machineFunctionInfo:").skip(1).map(Into::into).collect();
    assert_eq!(all.len(), functions.len(), "{errors}");
    all
}

fn numbered(prefix: &str, numbers: Range<u32>) -> Vec<String> {
    numbers.map(|number| format!("{prefix}{number}")).collect()
}

fn has_agprs(subtarget: &Subtarget) -> bool {
    let (_, errors) = subtarget.run("llvm-mc-22", &["-triple=amdgcn"], "v_accvgpr_read_b32 v0, a0");
    !errors.contains("error")
}

/// The occupancy of a kernel that uses each list of registers, or 0 if those are too many.
fn occupancies(subtarget: &Subtarget, lists: &[Vec<String>]) -> Vec<u32> {
    let kernel = |list: &Vec<String>| {
        let sets_up_flat = list.iter().any(|reg| reg == "flat_scratch");
        let attributes = if sets_up_flat { "" } else { r#""amdgpu-no-flat-scratch-init""# };
        function("kernel", attributes, &clobber(list))
    };
    let kernels: Vec<_> = lists.iter().map(kernel).collect();
    let (out, errors) = compile(subtarget, &kernels, None);
    let reported = out.lines().filter_map(|line| line.strip_prefix("; Occupancy: "));
    let is_refused = |at| {
        let place = format!("in function 'f{at}'");
        errors.lines().any(|line| line.starts_with("error") && line.ends_with(&place))
    };
    let answer =
        |(at, waves): (usize, &str)| if is_refused(at) { 0 } else { waves.parse().unwrap() };
    let all: Vec<_> = reported.enumerate().map(answer).collect();
    assert_eq!(all.len(), lists.len(), "{errors}");
    all
}

/// The output for a kernel of these machine instructions, which can name any register.
fn print_machine_code(subtarget: &Subtarget, instructions: &[String]) -> String {
    let kernel = function("kernel", "", "").replace("@NAME", "@f()").replace('\n', " ");
    let head = "name: f\nmachineFunctionInfo: { isEntryFunction: true }";
    let body = instructions.join("\n    ");
    let source =
        format!("--- |\n  {kernel}\n...\n---\n{head}\nbody: |\n  bb.0:\n    {body}\n...\n");
    let arguments =
        [TRIPLE, "-x=mir", "-start-after=livedebugvalues", "-force-dwarf-frame-section"];
    let (out, errors) = subtarget.run("llc-22", &arguments, &source);
    assert!(errors.is_empty(), "{errors}");
    out
}

/// The occupancy of a kernel that uses a VGPR beyond the reach of inline assembly.
fn high_occupancy(subtarget: &Subtarget, vgpr: u32) -> u32 {
    let out = print_machine_code(subtarget, &[format!("S_NOP 0, implicit-def $vgpr{vgpr}")]);
    out.lines().find_map(|line| line.strip_prefix("; Occupancy: ")?.parse().ok()).unwrap()
}

/// A line is an occupancy, and lists of registers: a kernel that uses one list has that occupancy.
pub fn occupancy(subtarget: &Subtarget) -> Vec<String> {
    // Registers are handed out in blocks of at least four, so these lie on both sides of each step.
    let edges = (0..VGPRS).filter(|n| n % 4 == 0 || n % 4 == 3);
    let mut lists: Vec<_> = edges.map(|n| format!("v{n}")).collect();
    if !subtarget.processor.starts_with("gfx1") {
        for n in 40..90 {
            lists.push(format!("s{n}"));
        }
        for n in (41..102).step_by(2) {
            lists.extend([format!("s{n}+vcc"), format!("s{n}+flat_scratch")]);
        }
    }
    lists.push("s89".into());
    if has_agprs(subtarget) {
        for vgpr in [0, 28, 63, 64, 129, 255] {
            lists.extend([0, 31, 32, 63, 123, 124, 255].map(|agpr| format!("v{vgpr}+a{agpr}")));
        }
    }
    let split = |list: &String| list.split('+').map(Into::into).collect();
    let mut found = occupancies(subtarget, &lists.iter().map(split).collect::<Vec<_>>());
    if subtarget.processor.starts_with("gfx125") {
        for number in [256, 335, 336, 511, 512, 1023] {
            lists.push(format!("v{number}"));
            found.push(high_occupancy(subtarget, number));
        }
    }
    let line = |waves| {
        let with = lists.iter().zip(&found).filter(|(_, found)| **found == waves);
        let with: Vec<_> = with.map(|(list, _)| list.as_str()).collect();
        (!with.is_empty()).then(|| format!("{waves} {}", with.join(" ")))
    };
    (0..=*found.iter().max().unwrap()).rev().filter_map(line).collect()
}

/// Writes `s0 s1 s2` as `s0..s2`.
fn runs(registers: &[&String]) -> String {
    let follows = |before: &&String, reg: &&String| {
        let (prefix, number) = before.split_at(before.trim_end_matches(char::is_numeric).len());
        number.parse().is_ok_and(|number: u32| **reg == format!("{prefix}{}", number + 1))
    };
    let show = |run: &[&String]| match run {
        [first, .., last] => format!("{first}..{last}"),
        _ => run[0].clone(),
    };
    registers.chunk_by(follows).map(show).collect::<Vec<_>>().join(" ")
}

/// A line is `kind waves uses | descriptor exec_copy | reserved registers | free registers`.
///
/// `llc` tells which registers are reserved by warning of an attempt to clobber them.
pub fn reserved(subtarget: &Subtarget) -> Vec<String> {
    let specials =
        "vcc_lo vcc_hi exec_lo exec_hi m0 flat_scratch_lo xnack_mask_hi tba_lo tma_hi ttmp0";
    let everything = [
        numbered("s", 0..106),
        numbered("v", 0..VGPRS),
        numbered("a", 0..256),
        specials.split(' ').map(Into::into).collect(),
    ]
    .concat();
    // A callee would reserve more, to save the others in.
    let unsaved = [numbered("s", 0..30), numbered("s", 32..34), vec!["m0".into()]].concat();
    let no_flat = r#""amdgpu-no-flat-scratch-init""#;
    let no_agprs = r#""amdgpu-agpr-alloc"="0""#;
    let mut uses = vec![("-", format!("{no_flat} {no_agprs}")), ("flat_scratch", no_agprs.into())];
    uses.extend(has_agprs(subtarget).then(|| ("agprs", no_flat.into())));

    let mut cases = vec![("callable", 1, &uses[0], &unsaved)];
    for waves in 1..=occupancies(subtarget, &[vec!["v0".into()]])[0] {
        cases.extend(uses.iter().map(|used| ("kernel", waves, used, &everything)));
    }
    let functions = |has_body: bool| {
        let written = cases.iter().map(|(kind, waves, (_, attributes), probed)| {
            let attributes = format!(r#""amdgpu-waves-per-eu"="{waves}" {attributes}"#);
            function(kind, &attributes, &if has_body { clobber(probed) } else { String::new() })
        });
        written.collect::<Vec<_>>()
    };
    let (_, errors) = compile(subtarget, &functions(true), None);
    let warnings = errors.lines().filter_map(|line| line.split_once("reserved registers: "));
    let warnings: Vec<Vec<_>> = warnings.map(|(_, list)| list.split(", ").collect()).collect();
    assert_eq!(warnings.len(), cases.len(), "{errors}");

    let answers = warnings.iter().zip(selected(subtarget, &functions(false)));
    let mut lines = Vec::new();
    for ((kind, waves, (used, _), probed), (warned, info)) in cases.iter().zip(answers) {
        let [descriptor, exec_copy] = ["scratchRSrcReg:", "sgprForEXECCopy:"]
            .map(|key| info.split(key).nth(1).and_then(register).unwrap());
        let (reserved, free): (Vec<_>, Vec<_>) =
            probed.iter().partition(|reg| warned.contains(&reg.as_str()));
        lines.push(format!(
            "{kind} {waves} {used} | {descriptor} {exec_copy} | {} | {}",
            runs(&reserved),
            runs(&free)
        ));
    }
    lines
}

/// The name of the first register in some machine IR.
fn register(text: &str) -> Option<String> {
    Some(text.split_once('$')?.1.split('\'').next()?.to_uppercase())
}

/// A line has the inputs of one kernel, as `name=register` or `name=register&mask`.
pub fn inputs(subtarget: &Subtarget) -> Vec<String> {
    let optional = "dispatch-ptr queue-ptr implicitarg-ptr dispatch-id flat-scratch-init \
                    workgroup-id-y workgroup-id-z workitem-id-y workitem-id-z";
    let kernel = |left_out: u32| {
        let names =
            optional.split_whitespace().enumerate().filter(|(bit, _)| left_out >> bit & 1 != 0);
        // Work-group ids are also kept alive by the cluster ids that they derive from.
        let attributes = names.map(|(_, name)| {
            format!(r#""amdgpu-no-{name}" "amdgpu-no-{}" "#, name.replace("workgroup", "cluster"))
        });
        function("kernel", &attributes.collect::<String>(), "")
    };
    let kernels = [0, 0x1ff, 0x155, 0x0aa, 0x133, 0x0cc, 0x10f, 0x0f0].map(kernel);
    let line = |info: &String| {
        let listed = info.lines().skip_while(|line| !line.contains("argumentInfo:")).skip(1);
        let entry = |line: &str| {
            let (name, place) = line.trim().split_once(':').unwrap();
            let mask =
                place.split_once("mask: ").map(|(_, mask)| mask.trim_end_matches([' ', '}']));
            let mask = mask.map_or(String::new(), |mask| format!("&{mask}"));
            format!("{name}={}{mask}", register(place).unwrap())
        };
        listed.take_while(|line| line.starts_with("    ")).map(entry).collect::<Vec<_>>().join(" ")
    };
    let mut lines: Vec<_> = selected(subtarget, &kernels).iter().map(line).collect();

    // Where the work-group ids are in TTMPs, only the code that reads them shows it.
    if !lines[0].contains("workGroupIDX") {
        let read = |axis| {
            let body = format!(
                "%id = call i32 @llvm.amdgcn.workgroup.id.{axis}()\n\
                 call void asm sideeffect \"; use $0\", \"s\"(i32 %id)"
            );
            let no_clusters = r#""amdgpu-cluster-dims"="0,0,0""#;
            let (out, _) = compile(subtarget, &[function("kernel", no_clusters, &body)], None);
            let line = out.lines().find(|line| line.contains("ttmp")).unwrap();
            let reg = line.split([' ', ',']).find(|word| word.starts_with("ttmp")).unwrap();
            let mask = match line.split_whitespace().collect::<Vec<_>>()[..] {
                ["s_and_b32", .., "0xffff"] => format!("&{}", 0xffff),
                ["s_lshr_b32", .., "16"] => format!("&{}", 0xffff_0000_u32),
                _ => String::new(),
            };
            format!("workGroupID{}={}{mask}", char::to_ascii_uppercase(&axis), reg.to_uppercase())
        };
        lines.push(['x', 'y', 'z'].map(read).join(" "));
    }
    lines
}

/// Lines of a register's name and its DWARF number. `llvm-mc` knows only those of waves of 64.
pub fn dwarf(subtarget: &Subtarget) -> Vec<String> {
    let mut names = vec!["SGPR0", "SGPR63", "SGPR64", "SGPR105", "EXEC", "EXEC_LO"];
    names.extend(["VGPR0", "VGPR1", "VGPR255", "VGPR511", "AGPR0", "AGPR255"]);
    if subtarget.processor.starts_with("gfx125") {
        names.extend(["VGPR512", "VGPR1023"]);
    }
    let directive = |name: &&str| format!("CFI_INSTRUCTION undefined ${}", name.to_lowercase());
    let directives = names.iter().map(directive).chain(["S_ENDPGM 0".into()]);
    let out = print_machine_code(subtarget, &directives.collect::<Vec<_>>());
    let numbers = out.lines().filter_map(|line| line.trim().strip_prefix(".cfi_undefined "));
    assert_eq!(numbers.clone().count(), names.len(), "{out}");
    names.iter().zip(numbers).map(|(name, number)| format!("{name} {number}")).collect()
}

/// The size of a kernel's frame that holds an array of `bytes`, and `llc`'s complaints about it.
fn frame(subtarget: &Subtarget, bytes: u32) -> (u32, String) {
    let body = format!(
        "%array = alloca [{bytes} x i8], align 4, addrspace(5)\n\
         call void asm sideeffect \"; use $0\", \"v\"(ptr addrspace(5) %array)"
    );
    let (out, errors) = compile(subtarget, &[function("kernel", "", &body)], None);
    let size = out.lines().find_map(|line| line.strip_prefix("; ScratchSize: ")?.parse().ok());
    (size.unwrap_or_else(|| panic!("{errors}")), errors)
}

/// One line: the bytes of a lane's largest frame. `llc` takes that, and refuses a word more.
pub fn frames(subtarget: &Subtarget) -> Vec<String> {
    let too_many = 1 << 24;
    let (size, errors) = frame(subtarget, too_many);
    let (_, rest) = errors.split_once("exceeds limit (").unwrap_or_else(|| panic!("{errors}"));
    let limit: u32 = rest.split(')').next().unwrap().parse().unwrap();
    let overhead = size - too_many;
    assert_eq!(frame(subtarget, limit - overhead), (limit, String::new()));
    assert!(frame(subtarget, limit - overhead + 4).1.contains("exceeds limit"));
    vec![limit.to_string()]
}

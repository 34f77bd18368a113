//! AMDGPU. No one processor has every register, or an instruction for every width.

use crate::probe::Machine;
use crate::suite::{Outcome, Suite};
use regdef_targets::amdgpu::{Amdgpu, Class, Kind, Mode, Reg, Subtarget};

pub fn processor(name: &str, features: &str) -> Machine<Mode> {
    let mode = name.parse::<Subtarget>().unwrap().mode();
    Machine::new(&format!("-triple=amdgcn -mcpu={name} -mattr={features}"), None, mode)
}

pub fn all() -> Outcome {
    let mut suite = Suite::new();
    scalars(&mut suite);
    vectors(&mut suite);
    accumulators(&mut suite);
    leave_out(&mut suite);
    suite.run()
}

fn scalars(suite: &mut Suite<Amdgpu>) {
    for (name, features) in [("carrizo", "+xnack"), ("gfx1030", ""), ("gfx1250", "")] {
        suite.on(processor(name, features));
        suite.probe("SReg_32 -SGPR_NULL_HI", "s_mov_b32 s0, @");
        suite.probe("SReg_64_Encodable", "s_mov_b64 s[0:1], @");
        for count in [4, 8, 16] {
            if name != "carrizo" || count < 16 {
                let load = format!("s_load_dwordx{count} @, s[0:1], 0x0");
                suite.probe(&format!("SReg_{}", 32 * count), &load);
            }
        }
    }
    suite.probe("SGPR_96", "s_load_b96 @, s[0:1], 0x0");
}

fn vectors(suite: &mut Suite<Amdgpu>) {
    suite.on(processor("gfx1030", ""));
    loads(suite, "VGPR_32", "VReg");
    suite.probe("VReg_160", "image_load @, v0, s[0:7] dmask:0xf dim:1D tfe");
    // Each option of a sample adds words to its address.
    for (count, options, dimensions) in [
        (6, "d", 2),
        (7, "c_d", 2),
        (8, "c_d_o", 2),
        (9, "d", 3),
        (10, "c_d", 3),
        (11, "c_d_o", 3),
        (12, "c_d_cl_o", 3),
    ] {
        let sample =
            format!("image_sample_{options} v0, @, s[0:7], s[0:3] dmask:1 dim:{dimensions}D");
        suite.probe(&format!("VReg_{}", 32 * count), &sample);
    }

    suite.on(processor("gfx1100", "+real-true16"));
    for is_high in [false, true] {
        let halves = suite.probe("VGPR_16", "v_add_f16_e64 @, v0.l, v0.l");
        halves.only_if(|reg| reg.is_high_half() == is_high);
    }
}

fn loads(suite: &mut Suite<Amdgpu>, singles: &str, tuples: &str) {
    suite.probe(singles, "global_load_dword @, v[0:1], off");
    for count in 2..=4 {
        let load = format!("global_load_dwordx{count} @, v[0:1], off");
        let suffix = if tuples == "AReg" { "_Align2" } else { "" };
        suite.probe(&format!("{tuples}_{}{suffix}", 32 * count), &load);
    }
}

fn accumulators(suite: &mut Suite<Amdgpu>) {
    // Only gfx908 takes tuples of them that start at an odd register.
    suite.on(processor("gfx908", ""));
    suite.probe("AReg_64", "v_mfma_f32_4x4x4f16 a[0:3], @, v[0:1], a[0:3]");
    suite.probe("AReg_128", "v_mfma_f32_4x4x1f32 a[0:3], v0, v0, @");
    suite.probe("AReg_512", "v_mfma_f32_16x16x1f32 @, v0, v0, @");
    suite.probe("AReg_1024", "v_mfma_f32_32x32x1f32 @, v0, v0, @");

    suite.on(processor("gfx950", ""));
    loads(suite, "AGPR_32", "AReg");
    suite.probe("AReg_192_Align2", "v_mfma_f32_16x16x128_f8f6f4 v[0:3], @, v[0:7], 0 cbsz:2");
    suite.probe("AReg_256_Align2", "v_mfma_f32_16x16x128_f8f6f4 v[0:3], @, v[0:7], 0");
    suite.probe("VReg_512_Align2", "v_mfma_f32_16x16x1_4b_f32 @, v0, v0, 0");
    suite.probe("VReg_1024_Align2", "v_mfma_f32_32x32x1_2b_f32 @, v0, v0, 0");
}

fn leave_out(suite: &mut Suite<Amdgpu>) {
    let is_high = |reg: Reg| Class::VGPR_32.members()[256..].iter().any(|it| it.overlaps(reg));
    suite
        .leave_out("*", "assembly cannot name `v256` and above")
        .only_if(|reg| reg.is(Kind::Vgpr) && is_high(reg));
    suite.leave_out("SReg_LO16 AGPR_LO16", "only a VGPR's halves can be named");
    suite.leave_out("SCC SGPR_NULL_HI", "no instruction names it");
    suite.leave_out("Pseudo_SReg_32 Pseudo_SReg_128", "it stands in until a frame is laid out");
    suite.leave_out(
        "SReg_96 SReg_160 SReg_192 SReg_224 SReg_288 SReg_320 SReg_352 SReg_384 SReg_1024 \
         AReg_160 AReg_224 AReg_288 AReg_320 AReg_352 AReg_384",
        "no instruction was found for its kind and width",
    );
    let odd = suite.leave_out(
        "VReg_512 VReg_1024 AReg_96 AReg_192 AReg_256",
        "the instructions that were found for its kind and width take only even tuples",
    );
    odd.only_if(|reg| !reg.is_even_aligned());
}

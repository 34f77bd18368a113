use crate::recorded::{for_each_line, reg, subtarget};
use regdef_targets::amdgpu::{Class, Reg, Subtarget, SubtargetError, Wave};
use std::collections::BTreeSet;

/// The register of `bits` bits that `text` spells. `null` and the apertures have several widths.
fn operand(text: &str, bits: u32) -> Option<Reg> {
    let parsed = text.parse().ok().filter(|reg: &Reg| reg.bits() == bits);
    parsed.or_else(|| Class::SReg_64_Encodable.parse(text).ok().filter(|_| bits == 64))
}

#[test]
fn spellings_and_encodings_are_llvm_mcs() {
    let mut differing = BTreeSet::new();
    for_each_line("operands", |subtarget, line| {
        let mut words = line.split(' ');
        let field = words.next().unwrap();
        let bits = words.next().unwrap().parse().unwrap();
        for entry in words {
            let (spellings, code) = entry.split_once('=').unwrap();
            let (typed, printed) = spellings.split_once('>').unwrap_or((spellings, spellings));
            let ours = operand(typed, bits).and_then(|reg| {
                let code = match field {
                    "source" => subtarget.source_operand(reg)?.field,
                    _ => subtarget.hardware_index(reg)?,
                };
                Some((reg.to_string(), code))
            });
            let theirs = code.parse().ok().map(|code| (printed.to_string(), code));
            if ours != theirs {
                differing.insert((typed.to_string(), theirs));
            }
        }
    });
    // LLVM has these registers, but its assembler cannot read them.
    let triples = ["ttmp[0:2]", "ttmp[4:6]", "ttmp[8:10]", "ttmp[12:14]"];
    assert_eq!(differing, triples.map(|text| (text.into(), None)).into());
}

#[test]
fn dwarf_numbers_are_llcs_where_the_wave_size_has_them() {
    let mut differing = BTreeSet::new();
    for_each_line("dwarf", |subtarget, line| {
        let (name, number) = line.split_once(' ').unwrap();
        let ours = Reg::from_name(name).unwrap().dwarf_in(subtarget.mode());
        if ours != Some(number.parse().unwrap()) {
            differing.insert(format!("{name} in {:?}: {ours:?}", subtarget.wave()));
        }
    });
    // `llc` gives these a number of waves of 32, and one that is reserved.
    assert_eq!(Vec::from_iter(differing), ["EXEC_LO in W64: None", "VGPR511 in W64: None"]);
}

#[test]
fn a_source_operand_says_what_its_field_cannot() {
    let source = |processor, text| {
        let found = subtarget(processor).source_operand(reg(text))?;
        Some((found.field, found.is_agpr, found.is_high_half, found.vgpr_msb))
    };
    assert_eq!(source("gfx90a", "a[6:7]"), Some((262, true, false, 0)));
    assert_eq!(source("gfx1100", "v6.h"), Some((262, false, true, 0)));
    assert_eq!(source("gfx1250", "v[518:519]"), Some((262, false, false, 2)));
    assert_eq!(source("gfx1200", "v518"), None);
    assert_eq!(source("gfx1200", "v[255:256]"), None);
    assert_eq!(source("gfx900", "a0"), None);
}

#[test]
fn impossible_subtargets_are_refused() {
    for name in ["", "gfx", "GFX900", "gfx600 tahiti", "cypress"] {
        assert_eq!(name.parse::<Subtarget>(), Err(SubtargetError::UnknownProcessor));
    }
    for (name, wave) in [("gfx90a", Wave::W32), ("gfx1250", Wave::W64)] {
        assert_eq!(subtarget(name).with_wave(wave), Err(SubtargetError::UnsupportedWave(wave)));
    }
}

#[test]
fn lane_masks_are_as_wide_as_the_wave() {
    for &wave in Wave::all() {
        let mask = wave.lane_mask_class();
        let condition = wave.condition_class();
        assert_eq!([mask.bits(), wave.vcc().bits(), wave.exec().bits()], [wave.lanes(); 3]);
        assert!(mask.has_sub_class(condition) && mask.contains(wave.exec()));
        assert!(condition.contains(wave.vcc()) && !condition.contains(wave.exec()));
        assert_eq!(wave.vcc().channel(0), Some(Reg::VCC_LO));
        assert_eq!(wave.exec().channel(0), Some(Reg::EXEC_LO));
    }
}

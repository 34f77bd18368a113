use crate::recorded::{for_each_line, reg, subtarget};
use regdef::existence::exists_in;
use regdef_targets::amdgpu::{Class, Generation, Mode, Reg, Subtarget, SubtargetError, Wave};
use std::collections::{BTreeMap, BTreeSet};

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
fn a_generation_has_the_registers_that_llvm_mc_accepts_for_one_of_its_processors() {
    let mut accepting: BTreeMap<Reg, BTreeSet<Generation>> = BTreeMap::new();
    for_each_line("operands", |subtarget, line| {
        // Each generation was tried with the instructions of these lines.
        let Some(entries) = line.strip_prefix("source 32 ") else { return };
        for entry in entries.split(' ') {
            let Some(reg) = operand(entry.split(['>', '=']).next().unwrap(), 32) else { continue };
            let generation = (!entry.ends_with('-')).then(|| subtarget.generation());
            accepting.entry(reg).or_default().extend(generation);
        }
    });
    for tried in [Reg::SGPR105, Reg::TTMP15, Reg::AGPR255, Reg::XNACK_MASK_HI, Reg::SGPR_NULL] {
        assert!(accepting.contains_key(&tried), "{tried:?}");
    }
    for (reg, theirs) in accepting {
        let has = |it: &Generation| exists_in(reg, Mode::DEFAULT.with_generation(*it));
        let ours: BTreeSet<_> = Generation::all().iter().copied().filter(has).collect();
        assert_eq!(ours, theirs, "{reg:?}");
    }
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
    // `llc` gives both masks the number of the one of 32 lanes, and the last one that is reserved.
    assert_eq!(
        Vec::from_iter(differing),
        ["EXEC in W32: None", "EXEC_LO in W64: None", "VGPR511 in W64: None"]
    );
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
fn of_a_target_ids_features_only_xnack_off_changes_the_subtarget() {
    let plain = subtarget("gfx90a");
    assert_ne!(plain, plain.without_xnack());
    for id in ["gfx90a:xnack-", "gfx90a:sramecc+:xnack-", "gfx90a:xnack-:sramecc-"] {
        assert_eq!(id.parse(), Ok(plain.without_xnack()), "{id}");
    }
    for id in ["gfx90a:xnack+", "gfx90a:sramecc-", "gfx90a:sramecc-:xnack+"] {
        assert_eq!(id.parse(), Ok(plain), "{id}");
    }
    assert_eq!("gfx9-generic:xnack-".parse(), Ok(subtarget("gfx900").without_xnack()));
}

#[test]
fn a_wrong_target_id_is_refused_with_its_cause() {
    for (id, cause) in [
        ("generic", "name no generation"),
        ("generic-hsa:xnack-", "name no generation"),
        (":xnack-", "unknown processor"),
        ("gfx90a:", "unknown feature"),
        ("gfx90a:xnack", "unknown feature"),
        ("gfx90a:xnack+-", "unknown feature"),
        ("gfx90a:cumode+", "unknown feature"),
        ("gfx900:sramecc-", "has no `sramecc`"),
        ("gfx1100:xnack-", "has no `xnack`"),
        ("gfx90a:xnack-:sramecc+:xnack-", "has `xnack` twice"),
    ] {
        let message = id.parse::<Subtarget>().unwrap_err().to_string();
        assert!(message.contains(cause), "{id}: {message}");
    }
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

//! What holds of the operand readers on any line. The fuzzer `parse` checks it too.

use regdef::existence::exists_in;
use regdef::operands::{ReadError, Syntax};
use regdef::prelude::*;
use regdef_targets::{aarch64, amdgpu, arm, r600, riscv, x86_64};

/// The bytes that choose a target, a class, a mode, the options, and the member that `@` stands for.
pub type Picks = [u8; 6];

/// Checks each reader of one syntax on `text`. Random text is seldom an operand, so each `@` becomes one.
pub fn check(picks: Picks, text: &str) {
    let targets = [
        check_in::<arm::Arm>,
        check_in::<aarch64::AArch64>,
        check_in::<x86_64::X86_64>,
        check_in::<riscv::RiscV>,
        check_in::<r600::R600>,
        check_in::<amdgpu::Amdgpu>,
    ];
    targets[usize::from(picks[0]) % targets.len()](picks, text);
}

fn check_in<F: RegisterFile>([_, high, low, mode, options, member]: Picks, text: &str) {
    let class = F::Class::all()[usize::from(u16::from_be_bytes([high, low])) % F::Class::count()];
    let mode = F::Mode::all()[usize::from(mode) % F::Mode::all().len()];
    let mut syntax = Syntax::new(class, mode);
    if options & 1 != 0 {
        syntax = syntax.with_sigil();
    }
    if options & 2 != 0 {
        syntax = syntax.with_all_spellings();
    }
    if let Some(name) = syntax.names().nth(usize::from(options >> 2 & 3)) {
        syntax = if options & 16 != 0 { syntax.named(name).unwrap() } else { syntax };
    }
    let member = class.members().iter().cycle().nth(member.into());
    let written = member.map(|reg| syntax.display(*reg).to_string());
    let line = text.replace('@', &written.unwrap_or_default());
    check_operand(syntax, &line);
    check_list(syntax, &line);
    match class.parse(&line) {
        Ok(reg) => assert!(class.contains(reg), "{class:?} parses {line:?} as {reg:?}"),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

fn check_operand<C: RegisterClass>(syntax: Syntax<C>, line: &str) {
    let read = match syntax.read(line) {
        Ok(read) => read,
        Err(error) => return check_error(error, line),
    };
    let class = syntax.class();
    let context = format!("{syntax:?} on {line:?}");
    let operand = before(read.rest, line);
    assert!(class.contains(read.reg) && exists_in(read.reg, syntax.mode()), "{context}");
    assert!(read.suffix.is_empty() || is_slice_of(read.suffix, operand), "{context}");

    let alone = syntax.read(operand).map(|it| (it.reg, it.suffix, it.rest));
    assert_eq!(alone, Ok((read.reg, read.suffix, "")), "{context}");
    // It knows no mode, so it may give another member that is spelled alike.
    assert!(class.parse(operand).is_ok(), "{context}");

    // A suffix suits only the form that it was read in, which need not be the first.
    let forms = syntax.names().filter_map(|name| syntax.named(name));
    let reads_back = |form: Syntax<C>, suffix| {
        let written = form.display(read.reg).with_suffix(suffix).to_string();
        syntax.read(&written).map(|it| (it.reg, it.suffix, it.rest)) == Ok((read.reg, suffix, ""))
    };
    assert!(reads_back(syntax, ""), "{context}");
    assert!(forms.chain([syntax]).any(|form| reads_back(form, read.suffix)), "{context}");
}

fn check_list<C: RegisterClass>(syntax: Syntax<C>, line: &str) {
    let read = match syntax.read_list(line) {
        Ok(read) => read,
        Err(error) => return check_error(error, line),
    };
    let context = format!("{syntax:?} on {line:?}");
    assert!(before(read.rest, line).ends_with('}'), "{context}");
    for reg in read.regs.iter() {
        assert!(syntax.class().contains(reg) && exists_in(reg, syntax.mode()), "{context}");
    }
    let written = syntax.display_list(&read.regs).to_string();
    let again = syntax.read_list(&written).map(|it| (it.regs, it.rest));
    assert_eq!(again, Ok((read.regs, "")), "{context}");
    if let Ok(mask) = syntax.list_to_mask(&read.regs) {
        assert_eq!(syntax.mask_to_list(mask), Ok(read.regs), "{context}");
    }
}

fn check_error<C: RegisterClass>(error: ReadError<C>, line: &str) {
    assert!(line.get(error.span()).is_some(), "{error:?} on {line:?}");
    assert!(error.to_string().contains(&format!("class {:?}", error.class())), "{error}");
}

/// What `line` has before `rest`, which must be its end.
fn before<'a>(rest: &str, line: &'a str) -> &'a str {
    assert!(is_slice_of(rest, line));
    assert_eq!(rest.as_bytes().as_ptr_range().end, line.as_bytes().as_ptr_range().end);
    &line[..line.len() - rest.len()]
}

fn is_slice_of(part: &str, whole: &str) -> bool {
    let part = part.as_bytes().as_ptr_range();
    let whole = whole.as_bytes().as_ptr_range();
    whole.start <= part.start && part.end <= whole.end
}

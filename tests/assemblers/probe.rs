//! An instruction with a hole for an operand, and the operands that go in it.

use crate::tools::Binutils;
use regdef::RegSet;
use regdef::operands::Syntax;
use regdef::prelude::*;

/// A processor, as each tool and as regdef knows it.
#[derive(Clone, PartialEq)]
pub struct Machine<M> {
    /// Arguments for `llvm-mc`.
    pub llvm: String,
    pub gnu: Option<Binutils>,
    pub mode: M,
    pub has_sigil: bool,
    /// The bits of an encoding that an instruction may hold inverted.
    pub inverted: u32,
}

impl<M> Machine<M> {
    pub fn new(llvm: &str, gnu: Option<Binutils>, mode: M) -> Self {
        Self { llvm: llvm.into(), gnu, mode, has_sigil: false, inverted: 0 }
    }
}

/// A member of a class, in one of the class's forms.
pub struct Operand<F: RegisterFile> {
    pub class: F::Class,
    pub form: &'static str,
    pub reg: F::Reg,
}

/// Some operands: those of these registers, perhaps only in one form or in some classes.
pub struct Selection<F: RegisterFile> {
    regs: RegSet<F>,
    form: Option<&'static str>,
    classes: Option<Vec<F::Class>>,
}

impl<F: RegisterFile> Selection<F> {
    /// `names` has classes and registers, or `*` for all. One with a `-` before it is taken away.
    pub fn new(names: &str) -> Self {
        let mut regs = RegSet::EMPTY;
        for word in names.split_whitespace() {
            match word.strip_prefix('-') {
                Some(name) => {
                    regs_named::<F>(name).into_iter().for_each(|reg| _ = regs.remove(reg))
                }
                None => regs.extend(regs_named::<F>(word)),
            }
        }
        Self { regs, form: None, classes: None }
    }

    pub fn form(&mut self, name: &'static str) -> &mut Self {
        self.form = Some(name);
        self
    }

    pub fn only_as(&mut self, classes: &str) -> &mut Self {
        let class = |name| F::Class::from_name(name).unwrap_or_else(|| panic!("no class {name}"));
        self.classes = Some(classes.split_whitespace().map(class).collect());
        self
    }

    pub fn only_if(&mut self, is_kept: impl Fn(F::Reg) -> bool) -> &mut Self {
        self.regs = self.regs.iter().filter(|reg| is_kept(*reg)).collect();
        self
    }

    pub fn has(&self, operand: &Operand<F>) -> bool {
        self.regs.contains(operand.reg)
            && self.form.is_none_or(|form| form == operand.form)
            && self.classes.as_ref().is_none_or(|classes| classes.contains(&operand.class))
    }
}

fn regs_named<F: RegisterFile>(name: &str) -> Vec<F::Reg> {
    match (F::Class::from_name(name), F::Reg::from_name(name)) {
        (Some(class), _) => class.members().to_vec(),
        (_, Some(reg)) => vec![reg],
        _ if name == "*" => F::Reg::all().to_vec(),
        _ => panic!("no class or register {name}"),
    }
}

pub struct Probe<F: RegisterFile> {
    pub machine: Machine<F::Mode>,
    pub operands: Selection<F>,
    /// The instruction before the operand.
    pub before: String,
    pub suffix: String,
    pub after: String,
}

impl<F: RegisterFile> Probe<F> {
    /// In `instruction`, `@` is the operand, and `@<.4s>` is one with a suffix.
    /// Any later `@` repeats it.
    pub fn new(machine: Machine<F::Mode>, operands: Selection<F>, instruction: &str) -> Self {
        let (before, after) = instruction.split_once('@').unwrap();
        let suffixed = after.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        let (suffix, after) = suffixed.unwrap_or(("", after));
        Self {
            machine,
            operands,
            before: before.into(),
            suffix: suffix.into(),
            after: after.into(),
        }
    }

    /// The syntax that has all the forms of `class`.
    pub fn syntax(&self, class: F::Class) -> Syntax<F::Class> {
        let syntax = Syntax::new(class, self.machine.mode);
        if self.machine.has_sigil { syntax.with_sigil() } else { syntax }
    }

    pub fn instruction(&self, operand: &Operand<F>) -> String {
        let syntax = self.syntax(operand.class);
        let form = syntax.named(operand.form).unwrap_or(syntax);
        let written = form.display(operand.reg).with_suffix(&self.suffix).to_string();
        // A member that the form does not fit is written in another, which would prove nothing.
        assert_eq!(form.read(&written).map(|it| it.reg), Ok(operand.reg), "{written}");
        format!("{}{written}{}", self.before, self.after.replace('@', &written))
    }

    /// Checks that `printed`, a tool's text for the instruction, has `operand` in the hole.
    pub fn read_back(&self, operand: &Operand<F>, printed: &str) -> Result<(), String> {
        let text = from_operand(&self.before, printed).ok_or("it has too few operands")?;
        let read = self.syntax(operand.class).read(text).map_err(|error| error.to_string())?;
        let next = |rest: &str| rest.trim_start().chars().next();
        if read.reg != operand.reg {
            Err(format!("it reads as {:?}", read.reg))
        } else if !read.suffix.eq_ignore_ascii_case(&self.suffix) {
            Err(format!("its suffix reads as `{}`", read.suffix))
        } else if next(read.rest) != next(&self.after) {
            Err(format!("`{}` is left unread", read.rest))
        } else {
            Ok(())
        }
    }
}

/// `printed`, less the mnemonic, the commas and the opening bracket that `before` has.
pub fn from_operand<'a>(before: &str, printed: &'a str) -> Option<&'a str> {
    let (_, operands) = printed.split_once(char::is_whitespace)?;
    let commas = before.matches(',').count();
    let text = operands.splitn(commas + 1, ',').nth(commas)?;
    match before.chars().last().filter(|last| "([{".contains(*last)) {
        Some(bracket) => Some(text.split_once(bracket)?.1),
        None => Some(text),
    }
}

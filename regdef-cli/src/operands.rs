//! What `show` and `map` say alike of operands. They speak only of declared classes, since an
//! inferred one has the forms of one of those.

use crate::source::Opened;
use regdef_compiler::runtime::{Class, FormKeys, Mode, Reg};
use regdef_core::operands::Syntax;
use regdef_core::prelude::*;

/// A text or a register, and the classes for which it is the answer.
#[derive(Clone)]
pub struct ByClass<T> {
    pub value: T,
    pub classes: Vec<Class>,
}

/// The operands of the loaded file, in one mode.
pub struct Operands {
    mode: Mode,
    /// The syntax of each declared class that has forms.
    pub syntaxes: Vec<Syntax<Class>>,
}

impl Operands {
    pub fn new(mode: Mode) -> Self {
        let all = declared().map(|class| Syntax::new(class, mode));
        Self { mode, syntaxes: all.filter(|syntax| syntax.names().next().is_some()).collect() }
    }

    /// The registers that all of `text` stands for, in the forms of some class.
    pub fn readings(&self, text: &str) -> Vec<ByClass<Reg>> {
        let classes = self.syntaxes.iter().map(|syntax| syntax.class());
        grouped(classes.filter_map(|class| Some((class.parse_in(text, self.mode).ok()?, class))))
    }

    /// Each way in which classes write `reg`. Nothing, if that is always its plain spelling.
    pub fn writings(&self, reg: Reg) -> Vec<String> {
        if !self.syntaxes.iter().any(|syntax| syntax.class().contains(reg)) {
            return Vec::new();
        }
        let texts = |class: Class| {
            let syntax = Syntax::new(class, self.mode);
            let forms = syntax.names().filter_map(move |name| syntax.named(name));
            [syntax].into_iter().chain(forms).map(move |it| (it.display(reg).to_string(), class))
        };
        let all = grouped(declared().filter(|class| class.contains(reg)).flat_map(texts));
        let plain = reg.display_in(self.mode).to_string();
        if all.iter().all(|it| it.value == plain) {
            return Vec::new();
        }
        all.iter().map(|it| it.phrase(&it.value)).collect()
    }
}

fn declared() -> impl Iterator<Item = Class> {
    Class::all().iter().copied().filter(|class| !class.is_inferred())
}

/// How `form`, which `class` has, writes `reg`.
pub fn written(class: Class, form: &FormKeys, reg: Reg, mode: Mode) -> String {
    let syntax = Syntax::new(class, mode).named(form.name).expect("the class has the form");
    syntax.display(reg).to_string()
}

/// For each form of `class`, its name, an example, and what else there is to say.
pub fn forms(file: &Opened, class: Class, forms: &[FormKeys]) -> Vec<String> {
    let phrase = |form: &FormKeys| {
        let example = form.rows.first().map(|(reg, _)| written(class, form, *reg, file.mode));
        let suffix = form.suffix.as_ref().map(|marks| match marks.len() {
            1 => format!("takes a suffix after `{marks}`"),
            _ => format!("takes a suffix in `{marks}`"),
        });
        let count = form.rows.len();
        let share = (count < class.members().len()).then(|| format!("fits {count} of the members"));
        let clauses = Vec::from_iter([example, suffix, share].into_iter().flatten());
        format!("{}: {}", form.name, clauses.join("; "))
    };
    forms.iter().map(phrase).collect()
}

impl<T> ByClass<T> {
    /// `shown as A, B`.
    pub fn phrase(&self, shown: &str) -> String {
        let names = Vec::from_iter(self.classes.iter().map(|class| format!("{class:?}")));
        format!("{shown} as {}", names.join(", "))
    }
}

/// The classes of each value, in the order in which the values first appear.
fn grouped<T: PartialEq>(pairs: impl Iterator<Item = (T, Class)>) -> Vec<ByClass<T>> {
    let mut groups = Vec::<ByClass<T>>::new();
    for (value, class) in pairs {
        match groups.iter_mut().find(|group| group.value == value) {
            Some(group) if group.classes.last() == Some(&class) => {}
            Some(group) => group.classes.push(class),
            None => groups.push(ByClass { value, classes: vec![class] }),
        }
    }
    groups
}

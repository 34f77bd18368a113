//! Evaluates the `syntax` items, as far as that needs no register.

use super::evaluate::{Evaluator, Nouns};
use super::{Declarations, Instance, Keys, Nth, SetExpr, Spanned, Subject};
use crate::collections::Arrange;
use crate::diagnostics::{Diagnostic, Failure, Result, listed};
use crate::ids::ClassId;
use crate::session::Session;
use crate::syntax::ast::{Body, Expr};
use crate::syntax::keys::SyntaxKeys;
use regdef_tables::Layout;
use std::rc::Rc;

/// The marks that operands are built with, which so can be no sigil and start no suffix.
const TAKEN_MARKS: &str = "{},-_";

/// What all the `syntax` items say.
#[derive(Default)]
pub(crate) struct OperandDefs {
    pub sigil: Option<Spanned<u8>>,
    pub forms: Vec<FormDef>,
}

/// A `syntax` item that gives classes a form.
pub(crate) struct FormDef {
    pub instance: Rc<Instance>,
    pub classes: Spanned<Vec<ClassId>>,
    pub name: Rc<str>,
    pub layout: Layout,
    /// `None` if the layout is plain.
    pub of: Option<Rc<SetExpr>>,
    pub suffix: Suffix,
    /// The registers that stand for their parts in a register list.
    pub list_shorthand: Option<Rc<SetExpr>>,
}

/// The marks around the letters and digits of a suffix. Zero stands for none.
#[derive(Clone, Copy, Default)]
pub(crate) struct Suffix {
    pub start: u8,
    pub end: u8,
}

impl Declarations {
    pub(super) fn declare_syntax(
        &mut self,
        instance: &Rc<Instance>,
        session: &Session,
    ) -> Result<()> {
        let Some(Body::Syntax(body)) = &instance.item.body else { return Err(Failure::Reported) };
        let keys = Keys { declarations: self, session, scope: &instance.scope };
        let form = keys.form(body, instance);
        let sigil = keys.optional(&body.sigil, |key| keys.sigil(key)).flatten();
        self.operands.forms.extend(form);
        self.operands.sigil = self.operands.sigil.or(sigil);
        Ok(())
    }
}

impl Keys<'_> {
    fn sigil(&self, key: &Expr) -> Result<Spanned<u8>> {
        if let Some(first) = self.declarations.operands.sigil {
            return Diagnostic::error(key.span, "the sigil is given twice")
                .help("a file has one; if dialects differ in more, spell them by a `mode`")
                .related(first.span, "it is first given here")
                .fail();
        }
        let evaluator = self.evaluator();
        let text = evaluator.text(&evaluator.evaluate(key)?)?;
        match text.as_bytes() {
            [mark] if is_free(*mark) && *mark != b'[' => {
                Ok(Spanned { value: *mark, span: key.span })
            }
            _ => Diagnostic::error(key.span, format!("{text:?} cannot be a sigil"))
                .help(format!("it is one ASCII mark, such as \"%\", but none of `{TAKEN_MARKS}[`"))
                .fail(),
        }
    }

    /// The form that an item gives, if it gives one and has no mistake.
    fn form(&self, keys: &SyntaxKeys, instance: &Rc<Instance>) -> Option<FormDef> {
        let evaluator = self.evaluator();
        let key = keys.classes.as_ref()?;
        let classes = self.check(evaluator.set_key(key).and_then(|list| self.class_list(&list)));
        let of = self.optional(&keys.of, |key| evaluator.set_key(key));
        let list_shorthand = self.optional(&keys.list_shorthand, |key| evaluator.set_key(key));
        let layout = self.optional(&keys.form, |key| evaluator.layout(key));
        let name = self.optional(&keys.name, |key| evaluator.text(&evaluator.evaluate(key)?));
        let suffix = self.optional(&keys.suffix, |key| evaluator.suffix(key));
        let layout =
            layout?.unwrap_or(if keys.of.is_some() { Layout::First } else { Layout::Plain });
        let mut classes = classes?;
        classes.arrange_by(|it| *it);
        classes.dedup();
        Some(FormDef {
            instance: instance.clone(),
            classes: Spanned { value: classes, span: key.span },
            name: name?.unwrap_or_else(|| layout.word().into()),
            layout,
            of: of?,
            suffix: suffix?.unwrap_or_default(),
            list_shorthand: list_shorthand?,
        })
    }
}

fn is_free(mark: u8) -> bool {
    mark.is_ascii_punctuation() && !TAKEN_MARKS.contains(char::from(mark))
}

impl Evaluator<'_> {
    fn layout(&self, key: &Expr) -> Result<Layout> {
        let value = self.evaluate(key)?;
        let word = self.name(&value, "a form, such as `list`")?;
        let layouts = Layout::ALL.into_iter().filter(|layout| *layout != Layout::Plain);
        layouts.clone().find(|layout| *layout.word() == *word).ok_or_else(|| {
            let words = listed(layouts.map(Layout::word));
            Diagnostic::error(value.span, format!("`{word}` is no form of an operand"))
                .help(format!(
                    "the forms are {words}; for the plain spelling, leave out `form` and `of`"
                ))
                .into()
        })
    }

    fn suffix(&self, key: &Expr) -> Result<Suffix> {
        let Some(text) = self.evaluate(key)?.unless_none(|value| self.text(value))? else {
            return Ok(Suffix::default());
        };
        match *text.as_bytes() {
            [start] if is_free(start) => Ok(Suffix { start, end: 0 }),
            [start, end] if is_free(start) && is_free(end) => Ok(Suffix { start, end }),
            _ => Diagnostic::error(key.span, format!("{text:?} does not say how a suffix looks"))
                .help(format!(
                    "give the ASCII mark before its letters and digits, as \".\" for `.4s`, or the two \
                     around them, as \"[]\" for `[1]`; none of `{TAKEN_MARKS}` can be one"
                ))
                .fail(),
        }
    }
}

impl FormDef {
    /// The key `asm`, if the item has it.
    pub fn asm(&self) -> Option<&Expr> {
        let Some(Body::Syntax(keys)) = &self.instance.item.body else { return None };
        keys.asm.as_ref()
    }

    /// How the key `asm` spells `subject`, the `nth` register of `of`.
    pub fn respell(
        &self,
        asm: &Expr,
        subject: &Subject<'_>,
        nth: Nth,
        session: &Session,
    ) -> Result<Rc<str>> {
        let scope = subject.scope(&self.instance.scope);
        let evaluator = Evaluator::new(session, &scope);
        let value = evaluator.entry(asm, nth, Nouns::REGISTERS)?;
        let text = evaluator.text(&value)?;
        if text.is_empty() || text.trim() != &*text {
            return Diagnostic::error(value.span, format!("{text:?} cannot spell a member"))
                .help("a spelling is not empty, and has no outer space")
                .fail();
        }
        Ok(text)
    }
}

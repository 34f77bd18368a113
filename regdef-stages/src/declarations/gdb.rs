//! Evaluates the `gdb` items, as far as that needs no register.

use super::evaluate::{Evaluator, Nouns};
use super::value::Value;
use super::{Declarations, Instance, Keys, Nth, SetExpr, Spanned, Subject};
use crate::diagnostics::{Diagnostic, Failure, Result, Span, did_you_mean};
use crate::session::Session;
use crate::syntax::ast::{Body, Expr};
use crate::syntax::keys::{GdbKeys, Switch};
use regdef_tables::GdbType;
use std::rc::Rc;

/// What all the `gdb` items say.
#[derive(Default)]
pub(crate) struct GdbDefs {
    pub architecture: Option<Spanned<Rc<str>>>,
    pub osabi: Option<Spanned<Rc<str>>>,
    pub big_endian: Option<Spanned<bool>>,
    pub additions: Vec<GdbRegsDef>,
}

/// A `gdb` item that adds registers to a feature.
pub(crate) struct GdbRegsDef {
    pub instance: Rc<Instance>,
    pub feature: Rc<str>,
    pub regs: Rc<SetExpr>,
    pub bits: Option<Spanned<u32>>,
    pub offset: Option<Spanned<u32>>,
    pub types: Vec<Spanned<GdbType>>,
    pub group: Option<Rc<str>>,
    pub fields: Option<Rc<SetExpr>>,
}

impl Declarations {
    pub(super) fn declare_gdb(&mut self, instance: &Rc<Instance>, session: &Session) -> Result<()> {
        let Some(Body::Gdb(body)) = &instance.item.body else { return Err(Failure::Reported) };
        let keys = Keys { declarations: self, session, scope: &instance.scope };
        let addition = keys.gdb_regs(body, instance);
        let text = |key: &Option<Expr>| {
            let evaluate = |key: &Expr| Ok(at(key, keys.evaluator().gdb_text_key(key)?));
            keys.optional(key, evaluate).flatten()
        };
        let architecture = text(&body.architecture);
        let osabi = text(&body.osabi);
        let big_endian = keys.optional(&body.big_endian, |Switch(key)| {
            Ok(at(key, keys.evaluator().switch(&body.big_endian, false)?))
        });

        let all = &mut self.gdb;
        all.additions.extend(addition);
        for given in [
            give_once(&mut all.architecture, architecture, "architecture"),
            give_once(&mut all.osabi, osabi, "osabi"),
            give_once(&mut all.big_endian, big_endian.flatten(), "big_endian"),
        ] {
            session.check(instance.scope.blame(given));
        }
        Ok(())
    }
}

fn at<T>(key: &Expr, value: T) -> Spanned<T> {
    Spanned { value, span: key.span }
}

fn give_once<T>(slot: &mut Option<Spanned<T>>, given: Option<Spanned<T>>, key: &str) -> Result<()> {
    match (&slot, given) {
        (Some(first), Some(again)) => {
            Diagnostic::error(again.span, format!("GDB's `{key}` is given twice"))
                .help("give it once; for an extension to change it, make it a `param`")
                .related(first.span, "it is first given here")
                .fail()
        }
        (Some(_), None) => Ok(()),
        (None, given) => {
            *slot = given;
            Ok(())
        }
    }
}

impl Keys<'_> {
    /// The registers that an item adds, if it has some and no mistake.
    fn gdb_regs(&self, keys: &GdbKeys, instance: &Rc<Instance>) -> Option<GdbRegsDef> {
        let evaluator = self.evaluator();
        let feature = self.check(evaluator.gdb_text_key(keys.feature.as_ref()?));
        let regs = self.check(evaluator.set_key(keys.regs.as_ref()?));
        let bits = self.optional(&keys.bits, |key| evaluator.whole_bytes(key, 8, "`bits`"));
        let offset = self.optional(&keys.offset, |key| evaluator.whole_bytes(key, 0, "`offset`"));
        let types = self.check(evaluator.gdb_types(keys));
        let group = self.optional(&keys.group, |key| evaluator.gdb_text_key(key));
        let fields = self.optional(&keys.fields, |key| evaluator.set_key(key));
        Some(GdbRegsDef {
            instance: instance.clone(),
            feature: feature?,
            regs: regs?,
            bits: bits?,
            offset: offset?,
            types: types?,
            group: group?,
            fields: fields?,
        })
    }
}

impl Evaluator<'_> {
    fn gdb_text_key(&self, key: &Expr) -> Result<Rc<str>> {
        self.gdb_text(&self.evaluate(key)?)
    }

    fn gdb_text(&self, value: &Value) -> Result<Rc<str>> {
        let text = self.text(value)?;
        check_gdb_text(&text, value.span)?;
        Ok(text)
    }

    fn whole_bytes(&self, key: &Expr, least: u32, name: &str) -> Result<Spanned<u32>> {
        let bits = self.bits_key(key, least, name)?;
        if !bits.is_multiple_of(8) {
            let message = format!("for GDB, {name} must be a multiple of 8, but is {bits}");
            let error = Diagnostic::error(key.span, message);
            return error.help("to show other bits, declare a `view` of them").fail();
        }
        Ok(at(key, bits))
    }

    fn gdb_types(&self, keys: &GdbKeys) -> Result<Vec<Spanned<GdbType>>> {
        let mut types = Vec::<Spanned<GdbType>>::new();
        for value in self.arguments(&keys.types)? {
            let name = self.name(&value, "a type")?;
            let Some(known) = GdbType::ALL.into_iter().find(|known| *known.name == *name) else {
                let names = GdbType::ALL.map(|known| known.name);
                return Diagnostic::error(value.span, format!("GDB has no type `{name}`"))
                    .help(format!("its types are `{}`", names.join("`, `")))
                    .prefer_help(did_you_mean(&name, names))
                    .fail();
            };
            if types.iter().any(|earlier| earlier.value == known) {
                let message = format!("the type `{name}` is given twice");
                return Diagnostic::error(value.span, message).fail();
            }
            types.push(Spanned { value: known, span: value.span });
        }
        Ok(types)
    }
}

/// Fails unless `text` can be a name in XML, which has no way to write some characters.
pub(crate) fn check_gdb_text(text: &str, span: Span) -> Result<()> {
    let is_unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    if text.is_empty() || text.contains(is_unfit) {
        return Diagnostic::error(span, format!("{text:?} cannot be a name for GDB"))
            .help("a name is not empty, and has no control characters")
            .fail();
    }
    Ok(())
}

impl GdbRegsDef {
    /// What the key `name` calls `subject`, the `nth` register of the item, if anything.
    pub fn given_name(
        &self,
        subject: &Subject<'_>,
        nth: Nth,
        session: &Session,
    ) -> Result<Option<Spanned<Rc<str>>>> {
        let Some(Body::Gdb(keys)) = &self.instance.item.body else { return Ok(None) };
        let Some(key) = &keys.name else { return Ok(None) };
        let scope = subject.scope(&self.instance.scope);
        let evaluator = Evaluator::new(session, &scope);
        let value = evaluator.entry(key, nth, Nouns::REGISTERS)?;
        value.unless_none(|value| {
            Ok(Spanned { value: evaluator.gdb_text(value)?, span: value.span })
        })
    }
}

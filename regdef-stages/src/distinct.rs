//! Checks that names which differ here also differ for rustc, which normalises identifiers (NFC).
//!
//! Names keep the form that they were written in, since users store them.
//!
//! It also checks the functions that only some blocks have against the variants beside them.

use crate::classes::Classes;
use crate::collections::Map;
use crate::declarations::{Declarations, Holder, Variant};
use crate::diagnostics::{Diagnostic, Failure, Result, Span};
use crate::extension;
use crate::names::{normalized, snake_case};
use crate::registers::Registers;
use crate::session::Session;

/// A name of a generated item, and where it is written unless it is inferred.
struct Named<'a> {
    name: &'a str,
    span: Option<Span>,
}

impl<'a> From<&'a Variant> for Named<'a> {
    fn from(variant: &'a Variant) -> Self {
        Self { name: &variant.name, span: Some(variant.span) }
    }
}

pub(crate) fn check(
    file: &Variant,
    is_extension: bool,
    declarations: &Declarations,
    registers: &Registers,
    classes: &Classes,
    session: &Session,
) -> Result<()> {
    let check = |names: &mut dyn Iterator<Item = Named<'_>>| check_apart(names.collect(), session);
    let regs =
        registers.list.iter().map(|reg| Named { name: &reg.name, span: Some(reg.name_span) });
    let further = registers.further_names().into_iter().map(|further| Named {
        name: further.name,
        span: Some(declarations.tuples[further.tuple].origin.span()),
    });
    let class_names = classes.list.entries().map(|(id, class)| Named {
        name: &class.name,
        span: declarations.classes.get(id).map(|declared| declared.origin.span()),
    });
    for (holder, mut names) in [
        (Holder::Reg, Vec::from_iter(regs.chain(further))),
        (Holder::Class, Vec::from_iter(class_names)),
    ] {
        let columns = declarations.columns.iter().filter(|column| column.holder == holder);
        let mut functions = Vec::from_iter(columns.map(|column| Named::from(&column.variant)));
        if is_extension {
            functions.extend(extension::FUNCTIONS.map(|name| Named { name, span: None }));
        }
        check_functions(&functions, &names, holder, session);
        names.extend(functions);
        check_apart(names, session);
    }
    check(&mut registers.sub_regs.indices.entries().map(|(id, index)| Named {
        name: &index.name,
        span: declarations.indices.get(id).map(|declared| declared.origin.name_span),
    }));
    let sets = declarations.sets.iter().map(|set| &set.origin);
    check(&mut sets.map(|set| Named { name: &set.name, span: Some(set.span()) }));
    check(&mut declarations.value_types.iter().map(Named::from));
    check(&mut declarations.flags.iter().map(Named::from));

    let modes = &declarations.modes.list;
    check(&mut [file].into_iter().chain(modes.iter().map(|mode| &mode.variant)).map(Named::from));
    modes.iter().for_each(|mode| check(&mut mode.values.iter().map(Named::from)));
    let getters: Vec<String> = modes.iter().map(|mode| snake_case(&mode.variant.name)).collect();
    let getters = getters.iter().zip(modes);
    check(&mut getters.map(|(name, mode)| Named { name, span: Some(mode.variant.span) }));
    if session.has_errors() { Err(Failure::Reported) } else { Ok(()) }
}

/// Reports each of `functions` that has the name of one of `variants`, or of another function.
fn check_functions(
    functions: &[Named<'_>],
    variants: &[Named<'_>],
    holder: Holder,
    session: &Session,
) {
    if functions.is_empty() {
        return;
    }
    let mut taken: Map<_, _> = variants.iter().map(|named| (named.name, named.span)).collect();
    for &Named { name, span } in functions {
        if let Some(other) = taken.insert(name, span)
            && let Some(span) = span.or(other)
        {
            let message = format!("`{holder:?}::{name}` would be declared twice");
            let help =
                "a column, and an extension's conversions, are functions beside the variants";
            session.report(Diagnostic::error(span, message).help(help));
        }
    }
}

/// Reports each of `names` that is an earlier one once both are normalised.
fn check_apart(names: Vec<Named<'_>>, session: &Session) {
    // Unoptimised, `is_ascii` is the slower.
    if names.iter().all(|named| named.name.chars().count() == named.name.len()) {
        return;
    }
    let mut firsts = Map::default();
    for (at, named) in names.iter().enumerate() {
        let first_at = *firsts.entry(normalized(named.name)).or_insert(at);
        let first = &names[first_at];
        let Some(span) = named.span.or(first.span).filter(|_| first_at != at) else { continue };
        if first.name == named.name {
            continue;
        }
        let message = format!(
            "the names `{}` and `{}` are one identifier in Rust",
            first.name.escape_default(),
            named.name.escape_default()
        );
        let error = Diagnostic::error(span, message)
            .help("Rust compares names in Unicode's form NFC; rename one of the two");
        session.report(match first.span {
            Some(first) => error.related(first, "the other is declared here"),
            None => error,
        });
    }
}

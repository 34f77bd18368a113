//! Writes a description as the XML that GDB's manual calls a target description.
//!
//! A feature defines its types before its registers. Neighbours that look alike share theirs, which
//! are named after the first of them:
//!
//! ```text
//! <vector id="v0_uint32" type="uint32" count="4"/>
//! <reg name="v0" bitsize="128" regnum="34" type="v0_uint32"/>
//! <reg name="v1" bitsize="128" regnum="35" type="v0_uint32"/>
//! ```

use super::entry::{Field, Text};
use super::{Description, Entry};
use crate::RegisterFile;
use crate::queries::internals::Tables;
use crate::tables::{GdbType, HasTables};
use core::fmt::{self, Display, Formatter, Write};

impl<F: RegisterFile> Display for Description<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let table = Tables::<F>::gdb();
        writeln!(f, r#"<?xml version="1.0"?>"#)?;
        writeln!(f, r#"<!DOCTYPE target SYSTEM "gdb-target.dtd">"#)?;
        writeln!(f, r#"<target version="1.0">"#)?;
        for (element, column) in [("architecture", table.architecture), ("osabi", table.osabi)] {
            if let Some(text) = Text::of::<F>(column.only()) {
                writeln!(f, "  <{element}>{}</{element}>", Escaped(text))?;
            }
        }
        let mut rest = self.entries().peekable();
        while let Some(name) = rest.peek().and_then(|entry| entry.feature()) {
            let is_inside =
                |entry: &Entry<F>| entry.feature().is_some_and(|it| it.cell == name.cell);
            write_feature(f, name, rest.clone().take_while(is_inside))?;
            while rest.next_if(is_inside).is_some() {}
        }
        writeln!(f, "</target>")
    }
}

fn write_feature<F: RegisterFile>(
    f: &mut Formatter<'_>,
    name: Text,
    entries: impl Iterator<Item = Entry<F>> + Clone,
) -> fmt::Result {
    let typed = entries.scan(None, |model: &mut Option<Entry<F>>, entry| {
        model.take_if(|model| model.profile() != entry.profile() || model.size() != entry.size());
        Some(Typed { entry, model: *model.get_or_insert(entry) })
    });
    writeln!(f, r#"  <feature name="{}">"#, Escaped(name))?;
    typed.clone().filter(|it| it.entry == it.model).try_for_each(|it| define_type(f, it.model))?;
    typed.into_iter().try_for_each(|typed| write_register(f, typed))?;
    writeln!(f, "  </feature>")
}

/// An entry, and the one after which its type is named.
struct Typed<F: RegisterFile> {
    entry: Entry<F>,
    model: Entry<F>,
}

/// How GDB shows an entry.
enum Look {
    /// As whichever of C's integers has its size.
    Integer,
    Flags,
    /// As one value of this type, or a vector of them.
    Elements(GdbType),
    Union,
}

impl Look {
    fn of<F: RegisterFile>(entry: Entry<F>) -> Self {
        let mut types = entry.types();
        match (types.next(), types.next()) {
            (Some(_), Some(_)) => Self::Union,
            (Some(only), None) => Self::Elements(only),
            _ if entry.fields().next().is_some() => Self::Flags,
            _ if matches!(entry.size(), 1 | 2 | 4 | 8) => Self::Integer,
            _ => Self::Elements(GdbType::BYTE),
        }
    }
}

fn define_type<F: RegisterFile>(f: &mut Formatter<'_>, model: Entry<F>) -> fmt::Result {
    let name = Escaped(model.name());
    match Look::of(model) {
        Look::Integer => Ok(()),
        Look::Elements(element) => Elements { model, element }.define(f),
        Look::Flags => {
            writeln!(f, r#"    <flags id="{name}_flags" size="{}">"#, model.size())?;
            for Field { name, first_bit, last_bit } in model.fields() {
                let name = Escaped(name);
                writeln!(
                    f,
                    r#"      <field name="{name}" start="{first_bit}" end="{last_bit}"/>"#
                )?;
            }
            writeln!(f, "    </flags>")
        }
        Look::Union => {
            let members = model.types().map(|element| Elements { model, element });
            members.clone().try_for_each(|member| member.define(f))?;
            writeln!(f, r#"    <union id="{name}_union">"#)?;
            for member in members {
                f.write_str(r#"      <field name=""#)?;
                member.write_member_name(f)?;
                writeln!(f, r#"" type="{member}"/>"#)?;
            }
            writeln!(f, "    </union>")
        }
    }
}

fn write_register<F: RegisterFile>(f: &mut Formatter<'_>, typed: Typed<F>) -> fmt::Result {
    let Typed { entry, model } = typed;
    let name = Escaped(entry.name());
    let bits = 8 * entry.size();
    write!(f, r#"    <reg name="{name}" bitsize="{bits}" regnum="{}""#, entry.number())?;
    match Look::of(model) {
        Look::Integer => {}
        Look::Elements(element) => write!(f, r#" type="{}""#, Elements { model, element })?,
        Look::Flags => write!(f, r#" type="{}_flags""#, Escaped(model.name()))?,
        Look::Union => write!(f, r#" type="{}_union""#, Escaped(model.name()))?,
    }
    if let Some(group) = entry.group() {
        write!(f, r#" group="{}""#, Escaped(group))?;
    }
    writeln!(f, "/>")
}

/// The type of as many `element`s as fill `model`. `Display` writes its id.
struct Elements<F: RegisterFile> {
    model: Entry<F>,
    element: GdbType,
}

impl<F: RegisterFile> Elements<F> {
    fn count(&self) -> usize {
        self.element.bytes.map_or(1, |bytes| self.model.size() / bytes as usize)
    }

    /// A scalable register is a vector at every scale, so that one expression suits them all.
    fn is_vector(&self) -> bool {
        self.count() > 1 || self.model.is_scalable()
    }

    fn define(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.is_vector() {
            return Ok(());
        }
        let element = self.element.name;
        writeln!(f, r#"    <vector id="{self}" type="{element}" count="{}"/>"#, self.count())
    }

    /// Its name in a union, in the style of GDB's own for x86: `v4_float`. A scalable register's has
    /// no count.
    fn write_member_name(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.count() > 1 && !self.model.is_scalable() {
            write!(f, "v{}_", self.count())?;
        }
        f.write_str(match self.element.name {
            "ieee_half" => "half",
            "ieee_single" => "float",
            "ieee_double" => "double",
            name => name,
        })
    }
}

impl<F: RegisterFile> Display for Elements<F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_vector() {
            write!(f, "{}_", Escaped(self.model.name()))?;
        }
        f.write_str(self.element.name)
    }
}

/// A user's text, with a reference for each character that is markup or no ASCII.
struct Escaped<T>(T);

impl<T: Display> Display for Escaped<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(Escaper(f), "{}", self.0)
    }
}

struct Escaper<'a, 'b>(&'a mut Formatter<'b>);

impl Write for Escaper<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        text.chars().try_for_each(|letter| match letter {
            '"' | '&' | '\'' | '<' | '>' | '\u{7f}'.. => write!(self.0, "&#{};", u32::from(letter)),
            _ => self.0.write_char(letter),
        })
    }
}

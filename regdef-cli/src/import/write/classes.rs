//! Writes the `flags`, `class` and `set` items.

use super::names::ident;
use super::{Writer, text};
use crate::import::notes::Notes;
use crate::import::target::{Class, Set, Target};
use regdef_compiler::diagnostics::Lint;
use std::collections::BTreeSet;

pub fn flags(target: &Target) -> String {
    let all: BTreeSet<&String> = target.classes.iter().flat_map(|class| &class.flags).collect();
    let all: Vec<String> = all.into_iter().map(|flag| ident(flag)).collect();
    if all.is_empty() { String::new() } else { text::item("flags", &all) }
}

/// `key(a, b)`, unless there are no names.
fn names_key(key: &str, names: &[String]) -> Option<String> {
    let names: Vec<String> = names.iter().map(|name| ident(name)).collect();
    (!names.is_empty()).then(|| format!("{key}({})", names.join(", ")))
}

impl<'a> Writer<'a> {
    pub(super) fn class(&mut self, class: &'a Class, notes: &mut Notes) -> String {
        let widths = || class.members.iter().map(|member| self.layout.shapes[*member].bits);
        let (narrowest, widest) = (widths().min(), widths().max());
        let bits = class.bits.or(narrowest);
        let spill_bits = class.spill_bits.or(bits);
        let natural_align = spill_bits.map(|bits| 1 << bits.trailing_zeros());
        let unless = |key: &str, value: Option<u64>, default: Option<u64>| {
            value.filter(|_| value != default).map(|value| format!("{key} = {value}"))
        };

        let mut keys = vec![format!("regs = {}", self.lists.set(&class.members))];
        keys.extend(names_key("types", &class.types));
        keys.extend(unless("bits", bits, narrowest.filter(|_| narrowest == widest)));
        keys.extend(unless("spill_bits", spill_bits, bits));
        keys.extend(unless("align", class.align, natural_align));
        keys.extend(unless("copy_cost", class.copy_cost, Some(1)));
        keys.extend(class.copy_cost.is_none().then(|| "copy_cost = None".into()));
        keys.extend(unless("priority", Some(class.priority), Some(0)));
        keys.extend((!class.is_allocatable).then(|| "allocatable = false".into()));
        keys.extend(names_key("flags", &class.flags));
        self.lists.add_named(&class.name, &class.members);

        let mut before = String::new();
        for (order, number) in class.alt_orders.iter().zip(1..) {
            notes.add("allocation orders that C++ chooses are only comments, at", &class.name);
            let order =
                format!("AltOrderSelect may choose order {number}: {}", self.lists.set(order));
            before += &text::comment(text::INDENT, &order);
        }
        if widest.is_some() && widest < bits {
            notes.add("these classes are wider than all their members", &class.name);
            before += &text::allow(Lint::ClassWiderThanMembers);
        }
        before + &text::item(&format!("class {}", ident(&class.name)), &keys)
    }

    pub(super) fn set(&mut self, set: &'a Set) -> String {
        let regs = format!("regs = {}", self.lists.set(&set.members));
        self.lists.add_named(&set.name, &set.members);
        text::item(&format!("set {}", ident(&set.name)), &[regs])
    }
}

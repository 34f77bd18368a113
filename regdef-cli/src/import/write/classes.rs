//! Writes the `flags`, `class` and `set` items.

use super::Writer;
use super::text::{self, ident, with_commas};
use crate::import::target::{Class, RegId, Set, Sizes, Target};
use crate::notes::Notes;
use regdef_compiler::diagnostics::Lint;
use std::collections::BTreeSet;

/// The item that declares the flags of all classes, if they have any.
pub fn flags_item(target: &Target) -> String {
    let all: BTreeSet<&String> = target.classes.iter().flat_map(|class| &class.flags).collect();
    let all: Vec<String> = all.into_iter().map(|flag| ident(flag)).collect();
    if all.is_empty() { String::new() } else { text::item("flags", &all) }
}

/// The widths of a class's members. An empty class has none.
#[derive(Clone, Copy)]
struct Widths {
    narrowest: Option<u64>,
    widest: Option<u64>,
}

impl<'a> Writer<'a> {
    pub(super) fn class_item(&mut self, class: &'a Class, notes: &mut Notes) -> String {
        let Class {
            name,
            members,
            alt_orders,
            types,
            // It has gone into the widths of the members.
            first_type: _,
            sizes,
            copy_cost,
            priority,
            is_allocatable,
            flags,
        } = class;
        let widths = self.widths(members);

        let mut keys = vec![format!("regs = {}", self.lists.set(members))];
        keys.extend(names_key("types", types));
        keys.extend(size_keys(*sizes, widths));
        keys.extend(copy_cost_key(*copy_cost));
        keys.extend((*priority != 0).then(|| format!("priority = {priority}")));
        keys.extend((!is_allocatable).then(|| "allocatable = false".into()));
        keys.extend(names_key("flags", flags));
        // Its orders may be written in terms of it, as may later classes.
        self.lists.add_named(name, members);

        let mut above = self.order_comments(alt_orders);
        if !alt_orders.is_empty() {
            notes.add("allocation orders that C++ chooses are only comments, at", name);
        }
        if sizes.bits.zip(widths.widest).is_some_and(|(bits, widest)| bits > widest) {
            notes.add("these classes are wider than all their members", name);
            above += &text::allow(Lint::ClassWiderThanMembers);
        }
        above + &text::item(&format!("class {}", ident(name)), &keys)
    }

    fn widths(&self, members: &[RegId]) -> Widths {
        let all = || members.iter().map(|member| self.layout.outlines[*member].bits);
        Widths { narrowest: all().min(), widest: all().max() }
    }

    fn order_comments(&self, alt_orders: &[Vec<RegId>]) -> String {
        let comments = alt_orders.iter().zip(1..).map(|(order, number)| {
            let order = self.lists.set(order);
            text::comment(
                text::INDENT,
                &format!("AltOrderSelect may choose order {number}: {order}"),
            )
        });
        comments.collect()
    }

    pub(super) fn set_item(&mut self, set: &'a Set) -> String {
        let Set { name, members } = set;
        let regs = format!("regs = {}", self.lists.set(members));
        self.lists.add_named(name, members);
        text::item(&format!("set {}", ident(name)), &[regs])
    }
}

/// `key(a, b)`, unless there are no names.
fn names_key(key: &str, names: &[String]) -> Option<String> {
    (!names.is_empty()).then(|| format!("{key}({})", with_commas(names.iter().map(|it| ident(it)))))
}

/// The keys `bits`, `spill_bits` and `align`. The default of each follows from the one before.
fn size_keys(sizes: Sizes, widths: Widths) -> impl Iterator<Item = String> {
    let Sizes { bits, spill_bits, align } = sizes;
    let common_width = widths.narrowest.filter(|_| widths.narrowest == widths.widest);
    let bits = bits.or(widths.narrowest);
    let spill_bits = spill_bits.or(bits);
    let natural_align = spill_bits.map(|bits| 1 << bits.trailing_zeros());
    let keys = [
        unless_default("bits", bits, common_width),
        unless_default("spill_bits", spill_bits, bits),
        unless_default("align", align, natural_align),
    ];
    keys.into_iter().flatten()
}

fn unless_default(key: &str, value: Option<u64>, default: Option<u64>) -> Option<String> {
    value.filter(|_| value != default).map(|value| format!("{key} = {value}"))
}

fn copy_cost_key(cost: Option<u64>) -> Option<String> {
    match cost {
        Some(1) => None,
        Some(cost) => Some(format!("copy_cost = {cost}")),
        None => Some("copy_cost = None".into()),
    }
}

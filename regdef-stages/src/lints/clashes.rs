//! Lints for two registers that get one encoding or spelling by accident. A look-up finds only the
//! first of them.

use super::Linter;
use crate::collections::Map;
use crate::diagnostics::Lint;
use crate::ids::RegId;

/// How many members and modes are looked at, for all classes together.
const MOST_WORK: usize = 1 << 22;

/// Two members that have `encoding` in the mode `choice`.
struct Clash {
    /// The one that took it from a part.
    heir: RegId,
    other: RegId,
    encoding: u32,
    choice: usize,
}

impl Linter<'_> {
    /// A pair has its first part's encoding unless it is given one, and instructions often number
    /// pairs by themselves.
    pub(super) fn check_inherited_encodings(&self) {
        let modes = &self.declarations.modes;
        let mut work = 0;
        for (declaration, class) in self.declarations.classes.iter().zip(&self.classes.list) {
            let origin = &declaration.origin;
            if origin.allows(Lint::InheritedEncodingClash)
                || !class.members.iter().any(|member| self.is_heir(*member))
            {
                continue;
            }
            let encodings = class.members.iter().map(|reg| &self.registers.values[*reg].encoding);
            let mask = encodings.fold(self.registers.existence.mask, |mask, key| mask | key.mask());
            let choices = modes.choices(mask);
            work += choices.len() * class.members.len();
            if work > MOST_WORK {
                return;
            }
            let clash = choices.into_iter().find_map(|choice| self.clash(&class.members, choice));
            let Some(Clash { heir, other, encoding, choice }) = clash else { continue };
            let [heir, other] = [heir, other].map(|reg| &self.registers.list[reg].name);
            let message = format!(
                "`{heir}` inherits the encoding {encoding}{}, which `{other}` has too, so \
                 `by_encoding` of `{}` finds only the first",
                modes.describe(choice, mask),
                class.name,
            );
            let help = format!("give `{heir}` an `encoding` of its own");
            self.warn(Lint::InheritedEncodingClash, origin, origin.span(), message, &help);
        }
    }

    /// Whether `reg` has several parts, and the encoding of one.
    fn is_heir(&self, reg: RegId) -> bool {
        self.registers.values[reg].inherits_encoding && self.registers.list[reg].parts.len() > 1
    }

    fn clash(&self, members: &[RegId], choice: usize) -> Option<Clash> {
        let mut first_with = Map::default();
        for &reg in members.iter().filter(|reg| self.registers.existence.has(**reg, choice)) {
            let encoding =
                self.registers.values[reg].encoding.get(choice, &self.declarations.modes);
            let Some(encoding) = *encoding else { continue };
            let first = *first_with.entry(encoding).or_insert(reg);
            if first != reg && (self.is_heir(reg) || self.is_heir(first)) {
                let (heir, other) = if self.is_heir(reg) { (reg, first) } else { (first, reg) };
                return Some(Clash { heir, other, encoding, choice });
            }
        }
        None
    }

    /// A list in `asm` has an entry for each register, but one in `also` goes whole to each.
    pub(super) fn check_shared_also(&self) {
        let regs = &self.registers.list;
        let origin_of = |reg: RegId| self.declarations.origin(regs[reg].owner.declared());
        let mut previous = None::<RegId>;
        for (reg, values) in self.registers.values.entries() {
            let also = values.also.by_default();
            if also.is_empty() {
                continue;
            }
            let Some(earlier) = previous.replace(reg) else { continue };
            let origin = origin_of(reg);
            if std::rc::Rc::ptr_eq(&origin.instance, &origin_of(earlier).instance)
                && self.registers.values[earlier].also.by_default() == also
            {
                let message = format!(
                    "`{}` and `{}` are both also spelled {:?}",
                    regs[earlier].name, regs[reg].name, also[0],
                );
                let help =
                    "a list in `also` goes whole to each register: index it, as in `[..][n]`";
                self.warn(Lint::SharedAlso, origin, origin.span(), message, help);
            }
        }
    }
}

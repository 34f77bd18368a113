//! Writes the `Register` records. A tuple is written as a register like any other.

use super::losses::Bounded;
use super::{Exporter, covered, text};
use crate::ids::IdVec;
use regdef_compiler::runtime::{Reg, RegKeys};
use regdef_core::behaviour::Write;
use regdef_core::{Enumerated, Register};

const ENCODING: Bounded = Bounded { field: "HWEncoding", most: 0xffff };
const COST: Bounded = Bounded { field: "CostPerUse", most: 255 };

impl Exporter<'_> {
    /// The registers, each after its parts, since a record can name only earlier ones.
    pub(super) fn register_records(&mut self) -> String {
        let mut order = Reg::all().to_vec();
        order.sort_by_cached_key(|reg| reg.sub_regs().count());
        let aliases = self.earlier_aliases(&order);
        let covered = covered::find(self.compiled, &mut self.losses);
        covered::note_missed_sub_regs(self.compiled, &mut self.losses);
        let record = |reg: Reg| self.register_record(reg, &aliases[reg], covered.contains(&reg));
        order.into_iter().map(record).collect()
    }

    /// Lists each alias pair at whichever of the two comes later in `order`.
    fn earlier_aliases(&self, order: &[Reg]) -> IdVec<Reg, Vec<Reg>> {
        let mut ranks: IdVec<Reg, usize> = order.iter().map(|_| 0).collect();
        for (rank, reg) in order.iter().enumerate() {
            ranks[*reg] = rank;
        }
        let mut aliases = ranks.map(|_| Vec::new());
        for mut pair in self.alias_pairs.iter().copied() {
            pair.sort_by_key(|reg| ranks[*reg]);
            let [earlier, later] = pair;
            aliases[later].push(earlier);
        }
        aliases
    }

    fn register_record(&mut self, reg: Reg, aliases: &[Reg], is_covered: bool) -> String {
        // TableGen takes a width from the classes, and has no spellings that are only parsed.
        // The values of `exists` and `writable` do not tell whether the block uses those keys.
        let RegKeys {
            bits: _,
            asm: _,
            also: _,
            encoding,
            dwarf,
            also_dwarf,
            cost,
            flags,
            constant,
            scalable,
            squared: _,
            lent: _,
            big_endian,
            exists: _,
            view,
            selection,
            reset,
            writable: _,
            write,
            times_scale,
            data,
        } = self.compiled.reg_keys(reg, self.mode);
        let mut fields = self.part_fields(reg, is_covered);
        if !aliases.is_empty() {
            fields.push(format!("Aliases = [{}]", self.names.listed(aliases)));
        }
        fields.extend(
            encoding.map(|code| format!("HWEncoding = {}", self.losses.clamp(code, ENCODING, reg))),
        );
        fields.extend(dwarf.map(|number| format!("DwarfNumbers = [{number}]")));
        if cost != 0 {
            fields.push(format!("CostPerUse = [{}]", self.losses.clamp(cost, COST, reg)));
        }
        fields.extend(constant.then(|| "isConstant = true".into()));
        if also_dwarf.is_some() {
            self.losses.of(
                reg,
                "a register has one DWARF number in TableGen, so `also_dwarf` is left out of",
            );
        }
        if scalable && self.compiled.has_own_storage(reg) {
            self.losses.of(reg, "scalable registers are written at their minimum size");
        }
        if !flags.is_empty() {
            self.losses.of(reg, "registers have no flags in TableGen");
        }
        if view.is_some() {
            self.losses.of(reg, "a view is written as a register that aliases what it overlaps");
        }
        if selection.is_some() {
            self.losses
                .of(reg, "a selected register is written as one that aliases all that it can be");
        }
        let left_out = [
            ("big_endian", big_endian),
            ("exists", self.compiled.is_conditional(reg)),
            ("reset", !reset.is_empty() && self.compiled.has_own_storage(reg)),
            ("writable", self.compiled.declares_writable(reg)),
            ("write", write != Write::Keep),
            ("times_scale", times_scale),
        ];
        for (key, _) in left_out.into_iter().filter(|(_, is_used)| *is_used) {
            self.losses.of(reg, &format!("TableGen has no `{key}`, so it is left out of"));
        }
        self.losses.columns("Reg", &data);
        let asm = text::quoted(&reg.display_in(self.mode).to_string());
        text::def(&format!("{} : Register<{asm}>", self.names.regs[reg]), &fields)
    }

    fn part_fields(&self, reg: Reg, is_covered: bool) -> Vec<String> {
        let parts: Vec<Reg> = reg.parts().map(|(_, part)| part).collect();
        if parts.is_empty() {
            return Vec::new();
        }
        let indices: Vec<&str> =
            reg.parts().map(|(index, _)| &*self.names.indices[&index]).collect();
        let mut fields = vec![
            format!("SubRegs = [{}]", self.names.listed(&parts)),
            format!("SubRegIndices = [{}]", indices.join(", ")),
        ];
        fields.extend(is_covered.then(|| "CoveredBySubRegs = true".into()));
        fields
    }
}

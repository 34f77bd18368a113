//! Writes the `RegisterClass` records, and the sets.

use super::losses::Bounded;
use super::{Exporter, scope, text, weights};
use regdef_compiler::runtime::{Class, ClassKeys, Flags, Reg, Set, ValueType};
use regdef_core::{Enumerated, RegisterClass};

/// LLVM keeps 255 for a class that cannot be copied.
const COPY_COST: Bounded = Bounded { field: "CopyCost", most: 254 };
const PRIORITY: Bounded = Bounded { field: "AllocationPriority", most: 31 };
/// The flags that `TSFlags` has room for.
const TS_FLAGS: u64 = 0xff;

pub struct Written {
    pub records: String,
    /// The name of some class, which the target may give as that of its pointers.
    pub pointer_class: String,
}

impl Exporter<'_> {
    pub(super) fn class_records(&mut self, classes: &[Class]) -> Written {
        let allocatable = self.allocatable(classes);
        let record = |class: &Class| self.class_record(*class, allocatable.contains(class));
        let records: String = classes.iter().map(record).collect();
        if allocatable.is_empty() {
            return self.with_placeholder(records);
        }
        Written { records, pointer_class: self.names.classes[&classes[0]].clone() }
    }

    /// The classes to write as allocatable: the file's, as far as `llvm-tblgen` can bear them.
    fn allocatable(&mut self, classes: &[Class]) -> Vec<Class> {
        let mut allocatable = classes.to_vec();
        allocatable.retain(|class| class.is_allocatable());
        for class in weights::unweighable(&allocatable, &self.alias_pairs) {
            allocatable.retain(|other| *other != class);
            let cause = "`llvm-tblgen` hangs if allocatable classes link a register with its own \
                         part, so these are written as not allocatable";
            self.losses.of(class, cause);
        }
        allocatable
    }

    /// Adds an allocatable class that touches no other.
    fn with_placeholder(&mut self, mut records: String) -> Written {
        let reg = self.names.scope.invent("Placeholder");
        let class = self.names.scope.invent("Placeholders");
        self.losses.add("`llvm-tblgen` needs an allocatable class, so one was added", &class);
        let target = &self.names.target;
        let namespace = format!("Namespace = \"{target}\"");
        records += &text::def(&format!("{reg} : Register<\"\">"), &[namespace]);
        let head = format!("{class} : RegisterClass<\"{target}\", [i32], 32, (add {reg})>");
        records += &text::def(&head, &[]);
        Written { records, pointer_class: class }
    }

    fn class_record(&mut self, class: Class, is_allocatable: bool) -> String {
        // The file's `allocatable` is part of `is_allocatable`.
        let ClassKeys {
            regs,
            order,
            bits,
            spill_bits,
            align,
            types,
            copy_cost,
            priority,
            allocatable: _,
            flags,
            data,
            forms,
        } = self.compiled.class_keys(class, self.mode);
        self.losses.columns("Class", &data);
        if !forms.is_empty() {
            self.losses.of(class, "TableGen has no `syntax`, so it is left out of");
        }
        let types = self.types(&types);
        let mut fields = vec![format!("Size = {bits}"), format!("BaseClassOrder = {}", class.id())];
        // Only `RegInfos` can give a spill size other than the class's own.
        if spill_bits != bits {
            let info = format!("RegInfo<{bits}, {spill_bits}, {align}>");
            fields.push(format!("RegInfos = RegInfoByHwMode<[DefaultMode], [{info}]>"));
        }
        fields.extend(order.iter().flat_map(|order| self.order_fields(order)));
        fields.extend(self.copy_cost_field(class, copy_cost));
        fields.extend(self.priority_field(class, priority));
        fields.extend((!is_allocatable).then(|| "isAllocatable = false".into()));
        fields.extend(self.flags_field(class, flags));

        let name = &self.names.classes[&class];
        let target = &self.names.target;
        let members = self.names.dag(&regs);
        let head = format!("{name} : RegisterClass<\"{target}\", [{types}], {align}, {members}>");
        text::def(&head, &fields)
    }

    /// The types that LLVM has, or else `untyped`.
    fn types(&mut self, types: &[ValueType]) -> String {
        let mut known = Vec::new();
        for name in types.iter().map(|it| format!("{it:?}")) {
            if scope::is_value_type(&name) {
                known.push(name);
            } else {
                self.losses.add("types that LLVM lacks are left out", &name);
            }
        }
        if known.is_empty() { "untyped".into() } else { known.join(", ") }
    }

    /// An order other than that of the members is an alternative that is always chosen.
    fn order_fields(&self, order: &[Reg]) -> [String; 2] {
        [
            format!("AltOrders = [{}]", self.names.dag(order)),
            "AltOrderSelect = [{ return 1; }]".into(),
        ]
    }

    fn copy_cost_field(&mut self, class: Class, cost: Option<u32>) -> Option<String> {
        match cost {
            Some(1) => None,
            Some(cost) => Some(format!("CopyCost = {}", self.losses.clamp(cost, COPY_COST, class))),
            None => Some("CopyCost = -1".into()),
        }
    }

    fn priority_field(&mut self, class: Class, priority: u32) -> Option<String> {
        let priority = self.losses.clamp(priority, PRIORITY, class);
        (priority != 0).then(|| format!("AllocationPriority = {priority}"))
    }

    fn flags_field(&mut self, class: Class, flags: Flags) -> Option<String> {
        let all = flags.bits();
        let kept = all & TS_FLAGS;
        if kept != all {
            let cause = "`TSFlags` holds only the first 8 flags, so others are left out of";
            self.losses.of(class, cause);
        }
        (kept != 0).then(|| format!("TSFlags = {kept:#x}"))
    }

    /// TableGen's named lists are all callee-saved ones, so a set is a variable.
    pub(super) fn set_variables(&self) -> String {
        let variable = |set: &Set| {
            let members = self.names.dag(&self.compiled.listed_in(*set, self.mode));
            text::fill(&format!("defvar {} = {members};", self.names.sets[set]), text::CONTINUED)
        };
        Set::all().iter().map(variable).collect()
    }
}

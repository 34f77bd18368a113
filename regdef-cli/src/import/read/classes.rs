//! Reads the `RegisterClass` records.

use super::sets::Evaluator;
use super::sizes::{HwMode, size};
use crate::ids::IdVec;
use crate::import::error::Result;
use crate::import::records::{Record, Records};
use crate::import::target::{Class, ClassId, Sizes, TypeSize};
use crate::notes::Notes;

/// The value type that says nothing.
const UNTYPED: &str = "untyped";

pub fn read(
    records: &Records,
    hw_mode: HwMode,
    evaluator: &mut Evaluator,
    notes: &mut Notes,
) -> Result<IdVec<ClassId, Class>> {
    let mut classes = records.all("RegisterClass");
    // `base_class` is the first declared, so those that LLVM ranks come first.
    classes.sort_by_key(|class| class.get("BaseClassOrder").int().unwrap_or(i64::MAX));
    let categories = records.all("RegisterCategory");
    let mut reader = Reader { records, hw_mode, categories, notes };
    classes.into_iter().map(|record| reader.class(record, evaluator)).collect()
}

struct Reader<'a> {
    records: &'a Records,
    hw_mode: HwMode<'a>,
    categories: Vec<&'a Record>,
    notes: &'a mut Notes,
}

impl<'a> Reader<'a> {
    fn class(&mut self, record: &Record, evaluator: &mut Evaluator) -> Result<Class> {
        let types = self.types(record);
        let first_type = first_type_size(&types)?;
        let sizes = self.sizes(record, first_type)?;
        self.note_what_is_left_out(record);
        let members = evaluator.expand(&record.name)?;
        let alt_orders =
            record.list("AltOrders").iter().map(|it| evaluator.evaluate_in(record, it));
        Ok(Class {
            name: record.name.clone(),
            members,
            alt_orders: alt_orders.collect::<Result<_>>()?,
            types: types.iter().map(|it| it.name.clone()).filter(|name| name != UNTYPED).collect(),
            first_type,
            sizes,
            copy_cost: record.get("CopyCost").int().unwrap_or(1).try_into().ok(),
            priority: record.number("AllocationPriority").unwrap_or(0),
            is_allocatable: record.get("isAllocatable").int() != Some(0),
            flags: self.flags(record),
        })
    }

    /// Its value types in the chosen hardware mode, each once.
    fn types(&mut self, class: &Record) -> Vec<&'a Record> {
        let mut types: Vec<&Record> = Vec::new();
        for listed in class.list("RegTypes").iter().filter_map(|name| self.records.follow(name)) {
            let chosen = match listed.is_a("HwModeSelect") {
                true => self.hw_mode.select(listed, self.notes),
                false => Some(listed),
            };
            types.extend(chosen.filter(|new| types.iter().all(|known| known.name != new.name)));
        }
        types
    }

    /// Its `RegInfos` if it has any for this mode, and else its own fields.
    fn sizes(&mut self, class: &Record, first_type: TypeSize) -> Result<Sizes> {
        Ok(match self.hw_mode.select_in(class.get("RegInfos"), self.notes) {
            Some(info) => Sizes {
                bits: size(info, "RegSize")?,
                spill_bits: size(info, "SpillSize")?,
                align: size(info, "SpillAlignment")?,
            },
            None => Sizes {
                bits: size(class, "Size")?.or(first_type.bits),
                spill_bits: None,
                align: size(class, "Alignment")?,
            },
        })
    }

    /// A flag for each bit of its `TSFlags`, and for each `RegisterCategory` that lists it.
    fn flags(&self, class: &Record) -> Vec<String> {
        let mask = class.number("TSFlags").unwrap_or(0);
        let bits = (0..u64::BITS).filter(|bit| mask >> bit & 1 != 0);
        let categories = self.categories.iter().filter(|category| {
            category.list("Classes").iter().any(|listed| listed.def() == Some(&class.name))
        });
        let of_bits = bits.map(|bit| format!("TS_FLAG_{bit}"));
        of_bits.chain(categories.map(|category| category.name.clone())).collect()
    }

    fn note_what_is_left_out(&mut self, class: &Record) {
        let mut note = |field: &str| {
            self.notes
                .add(&format!("`{field}` has no counterpart, and is left out of"), &class.name)
        };
        if class.get("Weight").int().is_some() {
            note("Weight");
        }
        if class.is_set("GlobalPriority") {
            note("GlobalPriority");
        }
    }
}

fn first_type_size(types: &[&Record]) -> Result<TypeSize> {
    let Some(first) = types.first().filter(|first| first.name != UNTYPED) else {
        return Ok(TypeSize { is_untyped: !types.is_empty(), ..TypeSize::default() });
    };
    let is_scalable = first.is_set("isScalable");
    Ok(TypeSize { bits: size(first, "Size")?, is_scalable, is_untyped: false })
}

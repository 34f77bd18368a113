//! Reads the `SubRegIndex` records.

use super::sizes::{HwMode, position, size};
use crate::ids::IdVec;
use crate::import::error::Result;
use crate::import::records::{Record, Records, Value};
use crate::import::target::{Composition, Index, IndexId};
use crate::notes::Notes;
use std::collections::HashMap;

pub struct Indices<'a> {
    pub list: IdVec<IndexId, Index>,
    by_name: HashMap<&'a str, IndexId>,
}

impl<'a> Indices<'a> {
    pub fn read(records: &'a Records, hw_mode: HwMode, notes: &mut Notes) -> Result<Self> {
        let records = IdVec::from_iter(records.all("SubRegIndex"));
        let by_name = records.entries().map(|(id, &record)| (&*record.name, id)).collect();
        let mut indices = Self { list: IdVec::default(), by_name };
        for record in records {
            let range = hw_mode.select_in(record.get("SubRegRanges"), notes).unwrap_or(record);
            indices.list.push(Index {
                name: record.name.clone(),
                size: size(range, "Size")?,
                offset: position(range, "Offset")?,
                composed_of: indices.composition(record),
                covering: indices.listed(record, "CoveringSubRegIndices"),
            });
        }
        Ok(indices)
    }

    fn id(&self, index: &Value) -> Option<IndexId> {
        self.by_name.get(index.def()?).copied()
    }

    fn listed(&self, record: &Record, field: &str) -> Vec<IndexId> {
        record.list(field).iter().filter_map(|it| self.id(it)).collect()
    }

    fn composition(&self, record: &Record) -> Option<Composition> {
        let [outer, inner] = self.listed(record, "ComposedOf").try_into().ok()?;
        Some(Composition { outer, inner })
    }

    /// The `SubRegIndices` of `record`, which has `count` parts.
    pub fn of_parts(&self, record: &Record, count: usize) -> Result<Vec<IndexId>> {
        let listed = record.list("SubRegIndices");
        if listed.len() != count {
            return Err(format!("`SubRegs` lists {count}, but `SubRegIndices` {}", listed.len()));
        }
        let ids: Option<_> = listed.iter().map(|index| self.id(index)).collect();
        ids.ok_or_else(|| "`SubRegIndices` holds something that is no index".into())
    }
}

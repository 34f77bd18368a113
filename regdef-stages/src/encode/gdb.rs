//! The table of what GDB is told. It takes no bytes in a file that has no `gdb` item.

use super::{Cells, Model, cells, lists, only};
use crate::collections::Interner;
use crate::gdb::{Field, Profile};
use regdef_tables::{GdbTable, GdbType};

impl Model<'_> {
    pub(super) fn gdb_table(&self) -> GdbTable<Cells> {
        let defs = &self.declarations.gdb;
        let mut texts = Interner::<usize>::new();
        let mut text = |text: Option<&str>| {
            let code_points = text.map(|text| text.chars().map(u32::from).collect::<Cells>());
            code_points.map_or(0, |code_points| texts.intern(&code_points) as u32 + 1)
        };
        let runs = Vec::from_iter(self.gdb.chunk_by(|one, next| one.profile == next.profile));
        let profiles: Vec<&Profile> = runs.iter().map(|run| &run[0].profile).collect();
        let mut fields = |profile: &&Profile| -> Cells {
            let cells = |Field { reg, name, first_bit, last_bit }: &Field| {
                [reg.0, text(Some(name)), *first_bit, *last_bit]
            };
            profile.fields.iter().flat_map(cells).collect()
        };
        GdbTable {
            fields: lists::shared(profiles.iter().map(&mut fields)),
            architecture: vec![text(defs.architecture.as_ref().map(|it| &*it.value))],
            osabi: vec![text(defs.osabi.as_ref().map(|it| &*it.value))],
            big_endian: vec![defs.big_endian.is_some_and(|it| it.value).into()],
            count: only(self.gdb.len()),
            regs: cells(self.gdb.iter().map(|entry| entry.reg)),
            names: self.gdb.iter().map(|entry| text(entry.name.as_deref())).collect(),
            profiles: (0..).zip(runs).flat_map(|(id, run)| run.iter().map(move |_| id)).collect(),
            features: profiles.iter().map(|it| text(Some(&it.feature))).collect(),
            groups: profiles.iter().map(|it| text(it.group.as_deref())).collect(),
            offsets: profiles.iter().map(|it| it.extent.offset / 8).collect(),
            sizes: profiles.iter().map(|it| size(it)).collect(),
            types: lists::shared(profiles.iter().map(|it| type_cells(&it.types))),
            texts: lists::interned(texts),
        }
    }
}

fn size(Profile { extent, .. }: &Profile) -> u32 {
    if extent.is_scalable { 0 } else { extent.bits / 8 }
}

fn type_cells(types: &[GdbType]) -> Cells {
    cells(types.iter().filter_map(|given| GdbType::ALL.iter().position(|known| known == given)))
}

//! The files that one run reads: the given one, and the shipped targets that it extends.

use super::Source;
use super::blocks::{Block, BlockId, File};
use crate::failure::Result;
use crate::ids::{Id, IdVec, id};
use proc_macro2::Span;
use regdef_targets::SOURCES;
use std::cell::OnceCell;
use std::ops::Index;
use std::path::Path;

id! {
    /// A line of `SOURCES`.
    pub struct TargetId;
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum FileId {
    Given,
    Shipped(TargetId),
}

/// A block of any file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BlockRef {
    pub file: FileId,
    pub block: BlockId,
}

impl FileId {
    /// The shipped target of this name.
    pub fn shipped(name: &str) -> Option<Self> {
        let position = SOURCES.iter().position(|(target, _)| *target == name)?;
        Some(Self::Shipped(TargetId::at(position)))
    }
}

pub struct Files {
    pub given: File,
    /// Each is read when a path first leads to it.
    shipped: IdVec<TargetId, OnceCell<File>>,
}

impl Files {
    pub fn read(path: &Path) -> Result<Self> {
        let given = File::new(Source::read(path)?)?;
        Ok(Self { given, shipped: SOURCES.iter().map(|_| OnceCell::new()).collect() })
    }

    /// The source that `token` is from, unless the compiler made it up.
    pub fn source_of(&self, token: Span) -> Option<&Source> {
        let shipped = self.shipped.iter().filter_map(OnceCell::get);
        let file = [&self.given].into_iter().chain(shipped).find(|file| file.has(token))?;
        Some(&file.source)
    }

    /// `Arm at arm/registers.rs:1`.
    pub fn describe(&self, block: BlockRef) -> String {
        let name = self[block].struct_name().unwrap_or_default();
        format!("{name} at {}", self.place(self[block].call))
    }

    /// The file and line of a token.
    pub fn place(&self, token: Span) -> String {
        self.source_of(token).unwrap_or(&self.given.source).place(token)
    }
}

impl Index<FileId> for Files {
    type Output = File;

    fn index(&self, id: FileId) -> &File {
        let FileId::Shipped(target) = id else { return &self.given };
        self.shipped[target].get_or_init(|| {
            let (name, _) = SOURCES[target.position()];
            Source::read(name.as_ref()).and_then(File::new).expect("a shipped target has a block")
        })
    }
}

impl Index<BlockRef> for Files {
    type Output = Block;

    fn index(&self, BlockRef { file, block }: BlockRef) -> &Block {
        &self[file].blocks[block]
    }
}

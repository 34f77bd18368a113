//! Compiles a block on top of those that it extends.

use super::base_path::BasePath;
use super::files::{BlockRef, FileId, Files};
use super::report::Problem;
use super::resolve;
use crate::failure::{Failure, Result};
use crate::sheet::counted;
use regdef_compiler::Compiled;
use std::collections::HashMap;

/// A block without errors.
pub struct Built {
    pub compiled: Compiled,
    /// The block that it extends, the one that that extends, and so on.
    pub bases: Vec<BlockRef>,
}

/// What compiling a block showed.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Extensible,
    Closed,
    Broken { errors: usize },
}

/// Compiles blocks, and reports the errors of each once, however many extend it.
pub struct Builder<'a> {
    files: &'a Files,
    verdicts: HashMap<BlockRef, Verdict>,
}

impl<'a> Builder<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self { files, verdicts: HashMap::new() }
    }

    /// Compiles `block`. If it or a base has errors, they are reported.
    pub fn build(&mut self, block: BlockRef) -> Result<Built> {
        let chain = self.chain(block);
        // As for rustc, each base must be right on its own. The shipped ones are, and extensible.
        for (at, link) in chain.iter().enumerate().skip(1).rev() {
            if link.file == FileId::Given && !self.verdicts.contains_key(link) {
                self.compile(&chain[at..]);
            }
        }
        if let Some(compiled) = self.compile(&chain) {
            return Ok(Built { compiled, bases: chain[1..].into() });
        }
        let place = |block: BlockRef| self.files.place(self.files[block].call);
        let (culprit, errors) = self.first_broken(&chain).expect("some block has errors");
        let errors = counted(errors, "error");
        Err(Failure::new(if culprit == block {
            format!("the block at {} has {errors}", place(block))
        } else {
            let base = place(culprit);
            format!("the block at {} extends the one at {base}, which has {errors}", place(block))
        }))
    }

    /// `block` and its bases, up to the first that has errors or whose base is not to be had.
    fn chain(&mut self, block: BlockRef) -> Vec<BlockRef> {
        let mut chain = vec![block];
        let mut last = block;
        while self.first_broken(&[last]).is_none()
            && let Some(path) = BasePath::of(self.files, last)
        {
            let problem = match resolve::block(self.files, last, &path.path) {
                Ok(base) if !chain.contains(&base) => {
                    chain.push(base);
                    last = base;
                    continue;
                }
                Ok(base) => path.cycle(self.files, &chain, base),
                Err(miss) => path.missed(self.files, miss),
            };
            self.reject(last, &[problem]);
        }
        chain
    }

    /// Compiles the first of `chain`, whose bases have had their turn.
    fn compile(&mut self, chain: &[BlockRef]) -> Option<Compiled> {
        let block = chain[0];
        if self.first_broken(chain).is_some() {
            return None;
        }
        if let Some(base) = chain.get(1)
            && self.verdicts.get(base) == Some(&Verdict::Closed)
        {
            self.reject(block, &[BasePath::of(self.files, block)?.closed(self.files, *base)]);
            return None;
        }
        let layers = chain.iter().rev().map(|link| self.files[*link].tokens.clone());
        match regdef_compiler::compile_layers(&Vec::from_iter(layers)) {
            Ok(compiled) => {
                let is_open = compiled.is_extensible();
                let verdict = if is_open { Verdict::Extensible } else { Verdict::Closed };
                self.verdicts.insert(block, verdict);
                Some(compiled)
            }
            Err(rejected) => {
                self.reject(block, &Vec::from_iter(rejected.diagnostics.iter().map(Problem::from)));
                None
            }
        }
    }

    fn reject(&mut self, block: BlockRef, problems: &[Problem]) {
        problems.iter().for_each(|problem| self.files.report(problem, block));
        let errors = problems.iter().filter(|problem| problem.lint.is_none()).count();
        self.verdicts.insert(block, Verdict::Broken { errors });
    }

    fn first_broken(&self, chain: &[BlockRef]) -> Option<(BlockRef, usize)> {
        chain.iter().find_map(|link| match self.verdicts.get(link)? {
            Verdict::Broken { errors } => Some((*link, *errors)),
            _ => None,
        })
    }
}

//! Compiles a module with each allocator, and times the two.

use crate::protocol::{self, Compiled, SMALL, Side, Times};
use crate::snapshot::Snapshot;
use crate::{AARCH64, X86_64, engine};
use cpu_time::ThreadTime;
use regalloc2::checker::Checker;
use regalloc2::{Block, Edit, Function, InstOrEdit, MachineEnv, Output, RegallocOptions};
use std::collections::HashMap;
use std::path::PathBuf;
use wasmtime::{Module, Result};

/// Allocates with Ion, or with regdef and the checker, and keeps what it sees.
#[derive(Default)]
struct Recorder {
    is_regdef: bool,
    ion: regalloc2::Ctx,
    regdef: regdef_alloc::regalloc2::Ctx,
    /// Our names, by Cranelift's. A trampoline has none.
    names: HashMap<String, String>,
    save: Vec<String>,
    records: Vec<Record>,
    listings: Vec<(String, String)>,
    failure: Option<String>,
}

struct Record {
    /// Cranelift's.
    name: String,
    snapshot: Snapshot,
    /// By number.
    edits: Vec<protocol::Block>,
    /// In the order of the code, with offsets in the function.
    blocks: Vec<protocol::Block>,
}

impl Recorder {
    fn with_regdef(
        &mut self,
        name: &str,
        function: &Snapshot,
        options: &RegallocOptions,
    ) -> Option<Output> {
        let output = regdef_alloc::regalloc2::run_with_ctx(
            function,
            &function.env,
            options,
            &mut self.regdef,
        );
        let checked = output.map_err(|error| error.to_string()).and_then(|output| {
            let mut checker = Checker::new(function, &function.env);
            checker.prepare(output);
            checker
                .run()
                .map_err(|errors| format!("regalloc2's checker rejects it: {errors:?}"))?;
            Ok(output.clone())
        });
        let name = self.names.get(name).map_or(name, String::as_str);
        if checked.is_err() || self.save.iter().any(|wanted| wanted == name) {
            self.listings
                .extend(self.regdef.listing().map(|listing| (name.into(), listing.to_string())));
        }
        checked.map_err(|error| self.failure = Some(format!("{name}: {error}"))).ok()
    }
}

impl regalloc_hook::Hook for Recorder {
    fn allocate(
        &mut self,
        name: &str,
        function: &dyn Function,
        env: &MachineEnv,
        options: &RegallocOptions,
    ) -> Result<Output, String> {
        let snapshot = Snapshot::of(function, env);
        let is_ours = self.is_regdef && self.failure.is_none();
        // Cranelift would panic at an error. So after one Ion sees it through, and the code is dropped.
        let output = match is_ours.then(|| self.with_regdef(name, &snapshot, options)).flatten() {
            Some(output) => output,
            None => {
                let output = regalloc2::run_with_ctx(&snapshot, env, options, &mut self.ion);
                output.map_err(|error| error.to_string())?.clone()
            }
        };
        let edits = count_edits(&snapshot, &output);
        self.records.push(Record { name: name.into(), snapshot, edits, blocks: Vec::new() });
        Ok(output)
    }

    fn start_block(&mut self, block: usize, offset: u32) {
        let record = self.records.last_mut().expect("code should follow an allocation");
        // Cranelift takes back the branches that turn out to be needless.
        let start = offset as usize;
        for earlier in record.blocks.iter_mut().rev().take_while(|earlier| earlier.start > start) {
            earlier.start = start;
        }
        // The prologue counts with the first block.
        let start = if record.blocks.is_empty() { 0 } else { start };
        record.blocks.push(protocol::Block { start, ..record.edits[block].clone() });
    }
}

fn count_edits(function: &Snapshot, output: &Output) -> Vec<protocol::Block> {
    let blocks = function.loop_depths().into_iter().enumerate().map(|(number, loop_depth)| {
        let mut block = protocol::Block { number, loop_depth, ..Default::default() };
        for item in output.block_insts_and_edits(function, Block::new(number)) {
            match item {
                InstOrEdit::Edit(Edit::Move { from, .. }) if from.is_stack() => block.loads += 1,
                InstOrEdit::Edit(Edit::Move { to, .. }) if to.is_stack() => block.stores += 1,
                InstOrEdit::Edit(_) => block.moves += 1,
                InstOrEdit::Inst(_) => {}
            }
        }
        block
    });
    blocks.collect()
}

fn compile_with(recorder: Recorder, triple: &str, wasm: &[u8]) -> Result<(Recorder, Vec<u8>)> {
    let engine = engine(triple)?;
    let (recorder, code) = regalloc_hook::with(recorder, || engine.precompile_module(wasm));
    Ok((recorder, code?))
}

fn load(code: &[u8]) -> Result<Module> {
    // SAFETY: the same engine has just compiled it.
    unsafe { Module::deserialize(&engine(X86_64)?, code) }
}

/// Cranelift's name for the `nth` function that the module defines.
fn cranelift_name(nth: usize) -> String {
    format!("u0:{nth}")
}

pub fn compile(
    wasm: &[u8],
    paths: &[PathBuf; 2],
    rounds: usize,
    save: &[String],
) -> Result<Compiled> {
    let (ion, code) = compile_with(Recorder::default(), X86_64, wasm)?;
    std::fs::write(&paths[0], &code)?;
    let module = load(&code)?;
    let names = HashMap::from_iter(module.functions().enumerate().map(|(nth, function)| {
        (cranelift_name(nth), function.name.unwrap_or(format!("f{}", function.index.as_u32())))
    }));
    let regdef = |save: &[String]| Recorder {
        is_regdef: true,
        names: names.clone(),
        save: save.into(),
        ..Recorder::default()
    };

    let (ours, code) = compile_with(regdef(save), X86_64, wasm)?;
    let mut compiled =
        Compiled { listings: ours.listings, failure: ours.failure, ..Compiled::default() };
    if compiled.failure.is_none() {
        let (other, _) = compile_with(regdef(&[]), AARCH64, wasm)?;
        compiled.listings.extend(other.listings);
        compiled.failure = other.failure.map(|failure| format!("for AArch64, {failure}"));
    }
    if compiled.failure.is_some() {
        return Ok(compiled);
    }
    std::fs::write(&paths[1], &code)?;
    compiled.has_start = module.get_export("_start").is_some();
    compiled.sides =
        [side(&module, &ion.records, &names), side(&load(&code)?, &ours.records, &names)];

    let functions = ion.records.iter().filter(|record| names.contains_key(&record.name));
    let functions = Vec::from_iter(functions.map(|record| &record.snapshot));
    let options = RegallocOptions::default();
    for _ in 0..rounds {
        let (mut ion, mut regdef) = Default::default();
        compiled.sides[0].times.push(time(&functions, |function| {
            regalloc2::run_with_ctx(function, &function.env, &options, &mut ion).is_ok()
        }));
        compiled.sides[1].times.push(time(&functions, |function| {
            regdef_alloc::regalloc2::run_with_ctx(function, &function.env, &options, &mut regdef)
                .is_ok()
        }));
    }
    Ok(compiled)
}

fn side(module: &Module, records: &[Record], names: &HashMap<String, String>) -> Side {
    let records: HashMap<_, _> = records.iter().map(|record| (&record.name, record)).collect();
    let functions = module.functions().enumerate().map(|(nth, function)| {
        let record = records[&cranelift_name(nth)];
        let mut blocks = record.blocks.clone();
        for block in &mut blocks {
            block.start += function.offset;
        }
        let (name, insts) = (names[&record.name].clone(), record.snapshot.num_insts());
        protocol::Function { name, insts, end: function.offset + function.len, blocks }
    });
    Side { functions: functions.collect(), times: Vec::new() }
}

fn time(functions: &[&Snapshot], mut allocate: impl FnMut(&Snapshot) -> bool) -> Times {
    let [small, large] = [true, false].map(|are_small| {
        let start = ThreadTime::now();
        for function in
            functions.iter().filter(|function| (function.num_insts() < SMALL) == are_small)
        {
            assert!(allocate(function), "it was allocated before");
        }
        start.elapsed()
    });
    Times { all: small + large, small }
}

//! What a module may import: a little of WASI, and of what Emscripten's JavaScript would give it.
//!
//! There are no files, no environment and no input, and the clock stands still, so that each run is
//! the same. Any other import traps when it is called.

use std::fmt;
use wasmtime::error::Context;
use wasmtime::{AsContextMut, Caller, ExternType, Func, Instance, Memory, Module, Result, Store};
use wasmtime::{Extern, Val, ValType, bail};

// WASI's numbers.
const BAD_DESCRIPTOR: i64 = 8;
const NO_SUCH_FILE: i64 = 44;

#[derive(Default)]
pub struct Host {
    /// All that it has printed, on either stream.
    pub output: Vec<u8>,
    arguments: Vec<String>,
    memory: Option<Memory>,
}

/// Why an import unwinds the module's stack.
#[derive(Debug)]
pub enum Unwind {
    Exit(i64),
    Longjmp,
}

impl fmt::Display for Unwind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Exit(status) => write!(f, "exit status {status}"),
            Self::Longjmp => f.write_str("a longjmp that nothing catches"),
        }
    }
}

impl std::error::Error for Unwind {}

/// A module that is ready to be called. Every number is an `i64` here, whatever its type there.
pub struct Guest {
    pub store: Store<Host>,
    instance: Instance,
}

impl Guest {
    /// `renamed` has the real names of imports that a minifier has shortened.
    pub fn new(module: &Module, arguments: Vec<String>, renamed: &[(&str, &str)]) -> Result<Self> {
        let mut store = Store::new(module.engine(), Host { arguments, ..Host::default() });
        let mut imports = Vec::<Extern>::new();
        for import in module.imports() {
            let real = renamed.iter().find(|(short, _)| *short == import.name());
            let name = real.map_or(import.name(), |(_, real)| real).to_string();
            imports.push(match import.ty() {
                ExternType::Memory(ty) => {
                    let memory = Memory::new(&mut store, ty)?;
                    store.data_mut().memory = Some(memory);
                    memory.into()
                }
                ExternType::Func(ty) => {
                    let returns = ty.results().next();
                    let function =
                        Func::new(&mut store, ty, move |mut caller, arguments, results| {
                            let arguments = Vec::from_iter(arguments.iter().map(number_of));
                            let result = serve(&mut caller, &name, &arguments)?;
                            if let Some(ty) = &returns {
                                results[0] = value_of(result, ty);
                            }
                            Ok(())
                        });
                    function.into()
                }
                _ => {
                    bail!("the module imports `{name}`, and only functions and a memory are given")
                }
            });
        }
        let instance = Instance::new(&mut store, module, &imports)?;
        if let Some(memory) = instance.get_memory(&mut store, "memory") {
            store.data_mut().memory = Some(memory);
        }
        Ok(Self { store, instance })
    }

    pub fn call(&mut self, name: &str, arguments: &[i64]) -> Result<i64> {
        let function = self.instance.get_func(&mut self.store, name);
        call(
            &mut self.store,
            function.with_context(|| format!("the module exports no `{name}`"))?,
            arguments,
        )
    }

    /// Copies `text` to memory from the module's `malloc`, with a zero after it.
    pub fn put_string(&mut self, malloc: &str, text: &str) -> Result<i64> {
        let address = self.call(malloc, &[text.len() as i64 + 1])?;
        write(&mut self.store, address, &[text.as_bytes(), &[0]].concat())?;
        Ok(address)
    }

    pub fn word_at(&mut self, address: i64) -> Result<i64> {
        read_word(&mut self.store, address)
    }

    /// It is empty for the null pointer.
    pub fn string_at(&mut self, address: i64) -> Result<String> {
        let bytes = memory(&mut self.store)?.data(&self.store).iter().skip(address as usize);
        let bytes = Vec::from_iter(bytes.take_while(|byte| **byte != 0 && address != 0).copied());
        Ok(String::from_utf8_lossy(&bytes).into())
    }
}

fn number_of(value: &Val) -> i64 {
    match *value {
        Val::I32(number) => (number as u32).into(),
        Val::I64(number) => number,
        _ => 0,
    }
}

fn value_of(number: i64, ty: &ValType) -> Val {
    match ty {
        ValType::I64 => Val::I64(number),
        ValType::F64 => Val::F64((number as f64).to_bits()),
        _ => Val::I32(number as i32),
    }
}

fn call(
    mut store: impl AsContextMut<Data = Host>,
    function: Func,
    arguments: &[i64],
) -> Result<i64> {
    let ty = function.ty(&store);
    let arguments = Vec::from_iter(
        arguments.iter().zip(ty.params()).map(|(number, ty)| value_of(*number, &ty)),
    );
    let mut results = vec![Val::I32(0); ty.results().len()];
    function.call(&mut store, &arguments, &mut results)?;
    Ok(results.first().map_or(0, number_of))
}

fn memory(store: impl AsContextMut<Data = Host>) -> Result<Memory> {
    store.as_context().data().memory.context("the module neither imports nor exports a memory")
}

fn read(mut store: impl AsContextMut<Data = Host>, address: i64, len: i64) -> Result<Vec<u8>> {
    let bytes = memory(&mut store)?.data(store.as_context()).iter().skip(address as usize);
    let bytes = Vec::from_iter(bytes.take(len as usize).copied());
    if bytes.len() < len as usize {
        bail!("the module passes an address outside its memory");
    }
    Ok(bytes)
}

fn read_word(store: impl AsContextMut<Data = Host>, address: i64) -> Result<i64> {
    Ok(read(store, address, 4)?.iter().rev().fold(0, |word, byte| word << 8 | i64::from(*byte)))
}

fn write(mut store: impl AsContextMut<Data = Host>, address: i64, bytes: &[u8]) -> Result<()> {
    Ok(memory(&mut store)?.write(&mut store, address as usize, bytes)?)
}

fn write_word(store: impl AsContextMut<Data = Host>, address: i64, word: i64) -> Result<()> {
    write(store, address, &(word as u32).to_le_bytes())
}

fn serve(caller: &mut Caller<'_, Host>, name: &str, arguments: &[i64]) -> Result<i64> {
    match (name, arguments) {
        ("fd_write", &[_, list, count, written]) => {
            let mut bytes = Vec::new();
            for entry in (0..count).map(|nth| list + 8 * nth) {
                let (address, len) =
                    (read_word(&mut *caller, entry)?, read_word(&mut *caller, entry + 4)?);
                bytes.extend(read(&mut *caller, address, len)?);
            }
            write_word(&mut *caller, written, bytes.len() as i64)?;
            caller.data_mut().output.extend(bytes);
        }
        ("fd_read", &[_, _, _, read]) => write_word(caller, read, 0)?,
        ("args_sizes_get" | "environ_sizes_get", &[count, size]) => {
            let strings =
                if name == "args_sizes_get" { caller.data().arguments.clone() } else { Vec::new() };
            write_word(&mut *caller, count, strings.len() as i64)?;
            write_word(caller, size, strings.iter().map(|text| text.len() as i64 + 1).sum())?;
        }
        ("args_get", &[list, mut address]) => {
            for (nth, text) in (0..).zip(caller.data().arguments.clone()) {
                write_word(&mut *caller, list + 4 * nth, address)?;
                write(&mut *caller, address, &[text.as_bytes(), &[0]].concat())?;
                address += text.len() as i64 + 1;
            }
        }
        ("clock_time_get", &[_, _, time]) => write(caller, time, &[0; 8])?,
        ("random_get", &[address, len]) => write(caller, address, &vec![4; len as usize])?,
        ("environ_get" | "emscripten_date_now" | "emscripten_get_now" | "_tzset_js", _) => {}
        ("fd_close" | "fd_fdstat_get" | "fd_prestat_get" | "fd_seek", _) => {
            return Ok(BAD_DESCRIPTOR);
        }
        ("__syscall_openat", _) => return Ok(-NO_SUCH_FILE),
        ("proc_exit", &[status]) => return Err(Unwind::Exit(status).into()),
        ("emscripten_resize_heap", &[bytes]) => {
            let memory = memory(&mut *caller)?;
            let more = (bytes as u64).div_ceil(1 << 16).saturating_sub(memory.size(&*caller));
            return Ok(memory.grow(caller, more).is_ok().into());
        }
        ("_emscripten_throw_longjmp", _) => return Err(Unwind::Longjmp.into()),
        (_, &[index, ref rest @ ..]) if name.starts_with("invoke_") => {
            return invoke(caller, index, rest);
        }
        _ => bail!("the module calls `{name}`, which this host lacks"),
    }
    Ok(0)
}

/// Calls a function of the table, and catches a `longjmp` for the `setjmp` of the caller.
fn invoke(caller: &mut Caller<'_, Host>, index: i64, arguments: &[i64]) -> Result<i64> {
    let export = |caller: &mut Caller<'_, Host>, name: &str, arguments: &[i64]| {
        let function = caller.get_export(name).and_then(Extern::into_func);
        call(
            caller,
            function.with_context(|| format!("the module exports no `{name}`"))?,
            arguments,
        )
    };
    let table = caller.get_export("__indirect_function_table").and_then(Extern::into_table);
    let entry = table.and_then(|table| table.get(&mut *caller, index as u64));
    let function =
        entry.and_then(|entry| entry.as_func()?.copied()).context("it invokes no function")?;
    let stack = export(caller, "stackSave", &[])?;
    match call(&mut *caller, function, arguments) {
        Err(error) if matches!(error.downcast_ref(), Some(Unwind::Longjmp)) => {
            export(caller, "stackRestore", &[stack])?;
            export(caller, "setThrew", &[1, 0])
        }
        result => result,
    }
}

//! Runs a module: one of the pinned libraries on a script, or any program from its `_start`.

use crate::host::{Guest, Unwind};
use crate::protocol::Driver;
use wasmtime::{Module, Result, Trap, bail};

/// Gives what it prints.
pub fn run(module: &Module, driver: Driver) -> Result<Vec<u8>> {
    match driver {
        Driver::Start(arguments) => start(module, arguments),
        Driver::Lua(script) => lua(module, &script),
        Driver::Sqlite(script) => sqlite(module, &script),
        Driver::QuickJs(script) => quickjs(module, &script),
    }
}

/// How it ends is part of its output.
fn start(module: &Module, arguments: Vec<String>) -> Result<Vec<u8>> {
    let mut guest = Guest::new(module, [vec!["program".into()], arguments].concat(), &[])?;
    let end = match guest.call("_start", &[]) {
        Ok(_) => Unwind::Exit(0).to_string(),
        Err(error) => match (error.downcast_ref::<Unwind>(), error.downcast_ref::<Trap>()) {
            (Some(exit), _) => exit.to_string(),
            (_, Some(trap)) => trap.to_string(),
            _ => return Err(error),
        },
    };
    Ok([guest.store.into_data().output, end.into_bytes()].concat())
}

fn lua(module: &Module, script: &str) -> Result<Vec<u8>> {
    let mut guest = Guest::new(module, Vec::new(), &[])?;
    guest.call("emscripten_stack_init", &[])?;
    guest.call("__wasm_call_ctors", &[])?;
    let script = guest.put_string("malloc", script)?;
    let state = guest.call("luaL_newstate", &[])?;
    guest.call("luaL_openlibs", &[state])?;
    if guest.call("luaL_loadstring", &[state, script])? != 0
        || guest.call("lua_pcallk", &[state, 0, 0, 0, 0, 0])? != 0
    {
        let message = guest.call("lua_tolstring", &[state, -1, 0])?;
        bail!("the script fails: {}", guest.string_at(message)?);
    }
    guest.call("lua_close", &[state])?;
    Ok(guest.store.into_data().output)
}

fn sqlite(module: &Module, script: &str) -> Result<Vec<u8>> {
    const ROW: i64 = 100;
    let mut guest = Guest::new(module, Vec::new(), &[])?;
    guest.call("__wasm_call_ctors", &[])?;
    let (name, mut rest) =
        (guest.put_string("malloc", ":memory:")?, guest.put_string("malloc", script)?);
    // Two words, for what the library hands back.
    let cells = guest.call("malloc", &[8])?;
    let mut status = guest.call("sqlite3_open", &[name, cells])?;
    let database = guest.word_at(cells)?;
    let mut output = String::new();
    while status == 0 {
        status = guest.call("sqlite3_prepare_v2", &[database, rest, -1, cells, cells + 4])?;
        let statement = guest.word_at(cells)?;
        if statement == 0 {
            break;
        }
        rest = guest.word_at(cells + 4)?;
        while guest.call("sqlite3_step", &[statement])? == ROW {
            for column in 0..guest.call("sqlite3_column_count", &[statement])? {
                let text = guest.call("sqlite3_column_text", &[statement, column])?;
                output += &(guest.string_at(text)? + "|");
            }
            output += "\n";
        }
        status = guest.call("sqlite3_finalize", &[statement])?;
    }
    if status != 0 {
        let message = guest.call("sqlite3_errmsg", &[database])?;
        bail!("the script fails: {}", guest.string_at(message)?);
    }
    Ok(output.into_bytes())
}

/// This build's names are minified. Its `emscripten-module.mjs` says what they were.
fn quickjs(module: &Module, script: &str) -> Result<Vec<u8>> {
    const IMPORTS: [(&str, &str); 5] = [
        ("c", "fd_write"),
        ("e", "environ_get"),
        ("f", "environ_sizes_get"),
        ("k", "emscripten_resize_heap"),
        ("p", "emscripten_date_now"),
    ];
    let [constructors, malloc, new_runtime, new_context] = ["u", "v", "K", "N"];
    let [eval, resolve_exception, get_string] = ["pa", "na", "$"];

    let mut guest = Guest::new(module, Vec::new(), &IMPORTS)?;
    guest.call(constructors, &[])?;
    let (text, name) = (guest.put_string(malloc, script)?, guest.put_string(malloc, "work.js")?);
    let runtime = guest.call(new_runtime, &[])?;
    let context = guest.call(new_context, &[runtime, 0])?;
    let value = guest.call(eval, &[context, text, script.len() as i64, name, 0, 0])?;
    let exception = guest.call(resolve_exception, &[context, value])?;
    let string =
        guest.call(get_string, &[context, if exception == 0 { value } else { exception }])?;
    let string = guest.string_at(string)?;
    if exception != 0 {
        bail!("the script fails: {string}");
    }
    Ok(string.into_bytes())
}

//! A plugin for qemu that counts how often each instruction runs. The program is not changed.
//!
//! `-plugin libcounter.so,counts=FILE` writes lines of an address and a count, both in decimal.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock};

type Id = u64;
type Handle = *mut c_void;

unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: Id, callback: extern "C" fn(Id, Handle));
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Handle,
        callback: extern "C" fn(c_uint, &'static AtomicU64),
        flags: c_int,
        data: &'static AtomicU64,
    );
    fn qemu_plugin_register_atexit_cb(id: Id, callback: extern "C" fn(Id, Handle), data: Handle);
    fn qemu_plugin_tb_n_insns(block: Handle) -> usize;
    fn qemu_plugin_tb_get_insn(block: Handle, nth: usize) -> Handle;
    fn qemu_plugin_insn_vaddr(instruction: Handle) -> u64;
}

/// The version of the interface in qemu 7.2.
#[unsafe(export_name = "qemu_plugin_version")]
static VERSION: c_int = 1;

static PATH: OnceLock<String> = OnceLock::new();
/// The addresses of each translated block, and how often it has run.
static BLOCKS: Mutex<Vec<(Vec<u64>, &AtomicU64)>> = Mutex::new(Vec::new());

#[unsafe(export_name = "qemu_plugin_install")]
unsafe extern "C" fn install(id: Id, _: Handle, count: c_int, list: *const *const c_char) -> c_int {
    // SAFETY: qemu passes `count` C strings.
    let argument = (count == 1).then(|| unsafe { CStr::from_ptr(*list) }.to_string_lossy());
    let Some(path) = argument.as_ref().and_then(|text| text.strip_prefix("counts=")) else {
        eprintln!("the counter takes one argument, counts=FILE");
        return 1;
    };
    PATH.get_or_init(|| path.into());
    // SAFETY: `id` is this plugin's, and the callbacks have the types that qemu declares.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
        qemu_plugin_register_atexit_cb(id, on_exit, std::ptr::null_mut());
    }
    0
}

extern "C" fn on_translation(_: Id, block: Handle) {
    let runs: &AtomicU64 = Box::leak(Box::default());
    // SAFETY: `block` and its instructions are valid during this callback, and `runs` for ever.
    let addresses = unsafe {
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, runs);
        let address = |nth| qemu_plugin_insn_vaddr(qemu_plugin_tb_get_insn(block, nth));
        (0..qemu_plugin_tb_n_insns(block)).map(address).collect()
    };
    BLOCKS.lock().unwrap().push((addresses, runs));
}

extern "C" fn on_run(_: c_uint, runs: &'static AtomicU64) {
    runs.fetch_add(1, Ordering::Relaxed);
}

extern "C" fn on_exit(_: Id, _: Handle) {
    let mut counts = BTreeMap::<u64, u64>::new();
    for (addresses, runs) in BLOCKS.lock().unwrap().iter() {
        for address in addresses {
            *counts.entry(*address).or_default() += runs.load(Ordering::Relaxed);
        }
    }
    let mut text = String::new();
    for (address, count) in counts {
        writeln!(text, "{address} {count}").unwrap();
    }
    std::fs::write(PATH.get().unwrap(), text).expect("the counts should be written");
}

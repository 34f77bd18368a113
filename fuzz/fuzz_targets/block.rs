//! Any tokens expand to items or to errors, and never panic.

#![no_main]

use proc_macro2::TokenStream;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(block) = text.parse::<TokenStream>() {
        let expanded = regdef_compiler::expand(&"regdef".parse().unwrap(), block).to_string();
        // A block that fails must say why.
        assert!(expanded.contains("compile_error") || expanded.contains("__impl_queries"));
    }
});

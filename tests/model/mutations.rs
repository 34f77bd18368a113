//! Damages the shipped declarations, token by token. Whatever comes of it must be errors that point
//! into the block, or tables that agree with the model.

use crate::naive::{Coverage, Model};
use crate::support;
use proc_macro2::{Group, Literal, TokenStream, TokenTree};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::TestRunner;
use regdef::prelude::*;
use regdef_compiler::runtime::{self, Loaded, Reg};
use std::cell::Cell;

/// The model is quadratic, so large families are cut down first.
const SMALLER: [(&str, &str); 5] = [
    ("..1024]", "..48]"),
    ("..256]", "..48]"),
    ("..=256 -", "..=48 -"),
    ("..128]", "..24]"),
    ("(32, [v32", "(13, [v32"),
];

/// AMDGPU's tuples of these sizes are left out too. They are declared as the others are.
const SPARED_SIZES: [u32; 6] = [6, 7, 9, 10, 11, 12];

#[derive(Clone, Debug)]
enum Mutation {
    Delete(Index),
    Repeat(Index),
    SwapWithNext(Index),
    /// Replaces a token with another from the block.
    Replace(Index, Index),
    /// Replaces a name with another name, which is the likeliest to compile still.
    Rename(Index, Index),
    Renumber(Index, i64),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    let numbers = proptest::sample::select(&[0, 1, 2, 3, 5, 16, 33, 64, -1, 1 << 32, i64::MAX][..]);
    prop_oneof![
        1 => any::<Index>().prop_map(Mutation::Delete),
        1 => any::<Index>().prop_map(Mutation::Repeat),
        1 => any::<Index>().prop_map(Mutation::SwapWithNext),
        1 => any::<(Index, Index)>().prop_map(|(at, other)| Mutation::Replace(at, other)),
        2 => any::<(Index, Index)>().prop_map(|(at, other)| Mutation::Rename(at, other)),
        4 => (any::<Index>(), numbers).prop_map(|(at, number)| Mutation::Renumber(at, number)),
    ]
}

/// Every token, each group before those inside it.
fn flatten(tokens: TokenStream) -> Vec<TokenTree> {
    let with_inside = |token: TokenTree| match &token {
        TokenTree::Group(group) => [vec![token.clone()], flatten(group.stream())].concat(),
        _ => vec![token],
    };
    tokens.into_iter().flat_map(with_inside).collect()
}

/// Calls `edit` with the list that holds token number `target` of `flatten`, and its place there.
fn edit_at(
    tokens: TokenStream,
    target: &mut Option<usize>,
    edit: &dyn Fn(&mut Vec<TokenTree>, usize),
) -> TokenStream {
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    for at in 0..tokens.len() {
        let Some(left) = *target else { break };
        *target = left.checked_sub(1);
        if left == 0 {
            edit(&mut tokens, at);
        } else if let TokenTree::Group(group) = &tokens[at] {
            let mut edited = Group::new(group.delimiter(), edit_at(group.stream(), target, edit));
            edited.set_span(group.span());
            tokens[at] = edited.into();
        }
    }
    tokens.into_iter().collect()
}

fn mutate(block: TokenStream, mutation: &Mutation) -> TokenStream {
    let all = flatten(block.clone());
    let among = |index: &Index, wanted: fn(&TokenTree) -> bool| {
        *index.get(&(0..all.len()).filter(|at| wanted(&all[*at])).collect::<Vec<_>>())
    };
    let any = |index| among(index, |_| true);
    let name = |index| among(index, |token| matches!(token, TokenTree::Ident(_)));
    let edit = |target, edit: &dyn Fn(&mut Vec<TokenTree>, usize)| {
        edit_at(block.clone(), &mut Some(target), edit)
    };
    match mutation {
        Mutation::Delete(at) => edit(any(at), &|tokens, at| drop(tokens.remove(at))),
        Mutation::Repeat(at) => edit(any(at), &|tokens, at| tokens.insert(at, tokens[at].clone())),
        Mutation::SwapWithNext(at) => edit(any(at), &|tokens, at| {
            let next = (at + 1) % tokens.len();
            tokens.swap(at, next);
        }),
        Mutation::Replace(at, other) => {
            edit(any(at), &|tokens, at| tokens[at] = all[any(other)].clone())
        }
        Mutation::Rename(at, other) => {
            edit(name(at), &|tokens, at| tokens[at] = all[name(other)].clone())
        }
        Mutation::Renumber(at, number) => {
            edit(among(at, |token| matches!(token, TokenTree::Literal(_))), &|tokens, at| {
                let mut literal = Literal::i64_unsuffixed(*number);
                literal.set_span(tokens[at].span());
                tokens[at] = literal.into();
            })
        }
    }
}

/// Tells whether the last of `layers` compiles.
fn check(layers: &[TokenStream]) -> bool {
    match regdef_compiler::compile_layers(layers) {
        Err(rejected) => {
            assert!(rejected.diagnostics.iter().any(|diagnostic| diagnostic.lint.is_none()));
            // Only a block without its `struct` has no token to blame.
            for error in
                rejected.diagnostics.iter().filter(|error| !error.message.contains("has no name"))
            {
                assert!(!error.span.first.byte_range().is_empty(), "`{error}` should have a span");
            }
            false
        }
        Ok(compiled) => {
            runtime::load(&compiled);
            let model = Model::<Loaded>::of(&compiled, Coverage::Sample(4));
            model.check_registers();
            model.check_classes();
            assert!(Reg::count() > 0);
            true
        }
    }
}

/// The block of each shipped target.
fn blocks() -> Vec<Vec<TokenStream>> {
    let cut = |source: String, (large, small): &(&str, &str)| source.replace(large, small);
    let is_spared =
        |line: &str| SPARED_SIZES.iter().any(|size| line.trim().starts_with(&format!("({size}, ")));
    let block = |&(name, source): &(&str, &str)| {
        if name != "amdgpu" {
            return support::targets::layers(name);
        }
        let kept: Vec<&str> = source.lines().filter(|line| !is_spared(line)).collect();
        vec![support::targets::block_in(&SMALLER.iter().fold(kept.join("\n"), cut))]
    };
    regdef_targets::SOURCES.iter().map(block).collect()
}

#[test]
fn the_undamaged_declarations_compile() {
    for (layers, (name, _)) in blocks().into_iter().zip(regdef_targets::SOURCES) {
        let errors =
            regdef_compiler::compile_layers(&layers).err().map(|rejected| rejected.diagnostics);
        assert!(errors.is_none(), "{name}: {errors:?}");
    }
}

#[test]
fn a_damaged_declaration_gives_errors_or_right_tables() {
    let config = ProptestConfig { max_shrink_iters: 0, ..support::seeded(48) };
    let cases = config.cases;
    let blocks = blocks();
    let compiled = Cell::new(0);
    let outcome =
        TestRunner::new(config).run(&(0..blocks.len(), mutation()), |(target, mutation)| {
            let (block, bases) = blocks[target].split_last().unwrap();
            let compiles = check(&[bases, &[mutate(block.clone(), &mutation)]].concat());
            compiled.set(compiled.get() + u32::from(compiles));
            Ok(())
        });
    outcome.unwrap();
    // Otherwise the model would see nothing, or the mutations would do nothing.
    let fair = cases / 8..=cases * 7 / 8;
    assert!(fair.contains(&compiled.get()), "{} of {cases} mutants compile", compiled.get());
}

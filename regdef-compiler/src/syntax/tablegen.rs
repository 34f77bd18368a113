//! Hints for those who come from TableGen: how each of its forms is written here.

use crate::diagnostics::{Diagnostic, Result, Span};
use proc_macro2::{Delimiter, Group, TokenTree};

/// The regdef form of one of TableGen's set operators.
pub(super) fn operator_hint(name: &str) -> Option<String> {
    let (theirs, ours) = match name {
        "add" => ("(add A, B)", "`A | B`"),
        "sub" => ("(sub A, B)", "`A - B`"),
        "and" => ("(and A, B)", "`A & B`"),
        "sequence" => ("(sequence \"R%u\", 0, 7)", "`R[0..=7]`"),
        "decimate" => ("(decimate A, 2)", "`A.step_by(2)`"),
        "rotl" => ("(rotl A, 2)", "`A.rotate_left(2)`"),
        "rotr" => ("(rotr A, 2)", "`A.rev().rotate_left(2).rev()`"),
        "shl" => ("(shl A, 2)", "`A[2..]`"),
        "trunc" => ("(trunc A, 8)", "`A[..8]`"),
        "interleave" => ("(interleave A, B)", "`interleave(A, B)`"),
        _ => return None,
    };
    Some(format!("TableGen's `{theirs}` is written {ours}"))
}

/// The regdef form of one of TableGen's fields.
pub(super) fn key_hint(key: &str) -> Option<String> {
    let ours = match key {
        "SubRegs" | "SubRegIndices" => "`parts(sub0 = A, sub1 = B)`",
        "HWEncoding" => "`encoding = 3`",
        "DwarfNumbers" | "DwarfRegNum" => "`dwarf = 3`",
        "AsmName" | "RegAsmNames" => "`asm = \"r3\"`",
        "AltNames" => "`also = [\"ip\"]`, or a `match` on a mode in `asm`",
        "Aliases" => "`aliases = A | B`",
        "CostPerUse" => "`cost = 1`",
        "isConstant" => "`constant`",
        "MemberList" => "`regs = A | B`",
        "RegTypes" => "`types(i32, f32)`",
        "Size" => "`bits = 32`",
        "Offset" => "`offset = 32`",
        "Alignment" => "`align = 32`",
        "AltOrders" | "AltOrderSelect" => "`order = match SomeMode { .. }`",
        "CopyCost" => "`copy_cost = 2`",
        "AllocationPriority" => "`priority = 1`",
        "isAllocatable" => "`allocatable = false`",
        "TSFlags" => "`flags(A, B)`",
        "CoveredBySubRegs" | "isArtificial" => {
            return Some("leave it out: bits that no part covers are the register's own".into());
        }
        "let" => return Some("write `key = value,` with no `let`".into()),
        _ => return None,
    };
    Some(format!("TableGen's `{key}` is written {ours}"))
}

/// The regdef form of one of TableGen's statements.
pub(super) fn statement_hint(keyword: &str) -> Option<&'static str> {
    match keyword {
        "def" | "defm" => {
            Some("TableGen's `def R0 : Register<\"r0\">;` is written `reg R0 { bits = 32 }`")
        }
        "foreach" => Some("TableGen's `foreach i = 0...7 in` is written `for i in 0..=7`"),
        "defvar" => Some("TableGen's `defvar` is written `let`"),
        _ => None,
    }
}

/// Fails if `group`, which holds `inside`, is one of TableGen's sets: `(add A, B)`.
pub(super) fn check_not_dag(group: &Group, inside: &[TokenTree]) -> Result<()> {
    let [TokenTree::Ident(operator), operand, ..] = inside else { return Ok(()) };
    let operator = operator.to_string();
    let is_applied = match operand {
        TokenTree::Ident(_) | TokenTree::Literal(_) => true,
        TokenTree::Group(operand) => {
            operand.delimiter() == Delimiter::Parenthesis && operator != "interleave"
        }
        TokenTree::Punct(_) => false,
    };
    match operator_hint(&operator) {
        Some(hint) if is_applied && group.delimiter() == Delimiter::Parenthesis => {
            let message = format!("`({operator} ..)` is TableGen's syntax for a set");
            Diagnostic::error(Span::of(group.span()), message).help(hint).fail()
        }
        _ => Ok(()),
    }
}

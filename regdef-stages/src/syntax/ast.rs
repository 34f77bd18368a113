//! The syntax tree: a block as written, before any loop has run.

use super::keys::{
    ClassKeys, GdbKeys, IndexKeys, RegKeys, RoleKeys, SetKeys, SyntaxKeys, TupleKeys,
};
use crate::diagnostics::{Lint, Span};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::cell::OnceCell;
use std::rc::Rc;

pub struct Block {
    pub header: Option<Header>,
    pub statements: Vec<Statement>,
    /// Whether a mistake hid some declarations, so that unknown names prove nothing.
    pub is_incomplete: bool,
}

/// `pub struct Name;` or `pub struct Name: Base(param = value);`
#[derive(Clone)]
pub struct Header {
    pub attributes: Attributes,
    pub visibility: TokenStream,
    pub name: Rc<str>,
    pub span: Span,
    pub base: Option<Rc<Base>>,
}

/// The register file that a block extends.
pub struct Base {
    pub path: TokenStream,
    pub span: Span,
    pub arguments: Vec<Argument>,
}

/// `param = value`
pub struct Argument {
    pub name: Spanned<Rc<str>>,
    pub value: Expr,
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub docs: Rc<[String]>,
    pub allowed: Vec<Lint>,
    /// Where `#[no_serde]` is written.
    pub no_serde: Option<Span>,
    pub extensible: Option<Span>,
    pub non_exhaustive: Option<Span>,
    /// The paths in `#[derive(..)]`, but for the traits that the enums have anyway.
    pub derives: Option<Spanned<Vec<TokenStream>>>,
}

pub enum Statement {
    Let { pattern: Pattern, value: Expr },
    Param { name: Spanned<Rc<str>>, default: Expr },
    If { branches: Vec<Branch>, attributes: Attributes },
    For { pattern: Pattern, over: Expr, body: Vec<Statement>, attributes: Attributes },
    Item(Rc<Item>),
}

/// One pair of braces of an `if` around items.
pub struct Branch {
    /// `None` for the `else`.
    pub condition: Option<Expr>,
    pub body: Vec<Statement>,
}

/// What `let` and `for` bind.
pub enum Pattern {
    Variable(Rc<str>, Span),
    Ignored,
    Tuple(Vec<Pattern>, Span),
}

/// `keyword Name[family] { body }`
pub struct Item {
    pub attributes: Attributes,
    pub kind: ItemKind,
    pub name: Name,
    pub family: Option<Expr>,
    /// Whether the body has the key `name`. This is known even if the body had a mistake.
    pub has_name_key: bool,
    /// `None` if it had a mistake.
    pub body: Option<Body>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ItemKind {
    Flags,
    Mode,
    Index,
    Reg,
    Tuple,
    Class,
    Set,
    Roles,
    Data,
    Gdb,
    Syntax,
}

impl ItemKind {
    pub const ALL: [Self; 11] = [
        Self::Flags,
        Self::Mode,
        Self::Index,
        Self::Reg,
        Self::Tuple,
        Self::Class,
        Self::Set,
        Self::Roles,
        Self::Data,
        Self::Gdb,
        Self::Syntax,
    ];

    pub fn keyword(self) -> &'static str {
        match self {
            Self::Flags => "flags",
            Self::Mode => "mode",
            Self::Index => "index",
            Self::Reg => "reg",
            Self::Tuple => "tuple",
            Self::Class => "class",
            Self::Set => "set",
            Self::Roles => "roles",
            Self::Data => "data",
            Self::Gdb => "gdb",
            Self::Syntax => "syntax",
        }
    }

    /// Whether a name follows the keyword.
    pub fn is_named(self) -> bool {
        !matches!(self, Self::Flags | Self::Roles | Self::Gdb | Self::Syntax)
    }
}

pub enum Body {
    /// The body of `flags` and of `mode`.
    Variants(Vec<(Attributes, Name)>),
    Index(Box<IndexKeys>),
    Reg(Box<RegKeys>),
    Tuple(Box<TupleKeys>),
    Class(Box<ClassKeys>),
    Set(Box<SetKeys>),
    Roles(Box<RoleKeys>),
    Data(DataBody),
    Gdb(Box<GdbKeys>),
    Syntax(Box<SyntaxKeys>),
}

/// All of `data Reg::name: Type { set => value, .. }` but its name.
pub struct DataBody {
    pub holder: Holder,
    /// `None` in a further piece of a column.
    pub value_type: Option<TokenStream>,
    pub arms: Vec<DataArm>,
}

/// What has the values of a `data` column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Reg,
    Class,
}

pub struct DataArm {
    /// `None` for `_`.
    pub keys: Option<Expr>,
    pub keys_span: Span,
    pub value: Vec<Rust>,
}

/// A piece of the user's own Rust, in which the block's variables are to be replaced.
pub enum Rust {
    Plain(TokenTree),
    Group {
        delimiter: Delimiter,
        span: proc_macro2::Span,
        inside: Vec<Rust>,
    },
    /// An identifier where any value may stand.
    Value(Name, TokenTree),
    /// An identifier in a path or a call, where only another identifier may.
    Identifier(Name, TokenTree),
    Template(Expr),
}

/// A value, and where it is written.
#[derive(Clone, Copy)]
pub struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// An identifier, or several pasted with `~`.
#[derive(Clone)]
pub struct Name {
    pub segments: Vec<Rc<str>>,
    pub span: Span,
}

pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

pub enum ExprKind {
    /// Stands in for an expression whose mistake is reported.
    Invalid,
    None,
    Bool(bool),
    Int(i64),
    /// A literal that is too large for an integer, and so can only be a bit pattern.
    Wide(u128),
    Template(Vec<Piece>),
    Name(Name),
    /// `[a, b]` or `(a, b)`.
    List(Vec<Expr>),
    Range {
        start: Option<Box<Expr>>,
        end: Option<Box<Expr>>,
        is_inclusive: bool,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Operators, indexing and methods, applied left to right. A long union is not a deep tree.
    Chain(Box<Expr>, Vec<Link>),
    If {
        branches: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    Match(Match),
    Interleave(Vec<Expr>),
}

pub struct Link {
    pub kind: LinkKind,
    /// The operator, the brackets or the method's name.
    pub span: Span,
}

pub enum LinkKind {
    /// The operator as written, such as `<<`.
    Binary(&'static str, Expr),
    Index(Expr),
    StepBy(Expr),
    RotateLeft(Expr),
    Rev,
    SubReg(Expr),
    Min(Expr),
    Max(Expr),
    Bits(Vec<Expr>),
    Masked(Expr),
}

pub struct Match {
    pub mode: Name,
    pub arms: Vec<Arm>,
    /// Filled in by the next stage.
    pub checked: OnceCell<CheckedMatch>,
}

/// A `match` whose names are looked up.
pub struct CheckedMatch {
    /// The mode's position.
    pub mode: usize,
    /// For each value of the mode, the position of its arm.
    pub arm_of_value: Vec<usize>,
}

pub struct Arm {
    pub cases: Vec<Case>,
    pub value: Expr,
    pub span: Span,
}

/// Some values of a mode. `_` is the range without ends.
pub enum Case {
    One(Name),
    Range { start: Option<Name>, end: Option<Name>, is_inclusive: bool },
}

/// A piece of a string template.
pub enum Piece {
    Text(String),
    Value(Expr, Option<Format>),
}

/// What follows the colon in `{n:02x}`.
#[derive(Clone, Copy)]
pub struct Format {
    /// The least number of digits, padded with zeros.
    pub digits: usize,
    /// `b`, `o`, `x` or `X`; else decimal.
    pub radix: Option<char>,
}

//! The keys that each item takes, with an example of each for messages.
//!
//! A key is required unless its type is an `Option`.

use super::ast::{Expr, ItemKind, Name};
use super::values::{Entries, KeyValue};

/// What messages know of one key.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub name: &'static str,
    /// What follows the name where it is well written.
    pub example: &'static str,
    pub is_required: bool,
}

/// Declares the struct of an item's keys, their list, and how it is filled.
macro_rules! keys {
    ($name:ident { $($key:ident: $type:ty => $example:literal,)* $(..$shared:ident: $shared_type:ty)? }) => {
        pub(crate) struct $name {
            $(pub $key: $type,)*
            $(pub $shared: $shared_type,)?
        }

        impl $name {
            fn keys() -> Vec<Key> {
                let own = [$(Key {
                    name: stringify!($key),
                    example: $example,
                    is_required: <$type>::ABSENT.is_none(),
                }),*];
                own.into_iter()$(.chain(<$shared_type>::keys()))?.collect()
            }

            /// Reports the mistake of each value before it gives `None`.
            pub(super) fn read(entries: &Entries<'_>) -> Option<Self> {
                $(let $key = entries.value(stringify!($key));)*
                $(let $shared = <$shared_type>::read(entries);)?
                Some(Self { $($key: $key?,)* $($shared: $shared?,)? })
            }
        }
    };
}

keys!(IndexKeys {
    bits: Expr => " = 32",
    offset: Expr => " = 0",
    name: Option<Expr> => " = \"r\"",
    scalable: Option<Switch> => " = true",
});

keys!(RegisterKeys {
    name: Option<Expr> => " = \"r\"",
    asm: Option<Expr> => " = \"r\"",
    also: Option<Expr> => " = \"r\"",
    encoding: Option<Expr> => " = 2",
    dwarf: Option<Expr> => " = 2",
    also_dwarf: Option<Expr> => " = 2",
    cost: Option<Expr> => " = 2",
    flags: Option<Names> => "(A, B)",
    exists: Option<Switch> => " = true",
    big_endian: Option<Switch> => " = true",
});

keys!(RegKeys {
    bits: Option<Expr> => " = 32",
    parts: Option<Parts> => "(lo = A, hi = B)",
    aliases: Option<Expr> => " = R[0..8]",
    constant: Option<Switch> => " = true",
    scalable: Option<Switch> => " = true",
    squared: Option<Switch> => " = true",
    view: Option<Expr> => " = R.bits(0..4)",
    selects: Option<Expr> => " = [A, B]",
    by: Option<Expr> => " = BANK",
    reset: Option<Expr> => " = 0",
    writable: Option<Expr> => " = 0xff",
    write: Option<Expr> => " = zero",
    times_scale: Option<Switch> => " = true",
    ..register: RegisterKeys
});

keys!(TupleKeys {
    of: Option<Expr> => " = R[0..8]",
    size: Option<Expr> => " = 2",
    stride: Option<Expr> => " = 2",
    spacing: Option<Expr> => " = 2",
    wrap: Option<Switch> => " = true",
    index: Option<Expr> => " = sub",
    parts: Option<Parts> => "(lo = A, hi = B)",
    prefix: Option<Expr> => " = \"r\"",
    distinct: Option<Switch> => " = true",
    ..register: RegisterKeys
});

keys!(ClassKeys {
    regs: Expr => " = R[0..8]",
    order: Option<Expr> => " = R[0..8]",
    types: Option<Names> => "(i32, f32)",
    bits: Option<Expr> => " = 32",
    spill_bits: Option<Expr> => " = 32",
    align: Option<Expr> => " = 32",
    copy_cost: Option<Expr> => " = 2",
    priority: Option<Expr> => " = 2",
    allocatable: Option<Switch> => " = true",
    flags: Option<Names> => "(A, B)",
});

keys!(SetKeys {
    regs: Expr => " = R[0..8]",
});

keys!(RoleKeys {
    stack_pointer: Option<Expr> => " = R13",
    frame_pointer: Option<Expr> => " = R11",
    return_address: Option<Expr> => " = R14",
    program_counter: Option<Expr> => " = R15",
});

keys!(GdbKeys {
    architecture: Option<Expr> => " = \"riscv:rv32\"",
    osabi: Option<Expr> => " = \"none\"",
    big_endian: Option<Switch> => " = true",
    feature: Option<Expr> => " = \"org.gnu.gdb.riscv.cpu\"",
    regs: Option<Expr> => " = R[0..8]",
    name: Option<Expr> => " = \"r\"",
    bits: Option<Expr> => " = 32",
    offset: Option<Expr> => " = 0",
    types: Option<Names> => "(code_ptr)",
    group: Option<Expr> => " = \"system\"",
    fields: Option<Expr> => " = [A, B]",
});

keys!(SyntaxKeys {
    classes: Option<Expr> => " = [A, B]",
    form: Option<Expr> => " = list",
    of: Option<Expr> => " = R[0..8]",
    asm: Option<Expr> => " = \"r\"",
    suffix: Option<Expr> => " = \".\"",
    name: Option<Expr> => " = \"r\"",
    list_shorthand: Option<Expr> => " = Q",
    sigil: Option<Expr> => " = \"%\"",
});

/// `word`, or `word = condition`.
pub(crate) struct Switch(pub Expr);

/// `key(a, b)`
pub(crate) struct Names(pub Vec<Expr>);

/// `parts(index = value, ...)`, in the order written.
pub(crate) struct Parts(pub Vec<(Name, Expr)>);

pub(super) fn keys_of(kind: ItemKind) -> Vec<Key> {
    match kind {
        ItemKind::Flags | ItemKind::Mode | ItemKind::Data => Vec::new(),
        ItemKind::Index => IndexKeys::keys(),
        ItemKind::Reg => RegKeys::keys(),
        ItemKind::Tuple => TupleKeys::keys(),
        ItemKind::Class => ClassKeys::keys(),
        ItemKind::Set => SetKeys::keys(),
        ItemKind::Roles => RoleKeys::keys(),
        ItemKind::Gdb => GdbKeys::keys(),
        ItemKind::Syntax => SyntaxKeys::keys(),
    }
}

/// The key called `name`, in any item.
pub(super) fn find(name: &str) -> Option<Key> {
    ItemKind::ALL.into_iter().flat_map(keys_of).find(|key| key.name == name)
}

/// Writes the key with its example: `bits = 32`.
impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}", self.name, self.example)
    }
}

//! Fills the struct of an item's keys, and lists them for messages.

use super::ast::{Expr, ItemKind};
use super::values::{Entries, KeyValue};
pub(super) use regdef_stages::syntax::keys::*;

/// What messages know of one key.
#[derive(Clone, Copy)]
pub(super) struct Key {
    pub name: &'static str,
    /// What follows the name where it is well written.
    pub example: &'static str,
    pub is_required: bool,
}

/// The struct of an item's keys.
pub(super) trait Keys: Sized {
    fn keys() -> Vec<Key>;

    /// Reports the mistake of each value before it gives `None`.
    fn read(entries: &Entries<'_>) -> Option<Self>;
}

macro_rules! implement {
    ($name:ident { $($key:ident: $type:ty => $example:literal,)* $(..$shared:ident: $shared_type:ty)? }) => {
        impl Keys for $name {
            fn keys() -> Vec<Key> {
                let own = [$(Key {
                    name: stringify!($key),
                    example: $example,
                    is_required: <$type>::ABSENT.is_none(),
                }),*];
                own.into_iter()$(.chain(<$shared_type>::keys()))?.collect()
            }

            fn read(entries: &Entries<'_>) -> Option<Self> {
                $(let $key = entries.value(stringify!($key));)*
                $(let $shared = <$shared_type>::read(entries);)?
                Some(Self { $($key: $key?,)* $($shared: $shared?,)? })
            }
        }
    };
}
regdef_stages::for_each_list_of_keys!(implement);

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

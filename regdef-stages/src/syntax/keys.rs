//! The keys that each item takes, with an example of each for messages.
//!
//! A key is required unless its type is an `Option`.

use super::ast::{Expr, Name};

/// Calls `$then!` with the keys of each item: here to declare their struct, and in the parser to
/// fill it.
#[macro_export]
macro_rules! for_each_list_of_keys {
    ($then:ident) => {
        $then!(IndexKeys {
            bits: Expr => " = 32",
            offset: Expr => " = 0",
            name: Option<Expr> => " = \"r\"",
            scalable: Option<Switch> => " = true",
        });

        $then!(RegisterKeys {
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

        $then!(RegKeys {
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

        $then!(TupleKeys {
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

        $then!(ClassKeys {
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

        $then!(SetKeys {
            regs: Expr => " = R[0..8]",
        });

        $then!(RoleKeys {
            stack_pointer: Option<Expr> => " = R13",
            frame_pointer: Option<Expr> => " = R11",
            return_address: Option<Expr> => " = R14",
            program_counter: Option<Expr> => " = R15",
        });

        $then!(GdbKeys {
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

        $then!(SyntaxKeys {
            classes: Option<Expr> => " = [A, B]",
            form: Option<Expr> => " = list",
            of: Option<Expr> => " = R[0..8]",
            asm: Option<Expr> => " = \"r\"",
            suffix: Option<Expr> => " = \".\"",
            name: Option<Expr> => " = \"r\"",
            list_shorthand: Option<Expr> => " = Q",
            sigil: Option<Expr> => " = \"%\"",
        });
    };
}

macro_rules! declare {
    ($name:ident { $($key:ident: $type:ty => $example:literal,)* $(..$shared:ident: $shared_type:ty)? }) => {
        pub struct $name {
            $(pub $key: $type,)*
            $(pub $shared: $shared_type,)?
        }
    };
}
for_each_list_of_keys!(declare);

/// `word`, or `word = condition`.
pub struct Switch(pub Expr);

/// `key(a, b)`
pub struct Names(pub Vec<Expr>);

/// `parts(index = value, ...)`, in the order written.
pub struct Parts(pub Vec<(Name, Expr)>);

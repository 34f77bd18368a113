//! A user's program that has already taken the words that new features will want. If it stops
//! building, or warns, a feature has taken a name that was the user's.

#![deny(warnings)]

/// Calls `$then!` with the words for functions, modules and variables.
macro_rules! with_lower_words {
    ($then:ident $($argument:tt)*) => {
        $then! {
            $($argument)*
            above abi architecture argument asm_name bank banks base behaviour big_endian byte_offset call
            callee_saved caller_saved clobbers constant constant_value convention conventions csr
            data decode derived default_value exists exists_in extend extends extensible extension field
            existence feature fields form frame from_base frame_pointer gdb gdb_number group in_class is_view is_writable keep kind_of
            label link_register list load machine mask masked moves name names ones operand
            operands osabi owner param params parse_operand preserved program_counter read reg_list
            reset reset_value return_address role role_in roles shares_bank sigil sign spelling
            stack_pointer store suffix swap syntax times_scale to_base to_class
            try_from_base value view view_of views
            writable writable_bits write write_rule zero
        }
    };
}

/// Calls `$then!` with the words for types. A block has room for all of them as modes.
macro_rules! with_upper_words {
    ($then:ident $($argument:tt)*) => {
        $then! {
            $($argument)*
            Abi Allocator Bank Base Behaviour Convention Data Extension Field Frame Function
            Location Machine Name Operand Param RegList Reset Role Roles Signature Slot Suffix
            Syntax Type Value View Write
        }
    };
}

/// Calls `$then!` with the words for constants.
macro_rules! with_constant_words {
    ($then:ident $($argument:tt)*) => {
        $then! {
            $($argument)*
            ALL BANKS COUNT DATA FRAME_POINTER MOVES NAME NAMES PROGRAM_COUNTER RESET
            RETURN_ADDRESS ROLES STACK_POINTER VIEWS
        }
    };
}

/// What the user's functions return, so that a call which reaches one of regdef's cannot build.
#[derive(Debug, PartialEq)]
pub struct Mine;

mod extension;
mod in_blocks;
mod inherent;
mod items;

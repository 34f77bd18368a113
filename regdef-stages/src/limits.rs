//! How large a block may be. A limit is checked before the work is done, and is only ever raised.

use crate::diagnostics::{Diagnostic, Result, Span};

/// One bound on a block.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest count that is allowed.
    pub max: usize,
    /// What is counted.
    pub counted: &'static str,
    way_out: &'static str,
}

macro_rules! limits {
    ($($name:ident: $max:expr, $counted:literal, $way_out:literal;)*) => {
        $(
            #[doc = concat!("The most ", $counted, ".")]
            pub const $name: Limit = Limit { max: $max, counted: $counted, way_out: $way_out };
        )*

        /// Every limit.
        pub const ALL: &[Limit] = &[$($name),*];
    };
}

limits! {
    REGISTERS: 65_535, "registers",
        "tuples count too; declare fewer, or split the machine into several register files";
    INDICES: 4_096, "sub-register indices",
        "inferred ones count too, one for each place where one register lies in another";
    CLASSES: 4_096, "classes",
        "inferred ones count too: there is one for every way in which classes share registers";
    SUB_REGISTER_PAIRS: 16_000_000, "sub-register pairs",
        "each register counts once for each register in it; declare fewer or shorter tuples";
    LOOP_TURNS: 1_000_000, "loop turns", "the turns of nested loops multiply";
    STRING_BYTES: <regdef_tables::Texts>::MAX_LEN, "bytes in a string or name",
        "shorten it; a tuple's default name joins its members' names, and `name` replaces that";
    NESTING: 64, "levels of nesting", "name an inner part with `let`, or as a `set`";
    OPERATORS: 1_024, "operators in an expression",
        "write a long union as a list, `[a, b, c]`, which may have any length";
    REGISTER_BITS: 1 << 24, "bits in a register", "sizes, offsets and alignments are in bits";
    STORAGE_BITS: 1 << 31, "bits in all registers together", "sizes are in bits";
    UNITS: 1 << 17, "units", "each alias pair is a unit; registers that share parts need no alias";
    SELECTOR_BITS: 12, "bits in the fields of a `by`",
        "name a view of just the bits that matter, as in `view = CPSR.bits(0..5)`";
    LANES: 16_384, "lanes", "every start and end of an index cuts a lane";
    FLAGS: 64, "flags", "flags are the bits of a `u64`";
    MODES: 32, "modes", "merge modes that always change together";
    MODE_COMBINATIONS: 4_096, "combinations of mode values", "merge modes that always change together";
    LISTS: 65_535, "`tuple` and `set` items", "one `tuple` item makes any number of registers";
    VALUE_TYPES: 65_535, "value types", "a value type is a name in some class's `types(..)`";
    OPERAND_MEMBERS: <regdef_tables::OperandTable>::MOST_MEMBERS, "registers written in one operand",
        "write it by wider parts, or with `form = first`";
    RESPELLINGS: 65_535, "spellings from `syntax` items",
        "an item with `asm` counts each register of its `of`; let one item name many classes";
    VARIABLES: 1_024, "variables in scope", "a variable ends with the loop that it is in";
    STEPS: 400_000_000, "steps of work",
        "the block is too irregular for its size; declare fewer tuples, classes or modes";
}

impl Limit {
    /// Fails if `count` is past the limit.
    #[inline]
    pub fn check(&self, count: usize, span: Span) -> Result<()> {
        if count > self.max { Err(self.exceeded(span).into()) } else { Ok(()) }
    }

    /// The error of passing it at `span`.
    pub fn exceeded(&self, span: Span) -> Diagnostic {
        let message = format!("this is past the limit of {self}");
        Diagnostic::error(span, message).help(self.way_out).fatal()
    }
}

/// Writes `65,535 registers`.
impl std::fmt::Display for Limit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = self.max.to_string();
        for (done, digit) in digits.chars().enumerate() {
            let starts_group = done > 0 && (digits.len() - done).is_multiple_of(3);
            write!(f, "{}{digit}", if starts_group { "," } else { "" })?;
        }
        write!(f, " {}", self.counted)
    }
}

//! What conventions are made of: which values a rule takes, how it cuts them up, and what happens
//! when registers run short.

/// The sorts of type that a [`Rule`] tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// An integer or a pointer.
    Integer,
    /// A floating-point number.
    Float,
    /// A short vector.
    Vector,
    /// A struct, a union, an array or a complex number.
    Aggregate,
}

/// How a value is cut into pieces. A value that it does not describe is left to the next rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cut {
    /// Its bytes fill integer registers that follow one another in their list.
    Words,
    /// All of it goes in one float register, if one is wide enough.
    Float,
    /// It holds only floats of one size, or only vectors of one size, and no padding. Each gets a
    /// float register, and those follow one another in their list.
    Homogeneous {
        /// The most that it may hold.
        members: u32,
        /// The least size of each.
        min_bytes: u32,
    },
    /// It has at most 16 bytes or is one vector, and no member is misaligned. Each 8 bytes go in an
    /// integer register if they hold any integer, or else in a float register. This is System V's
    /// classification for x86-64.
    Eightbytes,
    /// However nested, it holds one float, two floats, or a float and an integer, and no union or
    /// pointer. Each gets a register of its own bank. This is RISC-V's flattening.
    Fields,
    /// It is a scalar or a vector inside aggregates of one member, and is cut as by
    /// [`Members`](Self::Members). It spends none of that budget.
    Sole,
    /// Each scalar in it starts a new integer register. So does each lane of a vector, but for
    /// those of 16 bits, which are packed. A union is its most aligned member and then single
    /// bytes, as is some padding to more than two words. This is how Clang cuts for AMDGPU.
    Members {
        /// An aggregate is taken only if it and the arguments before it have at most this many
        /// words. An array counts by its size, and a union as all of its members.
        budget: u32,
    },
    /// The caller makes a copy, and passes its address as it would an integer.
    Reference,
}

/// What becomes of an argument for which too few registers are free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shortage {
    /// It goes on the stack, and later arguments may take the registers.
    Stack,
    /// It goes on the stack, and no later argument gets a register of that bank.
    Close,
    /// It takes the registers that are left, and the rest of it goes on the stack. If an argument
    /// is there already, or the cut mixes banks, this is `Close`.
    Split,
    /// The next rule is tried.
    NextRule,
}

/// One way to pass some values. The first rule of a list that takes a value decides.
///
/// An argument that no rule takes goes on the stack. A result that gets no registers is written to
/// memory that the caller provides.
///
/// ```
/// use regdef::calls::{Cut, TypeKind, Rule, Shortage};
///
/// const RULES: &[Rule] = &[
///     Rule::new(Cut::Float).only(&[TypeKind::Float]).or(Shortage::NextRule),
///     Rule::new(Cut::Words).up_to(16).or(Shortage::Split),
///     Rule::new(Cut::Reference),
/// ];
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Rule {
    pub(super) cut: Cut,
    pub(super) shortage: Shortage,
    pub(super) is_aligned: bool,
    pub(super) is_packed: bool,
    pub(super) is_reversed: bool,
    pub(super) has_registers: bool,
    /// A bit for each [`TypeKind`].
    kinds: u8,
    max_bytes: u32,
    needs_power_of_two: bool,
}

impl Rule {
    /// Cuts values of every kind and size, with [`Shortage::Stack`].
    pub const fn new(cut: Cut) -> Self {
        Self {
            cut,
            shortage: Shortage::Stack,
            is_aligned: false,
            is_packed: false,
            is_reversed: false,
            has_registers: true,
            kinds: u8::MAX,
            max_bytes: u32::MAX,
            needs_power_of_two: false,
        }
    }

    /// Takes only values of these kinds.
    pub const fn only(mut self, mut kinds: &[TypeKind]) -> Self {
        self.kinds = 0;
        while let [kind, rest @ ..] = kinds {
            self.kinds |= 1 << *kind as u8;
            kinds = rest;
        }
        self
    }

    /// Takes only values of at most this size.
    pub const fn up_to(self, max_bytes: u32) -> Self {
        Self { max_bytes, ..self }
    }

    /// Takes only values whose size is a power of two.
    pub const fn powers_of_two(self) -> Self {
        Self { needs_power_of_two: true, ..self }
    }

    /// Says what happens when too few registers are free.
    pub const fn or(self, shortage: Shortage) -> Self {
        Self { shortage, ..self }
    }

    /// Aligns a value in its list of registers as it is in memory, so that one aligned to two
    /// words starts at an even place. A register that it skips stays unused.
    pub const fn aligned(self) -> Self {
        Self { is_aligned: true, ..self }
    }

    /// Of the registers in a row that a value takes, gives the last its lowest bytes. So a list
    /// can count down, as AVR's does, while each value counts up. It suits [`Cut::Words`] and
    /// [`Cut::Homogeneous`].
    pub const fn reversed(self) -> Self {
        Self { is_reversed: true, ..self }
    }

    /// Gives the values that it takes no registers, as if none were free.
    pub const fn on_stack(self) -> Self {
        Self { has_registers: false, ..self }
    }

    /// On the stack, gives a value only its own size and alignment, and not whole slots.
    pub const fn packed(self) -> Self {
        Self { is_packed: true, ..self }
    }

    #[inline]
    pub(super) fn takes(&self, kind: TypeKind, bytes: u32) -> bool {
        self.takes_power_of_two(kind, bytes)
            && (!self.needs_power_of_two || bytes.is_power_of_two())
    }

    /// The same, for a size that is a power of two.
    #[inline(always)]
    pub(super) fn takes_power_of_two(&self, kind: TypeKind, bytes: u32) -> bool {
        self.kinds & 1 << kind as u8 != 0 && bytes <= self.max_bytes
    }
}

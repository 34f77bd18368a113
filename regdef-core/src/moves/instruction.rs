//! What a target says of one of its moves.

use super::text::{Form, Token};
use crate::{RegisterClass, RegisterFile};

const MOST_EXCEPTED: usize = 8;

/// What an [`Instruction`] writes or reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Side<F: RegisterFile> {
    /// Any member of the class.
    Reg(F::Class),
    /// Bytes of the stack.
    Slot,
    /// Any number that has the instruction's bits.
    Constant,
}

impl<F: RegisterFile> Side<F> {
    /// The class, if this is a register.
    #[inline]
    pub const fn class(self) -> Option<F::Class> {
        match self {
            Self::Reg(class) => Some(class),
            _ => None,
        }
    }
}

/// One instruction that moves, swaps, loads, stores or makes a constant.
///
/// It carries the low [`bits`](Self::bits) of its source. The rest of its destination register is
/// taken to be lost, and so is what the register's [`write`](crate::behaviour::write) changes. It
/// must change nothing else, flags included.
///
/// Its text is its assembly, in which these stand for the operands:
///
/// | Text | Stands for |
/// |---|---|
/// | `{dst}`, `{src}` | A register's spelling, a slot's offset, or a constant in hexadecimal |
/// | `{dst.0}` to `{src.9}` | One of the register's [`parts`](crate::Register::parts) |
/// | `{dst.n}`, `{src.n}` | The register's encoding |
/// | `{{`, `}}` | A brace |
///
/// A part or an encoding that the register lacks is written as `<r0 has no part 2>`, which no
/// assembler takes.
///
/// # Panics
///
/// Each way to make one does if its text has any other brace. For a constant, that is an error at
/// compile time:
///
/// ```compile_fail,E0080
/// # regdef::register_file! { struct Cpu; reg A { bits = 8 } class Byte { regs = A } }
/// # use regdef::moves::Instruction;
/// const MOVE: Instruction<Cpu> = Instruction::copy(Class::Byte, Class::Byte, "mov {dest}, {src}");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Instruction<F: RegisterFile> {
    dst: Side<F>,
    src: Side<F>,
    text: &'static str,
    /// Without it, the classes say.
    bits: Option<u32>,
    is_swap: bool,
    pub(super) is_lossy: bool,
    spoils: Option<F::Class>,
    excepted: [Option<F::Reg>; MOST_EXCEPTED],
    pub(super) last_offset: u32,
    offset_step: u32,
}

// Naming the class's type lets the compiler infer the file from it.
impl<C: RegisterClass<File = F>, F: RegisterFile<Class = C>> Instruction<F> {
    /// A move to a member of `dst` from a member of `src`.
    pub const fn copy(dst: C, src: C, text: &'static str) -> Self {
        Self::new(Side::Reg(dst), Side::Reg(src), text)
    }

    /// An exchange of two members of `class`.
    pub const fn swap(class: C, text: &'static str) -> Self {
        Self { is_swap: true, ..Self::copy(class, class, text) }
    }

    /// A load of a member of `dst` from the stack.
    pub const fn load(dst: C, text: &'static str) -> Self {
        Self::new(Side::Reg(dst), Side::Slot, text)
    }

    /// A store of a member of `src` to the stack.
    pub const fn store(src: C, text: &'static str) -> Self {
        Self::new(Side::Slot, Side::Reg(src), text)
    }

    /// A write of any constant to a member of `dst`.
    pub const fn constant(dst: C, text: &'static str) -> Self {
        Self::new(Side::Reg(dst), Side::Constant, text)
    }
}

impl<F: RegisterFile> Instruction<F> {
    const fn new(dst: Side<F>, src: Side<F>, text: &'static str) -> Self {
        let mut unread = text;
        while let Some((token, rest)) = Token::first(unread) {
            if let Token::Operand { is_dst, form: Form::Encoding | Form::Part(_) } = token {
                let side = if is_dst { dst } else { src };
                assert!(side.class().is_some(), "only a register has parts and an encoding");
            }
            unread = rest;
        }
        assert!(
            unread.is_empty(),
            "an instruction's text can have `{{dst}}`, `{{src}}`, either with `.0` or `.n`, and \
             doubled braces"
        );
        Self {
            dst,
            src,
            text,
            bits: None,
            is_swap: false,
            is_lossy: false,
            spoils: None,
            excepted: [None; MOST_EXCEPTED],
            last_offset: u32::MAX,
            offset_step: 1,
        }
    }

    /// A store of any constant of `bits` bits to the stack.
    pub const fn store_constant(bits: u32, text: &'static str) -> Self {
        Self::new(Side::Slot, Side::Constant, text).with_bits(bits)
    }

    /// The same instruction, which carries only the low `bits` bits, as a store of a byte does.
    #[must_use]
    pub const fn with_bits(self, bits: u32) -> Self {
        Self { bits: Some(bits), ..self }
    }

    /// The same instruction, whose slot is at a multiple of `step` bytes that is at most `last`.
    #[must_use]
    pub const fn with_reach(self, last: u32, step: u32) -> Self {
        Self { last_offset: last, offset_step: step, ..self }
    }

    /// The same instruction at any distance, for a back end that rewrites the far ones itself.
    #[must_use]
    pub const fn with_far_reach(self) -> Self {
        Self { last_offset: u32::MAX, ..self }
    }

    /// The same instruction, which takes none of `regs` either, though its classes have them.
    ///
    /// # Panics
    ///
    /// If that makes more than eight. For a constant, that is an error at compile time.
    #[must_use]
    pub const fn except(mut self, mut regs: &[F::Reg]) -> Self {
        let mut at = 0;
        while let [reg, rest @ ..] = regs {
            assert!(at < MOST_EXCEPTED, "an instruction can except eight registers at most");
            if self.excepted[at].is_none() {
                self.excepted[at] = Some(*reg);
                regs = rest;
            }
            at += 1;
        }
        self
    }

    /// The same instruction, which also changes the rest of the member of `class` that starts at
    /// its destination, as AVX's moves do.
    #[must_use]
    pub const fn spoiling(self, class: F::Class) -> Self {
        Self { spoils: Some(class), ..self }
    }

    /// The same instruction, which is right only for a value that is meant for its destination. A
    /// GPU's read of one lane is such a move. No plan parks or forwards a value with it.
    #[must_use]
    pub const fn lossy(self) -> Self {
        Self { is_lossy: true, ..self }
    }

    /// The same instruction in another file, unless that lacks one of its classes. For a file that
    /// extends this one, the two functions are its `Reg::try_from_base` and `Class::try_from_base`.
    pub fn carry<G: RegisterFile>(
        self,
        reg: impl Fn(F::Reg) -> Option<G::Reg>,
        class: impl Fn(F::Class) -> Option<G::Class>,
    ) -> Option<Instruction<G>> {
        let side = |side| match side {
            Side::Reg(old) => class(old).map(Side::Reg),
            Side::Slot => Some(Side::Slot),
            Side::Constant => Some(Side::Constant),
        };
        Some(Instruction {
            dst: side(self.dst)?,
            src: side(self.src)?,
            text: self.text,
            bits: self.bits,
            is_swap: self.is_swap,
            is_lossy: self.is_lossy,
            spoils: if let Some(old) = self.spoils { Some(class(old)?) } else { None },
            excepted: self.excepted.map(|old| reg(old?)),
            last_offset: self.last_offset,
            offset_step: self.offset_step,
        })
    }

    /// What it writes.
    #[inline]
    pub const fn dst(&self) -> Side<F> {
        self.dst
    }

    /// What it reads.
    #[inline]
    pub const fn src(&self) -> Side<F> {
        self.src
    }

    /// Whether it also gives the source what the destination had.
    #[inline]
    pub const fn is_swap(&self) -> bool {
        self.is_swap
    }

    /// Whether it was said to be [`lossy`](Self::lossy).
    #[inline]
    pub const fn is_lossy(&self) -> bool {
        self.is_lossy
    }

    /// The class that it was said to be [`spoiling`](Self::spoiling).
    #[inline]
    pub const fn spoils(&self) -> Option<F::Class> {
        self.spoils
    }

    /// How many bits it carries. Unless it was told, those of the narrower of its classes.
    #[inline]
    pub fn bits(&self) -> u32 {
        let classes = [self.dst, self.src].into_iter().filter_map(Side::class);
        self.bits.or_else(|| classes.map(|class| class.bits()).min()).unwrap_or(0)
    }

    /// Whether it can have `reg` on its `side`, which is its [`dst`](Self::dst) or its
    /// [`src`](Self::src).
    #[inline]
    pub fn takes(&self, side: Side<F>, reg: F::Reg) -> bool {
        side.class().is_some_and(|it| it.contains(reg)) && !self.excepted.contains(&Some(reg))
    }

    /// Whether it can address a slot at `offset`.
    #[inline]
    pub const fn reaches(&self, offset: u32) -> bool {
        offset <= self.last_offset && offset.is_multiple_of(self.offset_step)
    }

    /// Its assembly, with `{dst}` and `{src}` for the operands.
    pub const fn text(&self) -> &'static str {
        self.text
    }

    /// The first word of its text.
    pub fn mnemonic(&self) -> &'static str {
        self.text.split_whitespace().next().unwrap_or_default()
    }
}

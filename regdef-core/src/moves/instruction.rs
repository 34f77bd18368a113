//! What a target says of one of its moves.

use super::addressing::Addressing;
use super::effects::any_above;
use super::text::{self, Form, Token};
use super::{Lanes, Place, Side, Source, Step};
use crate::behaviour::{self, Write};
use crate::queries::nesting;
use crate::roles::Role;
use crate::{Register, RegisterClass, RegisterFile};

const MOST_EXCEPTED: usize = 8;
const MOST_IMPLICIT: usize = 4;

/// One instruction that moves, swaps, loads, stores or makes a constant.
///
/// It carries the low [`bits`](Self::bits) of its source, or of each member if its class is
/// narrower than a tuple. The rest of its destination register is lost, unless it is
/// [`extending`](Self::extending). The bits above that register follow its
/// [`write`](crate::behaviour::write). It must change nothing else, flags included.
///
/// Its text is its assembly, in which these stand for the operands:
///
/// | Text | Stands for |
/// |---|---|
/// | `{dst}`, `{src}` | A register's spelling, a slot's offset, or a constant in hexadecimal |
/// | `{dst.0}` to `{src.9}` | One of the register's [`parts`](crate::Register::parts) |
/// | `{dst.n}`, `{src.n}` | The register's encoding |
/// | `{dst.i}`, `{src.i}` | Its position among the parts of the register that it is a part of |
/// | `{reads.0}` to `{reads.3}` | One of the registers that it is [`reading`](Self::reading) |
/// | `{lane}` | The [lane](Step::lane) |
/// | `{base}` | The register that has the slot's [`address`](Self::address) |
/// | `{tmp}`, `{units}` | In an address, a register to overwrite, and a count of [`scaling`](Self::scaling) units |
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
    /// How many bits it carries. If `None`, those of the narrower of its classes.
    bits: Option<u32>,
    is_swap: bool,
    is_lossy: bool,
    is_only_zero: bool,
    extension: Option<Write>,
    /// Whether its source must be extended. If `None`, the registers' `write` rules decide.
    needs_extension: Option<bool>,
    pub(super) implicit: [Option<F::Reg>; MOST_IMPLICIT],
    mask: Option<F::Reg>,
    lanes: Option<Lanes>,
    setup: Option<&'static str>,
    spoils: Option<F::Class>,
    excepted: [Option<F::Reg>; MOST_EXCEPTED],
    pub(super) addressing: Addressing,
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

    /// A write of the constant 0, and of no other, to a member of `dst`.
    pub const fn zero(dst: C, text: &'static str) -> Self {
        Self { is_only_zero: true, ..Self::constant(dst, text) }
    }

    /// A move to one of the `count` lanes of a member of `dst`, active or not, from a member of `src`
    /// that has one value for all lanes. No plan has it: an allocator spills with it.
    pub const fn lane_write(dst: C, src: C, count: u16, text: &'static str) -> Self {
        Self { lanes: Some(Lanes { count, are_written: true }), ..Self::copy(dst, src, text) }
    }

    /// The way back from a [`lane_write`](Self::lane_write).
    pub const fn lane_read(dst: C, src: C, count: u16, text: &'static str) -> Self {
        Self { lanes: Some(Lanes { count, are_written: false }), ..Self::copy(dst, src, text) }
    }
}

impl<F: RegisterFile> Instruction<F> {
    const fn new(dst: Side<F>, src: Side<F>, text: &'static str) -> Self {
        let new = Self::of_text(dst, src, text);
        assert!(!new.addressing.has_temporary, "only an `address` can have a `{{tmp}}`");
        new
    }

    pub(super) const fn of_text(dst: Side<F>, src: Side<F>, text: &'static str) -> Self {
        let (mut unread, mut addressing) = (text, Addressing::ANY);
        while let Some((token, rest)) = Token::first(unread) {
            addressing.is_indirect |= matches!(token, Token::Base);
            addressing.has_temporary |= matches!(token, Token::Temporary);
            if let Token::Operand {
                is_dst,
                form: Form::Encoding | Form::Position | Form::Part(_),
            } = token
            {
                let side = if is_dst { dst } else { src };
                assert!(side.class().is_some(), "only a register has parts and an encoding");
            }
            unread = rest;
        }
        assert!(
            unread.is_empty(),
            "an instruction's text can have `{{dst}}`, `{{src}}`, either with `.0`, `.n` or `.i`, \
             `{{reads.0}}`, `{{lane}}`, `{{base}}`, `{{tmp}}`, `{{units}}` and doubled braces"
        );
        let has_slot = matches!(dst, Side::Slot) || matches!(src, Side::Slot);
        assert!(has_slot || !addressing.is_indirect, "only a slot has a `{{base}}`");
        Self { text, addressing, ..Self::between(dst, src) }
    }

    /// A plain copy with no text.
    #[inline(always)]
    pub(super) const fn between(dst: Side<F>, src: Side<F>) -> Self {
        Self {
            dst,
            src,
            text: "",
            bits: None,
            is_swap: false,
            is_lossy: false,
            is_only_zero: false,
            extension: None,
            needs_extension: None,
            implicit: [None; MOST_IMPLICIT],
            mask: None,
            lanes: None,
            setup: None,
            spoils: None,
            excepted: [None; MOST_EXCEPTED],
            addressing: Addressing::ANY,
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

    /// The same instruction, which takes none of `regs` either, though its classes have them.
    ///
    /// # Panics
    ///
    /// If that makes more than eight. For a constant, that is an error at compile time.
    #[must_use]
    pub const fn except(self, regs: &[F::Reg]) -> Self {
        let excepted = append(self.excepted, regs);
        Self {
            excepted: excepted.expect("an instruction can except eight registers at most"),
            ..self
        }
    }

    /// The same instruction, which fills the rest of its destination register as `rule` says. A
    /// load of a byte that zero-extends is `.with_bits(8).extending(Write::Zero)`.
    ///
    /// # Panics
    ///
    /// For [`Write::Keep`]. An instruction that keeps the rest writes a narrower register.
    #[must_use]
    pub const fn extending(self, rule: Write) -> Self {
        assert!(!matches!(rule, Write::Keep), "an extension is zeros, ones or the sign");
        Self { extension: Some(rule), ..self }
    }

    /// The same instruction, which is or is not right only for a source that is boxed or
    /// sign-extended, as a write of its register leaves it.
    ///
    /// By default, a move or a swap between registers whose `write` is `ones` needs the box, as
    /// RISC-V's `fmv.s` does. No other instruction needs anything.
    #[must_use]
    pub const fn needing_extension(self, is_needed: bool) -> Self {
        Self { needs_extension: Some(is_needed), ..self }
    }

    /// The same instruction, which also reads `regs`, though they are no operands of it.
    ///
    /// A load or a store need not list its base: see [`reads`](Self::reads).
    ///
    /// # Panics
    ///
    /// If that makes more than four. For a constant, that is an error at compile time.
    #[must_use]
    pub const fn reading(self, regs: &[F::Reg]) -> Self {
        let implicit = append(self.implicit, regs);
        Self { implicit: implicit.expect("an instruction can list four registers at most"), ..self }
    }

    /// The same instruction, which is [`reading`](Self::reading) `new` in the place of `old`.
    #[must_use]
    #[doc(hidden)]
    pub fn replacing(self, old: F::Reg, new: F::Reg) -> Self {
        let implicit = self.implicit.map(|reg| if reg == Some(old) { Some(new) } else { reg });
        Self { implicit, ..self }
    }

    /// The same instruction, which acts only on the lanes that are active in `mask`, as a GPU's vector
    /// moves do. Unless it is [`lossy`](Self::lossy), what it writes has a value in each lane.
    #[must_use]
    pub const fn masked_by(self, mask: F::Reg) -> Self {
        Self { mask: Some(mask), ..self }
    }

    /// The same instruction, which traps on some values of the registers that it is
    /// [`reading`](Self::reading). `text` is an instruction that gives them values that will do,
    /// and changes nothing else, as RISC-V's `vsetivli` does for `vtype`.
    ///
    /// # Panics
    ///
    /// If it reads none, or `text` has a single brace.
    #[must_use]
    pub const fn with_setup(self, text: &'static str) -> Self {
        assert!(self.implicit[0].is_some(), "a setup needs `reading` first, to say what it sets");
        Self { setup: Some(Self::new(Side::Implicit, Side::Constant, text).text), ..self }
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

    /// The same instruction in another file, unless that lacks one of its classes or a register that
    /// it reads. For a file that extends this one, the two functions are its `Reg::try_from_base`
    /// and `Class::try_from_base`.
    pub fn carry<G: RegisterFile>(
        self,
        reg: impl Fn(F::Reg) -> Option<G::Reg>,
        class: impl Fn(F::Class) -> Option<G::Class>,
    ) -> Option<Instruction<G>> {
        let side = |side| match side {
            Side::Reg(old) => class(old).map(Side::Reg),
            Side::Slot => Some(Side::Slot),
            Side::Constant => Some(Side::Constant),
            Side::Implicit => Some(Side::Implicit),
        };
        if self.implicit().any(|old| reg(old).is_none()) {
            return None;
        }
        Some(Instruction {
            dst: side(self.dst)?,
            src: side(self.src)?,
            text: self.text,
            bits: self.bits,
            is_swap: self.is_swap,
            is_lossy: self.is_lossy,
            is_only_zero: self.is_only_zero,
            extension: self.extension,
            needs_extension: self.needs_extension,
            implicit: self.implicit.map(|old| reg(old?)),
            mask: self.mask.and_then(&reg),
            lanes: self.lanes,
            setup: self.setup,
            spoils: if let Some(old) = self.spoils { Some(class(old)?) } else { None },
            excepted: self.excepted.map(|old| reg(old?)),
            addressing: self.addressing,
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

    /// The register that it was said to be [`masked_by`](Self::masked_by).
    #[inline]
    pub const fn mask(&self) -> Option<F::Reg> {
        self.mask
    }

    /// The lanes that it can name, if it is a [`lane_write`](Self::lane_write) or a
    /// [`lane_read`](Self::lane_read).
    #[inline]
    pub const fn lanes(&self) -> Option<Lanes> {
        self.lanes
    }

    /// Its step on one of its [`lanes`](Self::lanes), unless it cannot have those operands.
    #[doc(hidden)]
    pub fn on_lane(self, dst: F::Reg, src: F::Reg, lane: u32) -> Option<Step<F>> {
        let fits = lane < self.lanes?.count.into()
            && nesting::is_writable(dst)
            && self.takes(self.dst, dst)
            && self.takes(self.src, src);
        fits.then_some(Step { lane: Some(lane), ..Step::new(dst.into(), src.into(), self) })
    }

    /// The class that it was said to be [`spoiling`](Self::spoiling).
    #[inline]
    pub const fn spoils(&self) -> Option<F::Class> {
        self.spoils
    }

    /// The rule that it was said to be [`extending`](Self::extending) by.
    #[inline]
    pub const fn extension(&self) -> Option<Write> {
        self.extension
    }

    /// Whether it is right only if its source, `src`, is boxed or sign-extended: see
    /// [`needing_extension`](Self::needing_extension).
    #[inline]
    #[doc(hidden)]
    pub fn needs_extension(&self, src: F::Reg) -> bool {
        let has_rule =
            |reg, rule| any_above(reg, &mut |member, _| behaviour::write(member) == rule);
        match self.needs_extension {
            Some(is_needed) => {
                is_needed && (has_rule(src, Write::Ones) || has_rule(src, Write::Sign))
            }
            None if !has_rule(src, Write::Ones) => false,
            None => {
                let written = self.dst.class().and_then(|class| class.members().first());
                written.is_some_and(|reg| has_rule(*reg, Write::Ones))
            }
        }
    }

    /// Its mask and the registers that it was said to be [`reading`](Self::reading), or those that a
    /// setup writes.
    #[inline]
    pub fn implicit(&self) -> impl Iterator<Item = F::Reg> + use<F> {
        self.mask.into_iter().chain(self.implicit.into_iter().flatten())
    }

    /// All that it reads in `mode` beside its operands: its [`implicit`](Self::implicit) registers,
    /// and the base of a slot. That is each register that its text names, or else the
    /// [stack pointer](Role::StackPointer).
    pub fn reads(&self, mode: F::Mode) -> impl Iterator<Item = F::Reg> + use<F> {
        let has_slot = self.has_slot();
        let class = self.dst.class().or(self.src.class());
        // A text may spell out an operand that can only be one register.
        let is_operand = move |reg: F::Reg| {
            class.is_some_and(|class| class.members().iter().all(|member| member.overlaps(reg)))
        };
        let words = text::words(if has_slot { self.text } else { "" });
        let spelled = words.filter_map(move |word| F::Reg::parse_in(word, mode).ok());
        let mut bases =
            spelled.filter(move |reg| !reg.is_constant() && !is_operand(*reg)).peekable();
        let names_a_read = text::tokens(self.text).any(|token| matches!(token, Token::Read(_)));
        let is_unnamed = has_slot && !self.is_address() && !names_a_read && bases.peek().is_none();
        let stack_pointer = Role::StackPointer.reg_in(mode).filter(|_| is_unnamed);
        let is_setup = self.dst == Side::Implicit;
        self.implicit().filter(move |_| !is_setup).chain(bases).chain(stack_pointer)
    }

    /// The step that it was given [`with_setup`](Self::with_setup). Its destination is the first of
    /// the registers that it writes, and its source means nothing.
    pub fn setup(&self) -> Option<Step<F>> {
        let plain = Self::between(Side::Implicit, Side::Constant);
        let by = Self { text: self.setup?, implicit: self.implicit, ..plain };
        Some(Step::new(Place::Reg(self.implicit[0]?), Source::Constant(0), by))
    }

    /// How many bits it carries. Unless it was told, those of the narrower of its classes.
    #[inline]
    pub fn bits(&self) -> u32 {
        let classes = [self.dst, self.src].into_iter().filter_map(Side::class);
        self.bits.or_else(|| classes.map(|class| class.bits()).min()).unwrap_or(0)
    }

    /// Whether it takes bits of each member of a tuple on its `side`, and not the low ones. It does
    /// if its class there is narrower than its tuples, unless it was given [bits](Self::with_bits).
    #[doc(hidden)]
    pub fn is_by_member(&self, side: Side<F>) -> bool {
        let is_narrow = |class: F::Class| {
            class
                .members()
                .first()
                .is_some_and(|reg| reg.bits() > class.bits() && behaviour::is_tuple(*reg))
        };
        self.bits.is_none() && side.class().is_some_and(is_narrow)
    }

    /// Whether it can have `reg` on its `side`, which is its [`dst`](Self::dst) or its
    /// [`src`](Self::src).
    #[inline]
    pub fn takes(&self, side: Side<F>, reg: F::Reg) -> bool {
        match side {
            Side::Reg(class) => class.contains(reg) && !self.excepted.contains(&Some(reg)),
            Side::Implicit => self.implicit[0] == Some(reg),
            Side::Slot | Side::Constant => false,
        }
    }

    /// Whether it is a load or a store.
    #[inline]
    pub const fn has_slot(&self) -> bool {
        matches!(self.dst, Side::Slot) || matches!(self.src, Side::Slot)
    }

    /// Whether it can write `constant`.
    pub const fn can_write(&self, constant: u128) -> bool {
        matches!(self.src, Side::Constant) && (constant == 0 || !self.is_only_zero)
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

/// `list` with `regs` in its first free places, if it has enough.
const fn append<R: Copy, const N: usize>(
    mut list: [Option<R>; N],
    mut regs: &[R],
) -> Option<[Option<R>; N]> {
    let mut at = 0;
    while let [reg, rest @ ..] = regs {
        if at == N {
            return None;
        }
        if list[at].is_none() {
            list[at] = Some(*reg);
            regs = rest;
        }
        at += 1;
    }
    Some(list)
}

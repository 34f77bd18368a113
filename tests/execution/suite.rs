//! What to run on one processor, and what each instruction should do to a `Machine`.

/// An instruction set, and how to build a program for it.
pub struct Isa {
    /// The program's main loop, with two macros: `point ADDRESS`, which gives the code after it an
    /// address to load from or store to, and `finish`, which ends a case.
    pub driver: &'static str,
    pub clang_flags: &'static [&'static str],
}

pub struct Suite {
    pub isa: &'static Isa,
    /// The command that runs the program. It is empty if the host does.
    pub emulator: String,
    /// How many times their least size the processor's scalable registers have.
    pub scale: u32,
    /// Where a process does not start as the machine is reset.
    pub start: Vec<(&'static str, u128)>,
    /// In the order in which they are stored. They are loaded in reverse, so the code for a later
    /// one may clobber an earlier.
    pub state: Vec<Observed>,
    pub cases: Vec<Case>,
}

/// A register that is loaded before each case, and compared after it.
pub struct Observed {
    pub reg: String,
    /// The place among the cases of the one that loads it.
    pub load: usize,
    pub store: String,
}

impl Suite {
    pub fn new(isa: &'static Isa, emulator: impl Into<String>) -> Self {
        let emulator = emulator.into();
        Self { isa, emulator, scale: 1, start: vec![], state: vec![], cases: vec![] }
    }

    /// Adds a case, whose `code` is pointed at a seeded value.
    pub fn case(&mut self, code: impl Into<String>) -> &mut Case {
        self.cases.push(Case { code: code.into(), steps: vec![], exceptions: vec![] });
        self.cases.last_mut().unwrap()
    }

    /// Adds `reg` to the state, and its `load` to the cases.
    pub fn observe(
        &mut self,
        reg: impl Into<String>,
        load: impl Into<String>,
        store: impl Into<String>,
    ) -> &mut Case {
        let reg = reg.into();
        self.state.push(Observed { reg: reg.clone(), load: self.cases.len(), store: store.into() });
        self.case(load).writes(reg)
    }
}

/// Some assembly, and the calls of a `Machine` that should have the same effect.
pub struct Case {
    pub code: String,
    pub steps: Vec<Step>,
    pub exceptions: Vec<Exception>,
}

pub struct Step {
    pub call: Call,
    pub reg: String,
    pub source: Source,
}

pub enum Call {
    Write,
    WriteZeroExtended,
}

pub enum Source {
    /// The seeded value.
    Seeded,
    /// The seeded value, with its bytes dealt out in turn to this many members.
    Dealt(usize),
    Number(u128),
    /// What the machine reads in this register.
    Reg(String),
    /// The reset value of the register that is written.
    Reset,
}

/// Bits of the seeded value that are not written, though the architecture may have them. The
/// machine is given what they already hold.
pub struct Exception {
    pub bits: u128,
    /// Whether the processor is given that too.
    pub is_withheld: bool,
    pub reason: &'static str,
}

impl Case {
    pub fn step(&mut self, call: Call, reg: impl Into<String>, source: Source) -> &mut Self {
        self.steps.push(Step { call, reg: reg.into(), source });
        self
    }

    /// It writes the seeded value to `reg`.
    pub fn writes(&mut self, reg: impl Into<String>) -> &mut Self {
        self.writes_from(reg, Source::Seeded)
    }

    pub fn writes_from(&mut self, reg: impl Into<String>, source: Source) -> &mut Self {
        self.step(Call::Write, reg, source)
    }

    pub fn sets(&mut self, reg: impl Into<String>, number: u128) -> &mut Self {
        self.writes_from(reg, Source::Number(number))
    }

    pub fn copies(&mut self, to: impl Into<String>, from: impl Into<String>) -> &mut Self {
        self.writes_from(to, Source::Reg(from.into()))
    }

    /// The processor is offered these bits of the seeded value, and must leave them as they were.
    pub fn ignoring(&mut self, bits: u128, reason: &'static str) -> &mut Self {
        self.exceptions.push(Exception { bits, is_withheld: false, reason });
        self
    }

    /// These bits cannot be tried, so the seeded value has them as they already are.
    pub fn withholding(&mut self, bits: u128, reason: &'static str) -> &mut Self {
        self.exceptions.push(Exception { bits, is_withheld: true, reason });
        self
    }
}

/// The mask of the bits from `low` to `high`, both included, as manuals count them.
pub const fn bits(low: u32, high: u32) -> u128 {
    u128::MAX >> (127 - high) & u128::MAX << low
}

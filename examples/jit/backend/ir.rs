//! Functions in SSA form, with block parameters.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ty {
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
    /// Four lanes of `I32`.
    V128,
    /// Eight lanes of `I32`.
    V256,
}

impl Ty {
    pub fn bytes(self) -> usize {
        match self {
            Self::I8 => 1,
            Self::I16 => 2,
            Self::I32 | Self::F32 => 4,
            Self::I64 | Self::F64 => 8,
            Self::V128 => 16,
            Self::V256 => 32,
        }
    }
}

/// An operation on two values of its result's type. Integers wrap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    And,
    Xor,
}

impl Binary {
    /// What most assemblers call it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Constant(u128),
    Binary(Binary),
    /// Its argument's bits, with zeros above them.
    Extend,
    /// The float nearest to a signed integer.
    Convert,
    /// Cuts its argument's bits into pieces of the result's size, and gives this one.
    Part(usize),
    /// Its arguments' bits, from the lowest.
    Build,
    /// A lane from each half of a vector in turn.
    Zip,
    /// A call of this function, by the target's convention.
    Call(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Var(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label(pub usize);

pub struct Inst {
    pub result: Var,
    pub op: Op,
    pub args: Vec<Var>,
}

pub enum Exit {
    Jump(Label, Vec<Var>),
    /// Tests a word. Nothing else may lead to either block, so that an edge has room for moves.
    Branch {
        on: Var,
        nonzero: Label,
        zero: Label,
    },
    /// Goes to the arm with the number of a word, or else to the last. Nothing else may lead to them.
    Switch {
        on: Var,
        arms: Vec<Label>,
    },
    Return(Var),
}

pub struct Block {
    pub params: Vec<Var>,
    pub insts: Vec<Inst>,
    pub exit: Option<Exit>,
}

pub struct Function {
    pub name: String,
    pub types: Vec<Ty>,
    /// The first is the entry, whose parameters are the function's.
    pub blocks: Vec<Block>,
    current: Label,
}

impl Function {
    pub const ENTRY: Label = Label(0);

    pub fn new(name: &str, params: &[Ty]) -> Self {
        let mut function =
            Self { name: name.into(), types: vec![], blocks: vec![], current: Self::ENTRY };
        function.block(params);
        function
    }

    pub fn ty(&self, var: Var) -> Ty {
        self.types[var.0]
    }

    pub fn types_of(&self, vars: &[Var]) -> Vec<Ty> {
        vars.iter().map(|var| self.ty(*var)).collect()
    }

    pub fn params(&self, label: Label) -> Vec<Var> {
        self.blocks[label.0].params.clone()
    }

    pub fn block(&mut self, params: &[Ty]) -> Label {
        let params = params.iter().map(|ty| self.var(*ty)).collect();
        self.blocks.push(Block { params, insts: vec![], exit: None });
        Label(self.blocks.len() - 1)
    }

    /// Has the next instructions go to `label`, and gives its parameters.
    pub fn enter(&mut self, label: Label) -> Vec<Var> {
        self.current = label;
        self.params(label)
    }

    pub fn push(&mut self, ty: Ty, op: Op, args: &[Var]) -> Var {
        let result = self.var(ty);
        self.blocks[self.current.0].insts.push(Inst { result, op, args: args.into() });
        result
    }

    pub fn constant(&mut self, ty: Ty, bits: u128) -> Var {
        self.push(ty, Op::Constant(bits), &[])
    }

    pub fn binary(&mut self, op: Binary, left: Var, right: Var) -> Var {
        self.push(self.ty(left), Op::Binary(op), &[left, right])
    }

    pub fn exit(&mut self, exit: Exit) {
        self.blocks[self.current.0].exit = Some(exit);
    }

    /// Runs `body` on the `carried` values `count` times, which must be a word above zero, and
    /// gives what it makes of them.
    pub fn repeat(
        &mut self,
        count: Var,
        carried: &[Var],
        body: impl FnOnce(&mut Self, Vec<Var>) -> Vec<Var>,
    ) -> Vec<Var> {
        let first = [&[count], carried].concat();
        let head = self.block(&self.types_of(&first));
        self.exit(Exit::Jump(head, first));

        let params = self.enter(head);
        let results = body(self, params[1..].into());
        let one = self.constant(self.ty(count), 1);
        let left = self.binary(Binary::Sub, params[0], one);
        let [again, done] = [self.block(&[]), self.block(&[])];
        self.exit(Exit::Branch { on: left, nonzero: again, zero: done });

        self.enter(again);
        self.exit(Exit::Jump(head, [&[left], &results[..]].concat()));
        self.enter(done);
        results
    }

    fn var(&mut self, ty: Ty) -> Var {
        self.types.push(ty);
        Var(self.types.len() - 1)
    }
}

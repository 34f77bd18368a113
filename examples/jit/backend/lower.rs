//! Turns a function into the allocator's input: instructions that are only their operands.

use super::ir::{self, Exit, Function, Label, Op, Ty, Var};
use super::{Result, Target};
use regdef::RegisterFile;
use regdef::banks::in_class;
use regdef::calls::{self, Piece, Place, Scalar, Signature, Type};
use regdef::moves::Slot;
use regdef_alloc::{Block, Body, Inst, Operand, Value};
use std::collections::HashMap;

pub struct Lowered<F: RegisterFile> {
    pub body: Body<F>,
    /// In the order in which they are written.
    pub blocks: Vec<Block>,
    /// An instruction that has none emits nothing.
    pub opcodes: HashMap<Inst, Opcode>,
}

pub enum Opcode {
    /// Assembly, with holes for the operands.
    Text(String),
    /// Loads an argument, whose offset is from the caller's stack pointer.
    Incoming(Slot),
    /// Stores an argument for a call.
    Outgoing(Slot),
    /// Makes a word that is too large to be an immediate.
    Literal(u128),
    /// Goes to one of these labels. Its operands are a temporary, and the number of the arm.
    Switch(Vec<String>),
    Return,
}

/// The assembly's name for a block.
pub fn label(function: &str, nth: usize) -> String {
    format!(".L{function}_{nth}")
}

pub fn lower<F: RegisterFile>(target: &Target<F>, function: &Function) -> Result<Lowered<F>> {
    let mut body = Body::new();
    let mut values = Vec::new();
    for ty in &function.types {
        values.push(body.value(target.class(*ty)?));
    }
    let mut blocks = vec![Block(0)];
    for block in &function.blocks[1..] {
        blocks.push(body.block(block.params.iter().map(|var| values[var.0])));
    }
    let out = Lowered { body, blocks, opcodes: HashMap::new() };
    let mut lowering = Lowering { target, function, values, out };

    lowering.entry()?;
    for (nth, block) in function.blocks.iter().enumerate() {
        if nth > 0 {
            lowering.out.body.start(lowering.out.blocks[nth]);
        }
        block.insts.iter().try_for_each(|inst| lowering.inst(inst))?;
        lowering.exit(block.exit.as_ref().ok_or("a block has no exit")?)?;
    }
    Ok(lowering.out)
}

struct Lowering<'a, F: RegisterFile> {
    target: &'a Target<F>,
    function: &'a Function,
    /// By [`Var`].
    values: Vec<Value>,
    out: Lowered<F>,
}

/// A piece of an argument or a result, in a value of its own.
struct Carrier<F: RegisterFile> {
    /// What it is a piece of.
    var: Var,
    /// Where in that it lies, unless it is all of it.
    at: Option<F::SubIdx>,
    value: Value,
    place: Passed<F>,
}

#[derive(Clone, Copy)]
enum Passed<F: RegisterFile> {
    Reg(F::Reg),
    Stack(Slot),
}

struct Carriers<F: RegisterFile> {
    arguments: Vec<Carrier<F>>,
    result: Vec<Carrier<F>>,
    stack_bytes: u32,
}

impl<F: RegisterFile> Lowering<'_, F> {
    fn push(&mut self, opcode: Opcode, operands: impl IntoIterator<Item = Operand<F>>) {
        let inst = self.out.body.push(operands);
        self.out.opcodes.insert(inst, opcode);
    }

    fn inst(&mut self, inst: &ir::Inst) -> Result<()> {
        let result = self.values[inst.result.0];
        let args = Vec::from_iter(inst.args.iter().map(|var| self.values[var.0]));
        let to = self.function.ty(inst.result);
        let from = inst.args.first().map_or(to, |var| self.function.ty(*var));
        let is_copy = self.target.is_copy(inst.op, to, from);
        let indices = |whole, part| self.target.indices(whole, part).unwrap_or_default();
        match inst.op {
            Op::Call(name) => self.call(name, inst)?,
            Op::Constant(bits) if to == self.target.word && bits > 0xffff => {
                let made = self.out.body.rematerialisable(result);
                self.out.opcodes.insert(made, Opcode::Literal(bits));
            }
            Op::Constant(bits) => _ = self.out.body.constant(result, bits),
            Op::Part(nth) if is_copy => {
                self.take(result, args[0], indices(from, to).get(nth).copied())
            }
            Op::Build if is_copy => {
                let (body, class) = (&mut self.out.body, self.target.class(to)?);
                let mut tuple = body.value(class);
                body.undefined(tuple);
                for (&idx, part) in indices(to, from).iter().zip(args) {
                    let next = body.value(class);
                    body.insert(next, tuple, idx, part);
                    tuple = next;
                }
                body.copy(result, tuple);
            }
            op => {
                let text = (self.target.select)(op, to, from)
                    .ok_or_else(|| format!("no instruction does {op:?} from {from:?} to {to:?}"))?;
                let is_tied = self.target.is_two_address && matches!(op, Op::Binary(_));
                let def = if is_tied { Operand::def(result).tied(1) } else { Operand::def(result) };
                let mut operands =
                    Vec::from_iter([def].into_iter().chain(args.into_iter().map(Operand::read)));
                if let (Op::Binary(_), Some(_)) = (op, self.target.in_slot) {
                    operands[2] = operands[2].or_slot();
                }
                self.push(Opcode::Text(text), operands);
            }
        }
        Ok(())
    }

    fn take(&mut self, part: Value, whole: Value, at: Option<F::SubIdx>) {
        match at {
            Some(idx) => self.out.body.extract(part, whole, idx),
            None => self.out.body.copy(part, whole),
        };
    }

    fn exit(&mut self, exit: &Exit) -> Result<()> {
        let aimed = |text: &str, to: &Label| text.replace('$', &label(&self.function.name, to.0));
        match exit {
            Exit::Jump(to, vars) => {
                let word = self.target.class(self.target.word)?;
                let temporary =
                    self.target.far_jump.map(|_| Operand::def(self.out.body.value(word)));
                let text = self.target.far_jump.unwrap_or(self.target.jump);
                self.push(Opcode::Text(aimed(text, to)), temporary);
                self.out
                    .body
                    .edge(self.out.blocks[to.0], vars.iter().map(|var| self.values[var.0]));
            }
            Exit::Branch { on, nonzero, zero } => {
                let jumps =
                    [aimed(self.target.jump_if_nonzero, nonzero), aimed(self.target.jump, zero)];
                self.push(Opcode::Text(jumps.join("\n")), [Operand::read(self.values[on.0])]);
                self.out.body.edge(self.out.blocks[nonzero.0], []);
                self.out.body.edge(self.out.blocks[zero.0], []);
            }
            Exit::Switch { on, arms } => {
                let temporary = self.out.body.value(self.target.class(self.target.word)?);
                let labels = arms.iter().map(|arm| aimed("$", arm)).collect();
                self.push(
                    Opcode::Switch(labels),
                    [Operand::def(temporary), Operand::late_read(self.values[on.0])],
                );
                for arm in arms {
                    self.out.body.edge(self.out.blocks[arm.0], []);
                }
            }
            Exit::Return(var) => {
                let carriers = self.place(&[], Some(*var))?;
                let uses = self.send(&carriers.result);
                self.push(Opcode::Return, uses);
            }
        }
        Ok(())
    }

    fn entry(&mut self) -> Result<()> {
        let carriers = self.place(&self.function.params(Function::ENTRY), None)?;
        self.out.body.push(in_registers(&carriers.arguments, Operand::def));
        self.receive(&carriers.arguments);
        Ok(())
    }

    fn call(&mut self, name: &str, inst: &ir::Inst) -> Result<()> {
        let carriers = self.place(&inst.args, Some(inst.result))?;
        let mut operands = self.send(&carriers.arguments);
        operands.extend(in_registers(&carriers.result, Operand::def));
        let clobbers = self.target.convention.clobbers(self.target.mover.mode());
        let call = self.out.body.push_clobbering(operands, &clobbers);
        self.out.opcodes.insert(call, Opcode::Text(self.target.call.replace('$', name)));
        self.out.body.reserve_stack(carriers.stack_bytes);
        self.receive(&carriers.result);
        Ok(())
    }

    /// Fills the carriers, stores those that go on the stack, and gives uses of the others.
    fn send(&mut self, carriers: &[Carrier<F>]) -> Vec<Operand<F>> {
        for carrier in carriers {
            self.take(carrier.value, self.values[carrier.var.0], carrier.at);
            if let Passed::Stack(slot) = carrier.place {
                self.push(Opcode::Outgoing(slot), [Operand::read(carrier.value)]);
            }
        }
        in_registers(carriers, Operand::read)
    }

    /// Loads the carriers that are on the stack, and puts each variable together.
    fn receive(&mut self, carriers: &[Carrier<F>]) {
        for pieces in carriers.chunk_by(|one, next| one.var == next.var) {
            for carrier in pieces {
                if let Passed::Stack(slot) = carrier.place {
                    self.push(Opcode::Incoming(slot), [Operand::def(carrier.value)]);
                }
            }
            let whole = self.values[pieces[0].var.0];
            match pieces {
                [only] => self.out.body.copy(whole, only.value),
                _ => self
                    .out
                    .body
                    .build(whole, pieces.iter().filter_map(|it| Some((it.at?, it.value)))),
            };
        }
    }

    /// Asks the convention where a call's values go.
    fn place(&mut self, arguments: &[Var], result: Option<Var>) -> Result<Carriers<F>> {
        let type_of = |var: &Var| c_type(self.function.ty(*var));
        let types = Vec::from_iter(arguments.iter().map(type_of));
        let mut signature = Signature::new(&types);
        signature.result = result.as_ref().map(type_of);
        let mut pieces = Vec::new();
        let call = self.target.convention.place(&signature, |piece| pieces.push(piece))?;

        let mut all = Carriers { arguments: vec![], result: vec![], stack_bytes: call.stack_bytes };
        for piece in pieces {
            match (piece.value, result) {
                (calls::Passed::Argument(nth), _) => {
                    all.arguments.push(self.carrier(arguments[nth], piece)?)
                }
                (calls::Passed::Result, Some(var)) => all.result.push(self.carrier(var, piece)?),
                _ => return Err("this back end passes nothing by reference".into()),
            }
        }
        Ok(all)
    }

    fn carrier(&mut self, var: Var, piece: Piece<F>) -> Result<Carrier<F>> {
        if piece.extension.is_some_and(|it| it.bytes > piece.bytes) {
            return Err("a narrow integer must be extended before it is passed".into());
        }
        let ty = self.function.ty(var);
        let is_whole = piece.bytes as usize == ty.bytes();
        let at = if is_whole {
            None
        } else {
            let indices = self.target.indices(ty, self.target.word).unwrap_or_default();
            Some(*indices.get((piece.offset / piece.bytes) as usize).ok_or("a piece is no word")?)
        };
        let word = self.target.class(self.target.word)?;
        let class = if is_whole { self.target.class(ty)? } else { word };
        let (class, place) = match piece.place {
            Place::Stack(offset) => (class, Passed::Stack(Slot::new(offset, piece.bytes))),
            Place::Reg(reg) => match in_class(reg, class) {
                Some(reg) => (class, Passed::Reg(reg)),
                // A float may go in an integer register, once its own have run out.
                None => (word, Passed::Reg(reg)),
            },
        };
        Ok(Carrier { var, at, value: self.out.body.value(class), place })
    }
}

fn in_registers<F: RegisterFile>(
    carriers: &[Carrier<F>],
    operand: fn(Value) -> Operand<F>,
) -> Vec<Operand<F>> {
    let fixed = |carrier: &Carrier<F>| match carrier.place {
        Passed::Reg(reg) => Some(operand(carrier.value).fixed(reg)),
        Passed::Stack(_) => None,
    };
    carriers.iter().filter_map(fixed).collect()
}

fn c_type(ty: Ty) -> Type<'static> {
    match ty {
        Ty::I8 => Type::U8,
        Ty::I16 => Type::U16,
        Ty::I32 => Type::U32,
        Ty::I64 => Type::U64,
        Ty::F32 => Type::F32,
        Ty::F64 => Type::F64,
        Ty::V128 => Type::Vector(Scalar::U32, 4),
        Ty::V256 => Type::Vector(Scalar::U32, 8),
    }
}

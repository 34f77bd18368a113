//! Seeded signatures that are hard to place.

use crate::dice::Dice;
use crate::disputes::is_disputed;
use regdef::RegisterFile;
use regdef::calls::{Convention, DataModel, Error, Scalar, Signature, Type, TypeError};

/// No type is larger, so that the values of a call fit their room.
const MAX_BYTES: u32 = 80;
const MAX_ARGUMENTS: usize = 18;

pub fn signatures<F: RegisterFile>(
    name: &str,
    convention: &Convention<F>,
) -> impl Iterator<Item = Signature<'static>> {
    let mut types = Types::new(convention.types);
    let is_variadic = convention.variadic.is_some();
    let is_left_out = move |signature: &Signature<'_>| match convention.place(signature, |_| ()) {
        Ok(_) => is_disputed(name, convention, signature),
        Err(Error::Argument { cause, .. } | Error::Result { cause, .. })
            if cause == TypeError::PaddedUnion =>
        {
            true
        }
        Err(error) => panic!("{signature}: {error}"),
    };
    std::iter::repeat_with(move || types.signature(is_variadic)).filter(move |it| !is_left_out(it))
}

struct Types {
    dice: Dice,
    model: DataModel,
    integers: Vec<Type<'static>>,
    floats: Vec<Type<'static>>,
    complexes: Vec<Type<'static>>,
    vectors: Vec<Type<'static>>,
    /// The chance of a float. Each signature has its own, so that either bank may run out.
    float_percent: usize,
    /// Likewise of a form that is not plain, such as a bit-field.
    odd_percent: usize,
}

impl Types {
    fn new(model: DataModel) -> Self {
        let exists = |ty: &Type<'_>| model.layout(ty).is_ok();
        let scalars = Scalar::ALL.iter().copied();
        let of = |is_float| scalars.clone().filter(move |it| it.is_float() == is_float);
        let vectors =
            scalars.clone().flat_map(|it| [1, 2, 4, 8, 16, 32].map(|n| Type::Vector(it, n)));
        let floats = of(true).chain([Scalar::F32, Scalar::F64, Scalar::F32]);
        Self {
            dice: Dice(17),
            model,
            integers: of(false).map(Type::Scalar).filter(exists).collect(),
            complexes: floats.clone().map(Type::Complex).filter(exists).collect(),
            floats: floats.map(Type::Scalar).filter(exists).collect(),
            vectors: vectors.filter(exists).collect(),
            float_percent: 0,
            odd_percent: 0,
        }
    }

    fn signature(&mut self, may_be_variadic: bool) -> Signature<'static> {
        self.float_percent = self.dice.pick(&[10, 50, 50, 90]);
        self.odd_percent = self.dice.pick(&[0, 10, 30]);
        let aggregate_percent = self.dice.pick(&[15, 40, 80]);
        let count = self.dice.below(MAX_ARGUMENTS + 1);
        let mut named = Vec::from_iter((0..count).map(|_| self.value(aggregate_percent)));
        let is_variadic = may_be_variadic && count > 0 && self.dice.chance(25);
        let unnamed = is_variadic.then(|| named.split_off(1 + self.dice.below(count)));
        let mut signature = Signature::new(named.leak());
        signature.unnamed =
            unnamed.map(|types| &*Vec::from_iter(types.into_iter().map(promoted)).leak());
        signature.result = self.dice.chance(90).then(|| self.value(60));
        signature
    }

    fn value(&mut self, aggregate_percent: usize) -> Type<'static> {
        if !self.dice.chance(aggregate_percent) {
            return self.leaf();
        }
        // Most rules are about small aggregates.
        let limit = self.dice.pick(&[8, 16, 16, 16, 32, MAX_BYTES, MAX_BYTES]);
        loop {
            let only = self.dice.chance(30).then(|| self.leaf());
            let ty = self.aggregate(3, only);
            if self.model.layout(&ty).is_ok_and(|layout| layout.bytes <= limit) {
                return ty;
            }
        }
    }

    /// If there is an `only`, nearly every leaf is that.
    fn aggregate(&mut self, depth: u32, only: Option<Type<'static>>) -> Type<'static> {
        let count = self.dice.pick(&[1, 2, 2, 2, 3, 3, 4, 5]);
        let kind = self.dice.below(6);
        if kind == 0 {
            return Type::Array(Box::leak(Box::new(self.element(depth, only))), count);
        }
        let count = if self.is_odd() && self.dice.chance(40) { 0 } else { count };
        let members = &*Vec::from_iter((0..count).map(|_| self.member(depth, only))).leak();
        let record = match kind {
            1 => Type::Union(members),
            _ if self.is_odd() => Type::Packed(members),
            _ => Type::Struct(members),
        };
        if self.is_odd() { self.aligned(record) } else { record }
    }

    fn is_odd(&mut self) -> bool {
        self.dice.chance(self.odd_percent)
    }

    fn aligned(&mut self, ty: Type<'static>) -> Type<'static> {
        Type::Aligned(Box::leak(Box::new(ty)), self.dice.pick(&[2, 4, 8, 8, 16, 16, 32, 64]))
    }

    fn member(&mut self, depth: u32, only: Option<Type<'static>>) -> Type<'static> {
        if !self.is_odd() {
            return self.element(depth, only);
        }
        let integer = self.dice.pick(&self.integers);
        match (self.dice.below(6), integer) {
            (0, Type::Scalar(scalar)) => Type::Bits(scalar, 0),
            (1..4, Type::Scalar(scalar)) => {
                let bits = 8 * self.model.layout(&integer).unwrap().bytes as usize;
                Type::Bits(scalar, 1 + self.dice.below(bits) as u32)
            }
            _ => {
                let leaf = only.unwrap_or_else(|| self.leaf());
                self.aligned(leaf)
            }
        }
    }

    fn element(&mut self, depth: u32, only: Option<Type<'static>>) -> Type<'static> {
        if depth > 0 && self.dice.chance(25) {
            return self.aggregate(depth - 1, only);
        }
        only.filter(|_| self.dice.chance(92)).unwrap_or_else(|| self.leaf())
    }

    fn leaf(&mut self) -> Type<'static> {
        match self.dice.chance(self.float_percent) {
            true if self.dice.chance(25) => self.dice.pick(&self.vectors),
            true if self.dice.chance(12) => self.dice.pick(&self.complexes),
            true => self.dice.pick(&self.floats),
            false => self.dice.pick(&self.integers),
        }
    }
}

/// What C passes for an unnamed argument.
fn promoted(ty: Type<'static>) -> Type<'static> {
    match ty {
        Type::I8 | Type::U8 | Type::I16 | Type::U16 => Type::I32,
        Type::F16 | Type::BF16 | Type::F32 => Type::F64,
        _ => ty,
    }
}

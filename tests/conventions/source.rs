//! Writes the C of each signature: a function to call, and a function that calls.

use crate::memory::{self, BASE, Slot, Slots};
use regdef::calls::{DataModel, Layout, Scalar, Signature, Type};
use std::collections::HashMap;
use std::fmt::Write;

/// The macros that every file starts with.
pub fn definitions() -> String {
    let offsets = memory::OFFSETS.iter().map(|(name, at)| format!("#define {name} {at}\n"));
    format!("#define BASE {BASE}ul\n{}{}", offsets.collect::<String>(), include_str!("common.h"))
}

pub struct Source {
    model: DataModel,
    names: HashMap<Type<'static>, String>,
    pub text: String,
}

impl Source {
    pub fn new(model: DataModel) -> Self {
        Self { model, names: HashMap::new(), text: String::new() }
    }

    /// A function that records its arguments, and returns the result that was sent.
    pub fn callee(&mut self, name: &str, signature: &Signature<'static>) {
        let slots = Slots::new(&self.model, signature);
        let (result, parameters) = self.prototype(signature);
        let mut body = String::new();
        for (index, slot) in slots.arguments.iter().enumerate() {
            let ty = self.passed(slot.ty);
            if index == signature.named.len() {
                write!(body, "VA_LIST list; VA_START(list, a{}); ", index - 1).unwrap();
            }
            if index >= signature.named.len() {
                write!(body, "{ty} a{index} = __builtin_va_arg(list, {ty}); ").unwrap();
            }
            body += &self.record(slot, &format!("a{index}"));
        }
        if slots.result.is_some() {
            write!(body, "return AT({result}, SENT);").unwrap();
        }
        writeln!(self.text, "// {signature}\nABI {result} {name}({parameters}) {{ {body} }}")
            .unwrap();
    }

    /// A function that calls the probe with the arguments that were sent, and records its result.
    pub fn caller(&mut self, name: &str, signature: &Signature<'static>) {
        let slots = Slots::new(&self.model, signature);
        let (result, parameters) = self.prototype(signature);
        let sent =
            |slot: &Slot<'static>| format!("AT({}, SENT + {})", self.passed(slot.ty), slot.offset);
        let arguments = Vec::from_iter(slots.arguments.iter().map(sent)).join(", ");
        let call = format!("(({result} (ABI *)({parameters}))probe_address)({arguments})");
        let body = match slots.result {
            Some(slot) => format!("{result} r = {call}; {}", self.record(&slot, "r")),
            None => format!("{call};"),
        };
        writeln!(self.text, "void {name}(void) {{ {body} }}").unwrap();
    }

    /// Optimised code widens an integer only as far as it cannot count on its sender to have.
    fn record(&mut self, slot: &Slot<'static>, name: &str) -> String {
        let at = slot.offset;
        let widened =
            slot.narrow().map(|_| format!("AT(long long, RECEIVED + {at} + 8) = {name}; "));
        format!(
            "AT({}, RECEIVED + {at}) = {name}; {}",
            self.passed(slot.ty),
            widened.unwrap_or_default()
        )
    }

    fn prototype(&mut self, signature: &Signature<'static>) -> (String, String) {
        let named = signature.named.iter().enumerate();
        let mut parameters =
            Vec::from_iter(named.map(|(n, ty)| format!("{} a{n}", self.passed(*ty))));
        parameters.extend(signature.unnamed.map(|_| "...".into()));
        let parameters = if parameters.is_empty() { "void".into() } else { parameters.join(", ") };
        (signature.result.map_or("void".into(), |ty| self.passed(ty)), parameters)
    }

    /// C passes an array only in a struct.
    fn passed(&mut self, ty: Type<'static>) -> String {
        match ty {
            Type::Array(..) => self.name(Type::Struct(vec![ty].leak())),
            _ => self.name(ty),
        }
    }

    /// Declares `ty` if it is new, and has the compiler confirm its layout.
    fn name(&mut self, ty: Type<'static>) -> String {
        if let Some(name) = self.names.get(&ty) {
            return name.clone();
        }
        let Layout { bytes, align } = self.model.layout(&ty).unwrap();
        let (before, after) = match ty {
            Type::Scalar(it) => (scalar(it).into(), String::new()),
            Type::Vector(it, _) => {
                (scalar(it).into(), format!(" __attribute__((vector_size({bytes})))"))
            }
            Type::Struct(_) | Type::Packed(_) | Type::Union(_) | Type::Aligned(..) => {
                (self.record_type(ty), String::new())
            }
            Type::Complex(it) => (format!("{} _Complex", scalar(it)), String::new()),
            Type::Array(element, count) => (self.name(*element), format!("[{count}]")),
            _ => unreachable!(),
        };
        let name = format!("t{}", self.names.len());
        let mut agrees = format!("sizeof({name}) == {bytes} && _Alignof({name}) == {align}");
        if let Type::Struct(members) | Type::Packed(members) = ty {
            let offsets = self.model.bit_offsets(&ty).unwrap().enumerate();
            for (n, bit) in offsets.filter(|(n, _)| !matches!(members[*n], Type::Bits(..))) {
                write!(agrees, " && 8 * __builtin_offsetof({name}, m{n}) == {bit}").unwrap();
            }
        }
        writeln!(self.text, "typedef {before} {name}{after}; _Static_assert({agrees}, \"{ty}\");")
            .unwrap();
        self.names.insert(ty, name.clone());
        name
    }

    fn record_type(&mut self, ty: Type<'static>) -> String {
        match ty {
            Type::Struct(members) => format!("struct {{ {}}}", self.members(members)),
            Type::Union(members) => format!("union {{ {}}}", self.members(members)),
            Type::Packed(members) => {
                self.record_type(Type::Struct(members)) + " __attribute__((packed))"
            }
            Type::Aligned(inner, align) => self.record_type(*inner) + &aligned(align),
            _ => unreachable!(),
        }
    }

    fn members(&mut self, members: &[Type<'static>]) -> String {
        let lines = members.iter().enumerate().map(|(n, ty)| match *ty {
            Type::Bits(it, 0) => format!("{} : 0; ", scalar(it)),
            Type::Bits(it, width) => format!("{} m{n} : {width}; ", scalar(it)),
            Type::Aligned(inner, align) if self.model.layout(ty).is_err() => {
                format!("{} m{n}{}; ", self.name(*inner), aligned(align))
            }
            _ => format!("{} m{n}; ", self.name(*ty)),
        });
        Vec::from_iter(lines).concat()
    }
}

fn aligned(align: u32) -> String {
    format!(" __attribute__((aligned({align})))")
}

fn scalar(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::I8 => "signed char",
        Scalar::U8 => "unsigned char",
        Scalar::I16 => "short",
        Scalar::U16 => "unsigned short",
        Scalar::I32 => "int",
        Scalar::U32 => "unsigned",
        Scalar::I64 => "long long",
        Scalar::U64 => "unsigned long long",
        Scalar::I128 => "__int128",
        Scalar::U128 => "unsigned __int128",
        Scalar::Ptr => "void *",
        Scalar::F16 => "_Float16",
        Scalar::Bf16 => "__bf16",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
        Scalar::F80 => "long double",
        Scalar::F128 => "QUAD",
        _ => unreachable!(),
    }
}

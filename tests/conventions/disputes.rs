//! The signatures for which Clang departs from a standard. tests/README.md lists the ways.

use regdef::RegisterFile;
use regdef::calls::{Convention, DataModel, Place, Signature, Type};

pub fn is_disputed<F: RegisterFile>(
    name: &str,
    convention: &Convention<F>,
    signature: &Signature<'_>,
) -> bool {
    let model = &convention.types;
    let mut values = signature.arguments().chain(&signature.result);
    let bytes = |ty: &Type<'_>| model.layout(ty).unwrap().bytes;
    let is_variadic = signature.unnamed.is_some();
    match name {
        "sysv" | "sysv-avx" | "sysv-avx512" | "macos" => {
            let is_wide =
                |ty: &Type<'_>| holds(ty, &|it| matches!(it, Type::Vector(..)) && bytes(it) > 16);
            let has_odd_gap =
                |ty: &Type<'_>| holds(ty, &|it| matches!(it, Type::Aligned(..) | Type::Bits(_, 0)));
            let has_half = |ty: &Type<'_>| ty.to_string().contains("f16");
            let is_hollow = |ty: &Type<'_>| {
                matches!(ty, Type::Bits(_, 0)) || model.layout(ty).is_ok_and(|it| it.bytes == 0)
            };
            let is_padded_union = |ty: &Type<'_>| {
                matches!(ty, Type::Union(_) | Type::Aligned(Type::Union(_), _))
                    && has_odd_gap(ty)
                    && holds(ty, &|it| matches!(it, Type::Vector(..) | &Type::F128))
            };
            is_variadic && signature.named.iter().any(is_wide)
                || values.any(|ty| {
                    holds(ty, &|it| matches!(it, Type::Union(_)) && it.to_string().contains("f128"))
                        || (9..=16).contains(&bytes(ty)) && has_half(ty) && has_odd_gap(ty)
                        || bytes(ty) > 16 && holds(ty, &is_padded_union)
                        || is_wide(ty) && holds(ty, &is_hollow)
                })
        }
        "lp64d" | "ilp32f" | "ilp32d" => values.any(|ty| {
            let has_float = ty.to_string().contains('f');
            has_float
                && holds(ty, &|it| matches!(it, Type::Bits(_, 0)) || has_crowded_bits(model, it))
        }),
        "win-arm64" => {
            let is_odd = |ty: &Type<'_>| matches!(*ty, Type::Vector(..) | Type::F16 | Type::BF16);
            let is_aligned_pair =
                |ty| model.layout(ty).is_ok_and(|it| (it.bytes, it.align) == (16, 16));
            let mut is_split = false;
            let _ = convention
                .place(signature, |it| is_split |= it.offset > 0 && it.place == Place::Stack(0));
            is_split
                || is_variadic && signature.arguments().any(is_odd)
                || signature.unnamed.unwrap_or_default().iter().any(is_aligned_pair)
        }
        _ => false,
    }
}

/// Whether `ty` is or holds a type that `is_it`.
fn holds(ty: &Type<'_>, is_it: &dyn Fn(&Type<'_>) -> bool) -> bool {
    is_it(ty)
        || match *ty {
            Type::Struct(members) | Type::Packed(members) | Type::Union(members) => {
                members.iter().any(|member| holds(member, is_it))
            }
            Type::Array(inner, _) | Type::Aligned(inner, _) => holds(inner, is_it),
            _ => false,
        }
}

/// Whether `ty` is a struct with a bit-field that has less room than its type would take.
fn has_crowded_bits(model: &DataModel, ty: &Type<'_>) -> bool {
    let (Type::Struct(members) | Type::Packed(members)) = *ty else { return false };
    let mut starts = Vec::from_iter(model.bit_offsets(ty).unwrap());
    starts.push(8 * u64::from(model.layout(ty).unwrap().bytes));
    members.iter().zip(starts.windows(2)).any(|(member, room)| {
        let Type::Bits(scalar, _) = *member else { return false };
        room[1] - room[0] < 8 * u64::from(model.layout(&Type::Scalar(scalar)).unwrap().bytes)
    })
}

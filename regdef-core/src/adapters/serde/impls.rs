//! The impls in `register_file!`'s output. Each is one call, since a file may have hundreds of
//! types.

/// Implements `Serialize` and `Deserialize` for a file's types, given its modes and the newtypes of
/// its classes.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    (modes { $($modes:tt)* } members { $($Member:ty,)* }) => {
        $crate::__impl_serde!(Reg, "register");
        $crate::__impl_serde!(Class, write_class, read_class);
        $crate::__impl_serde!(SubIdx, "sub-register index");
        $crate::__impl_serde!(Set, "set");
        $crate::__impl_serde!(ValueType, "value type");
        $crate::__impl_serde!(Flags, write_flags, read_flags);
        $crate::__impl_serde!(@modes $($modes)*);
        $($crate::__impl_serde!(@member $Member);)*
    };
    (@impl $Type:ty, |$value:ident, $to:ident| $write:expr, |$from:ident| $read:expr) => {
        const _: () = {
            use $crate::adapters::serde::__private::*;

            impl Serialize for $Type {
                #[inline]
                fn serialize<S: Serializer>(&self, $to: S) -> Result<S::Ok, S::Error> {
                    let $value = self;
                    $write
                }
            }

            impl<'de> Deserialize<'de> for $Type {
                #[inline]
                fn deserialize<D: Deserializer<'de>>($from: D) -> Result<Self, D::Error> {
                    $read
                }
            }
        };
    };
    (@member $Member:ty) => {
        $crate::__impl_serde! {
            @impl $Member,
            |member, to| write(&member.reg, to),
            |from| read_member(Self::CLASS, from).map(|reg| Self { reg })
        }
    };
    (@modes $($Enum:ty, $label:literal, $get:ident, $with:ident, $stride:literal;)*) => {
        $($crate::__impl_serde!($Enum, $label);)*
        $crate::__impl_serde!(Mode, write_mode, read_mode);

        const _: () = {
            use $crate::adapters::serde::__private::*;

            impl ModeEntries for Mode {
                const LABELS: &'static [&'static str] = &[$($label),*];

                fn write_entries<M: SerializeMap>(self, _map: &mut M) -> Result<(), M::Error> {
                    $(_map.serialize_entry($label, &Self::$get(self))?;)*
                    Ok(())
                }

                fn read_value<'de, M: MapAccess<'de>>(
                    self,
                    _label: &str,
                    _map: &mut M,
                ) -> Result<Self, M::Error> {
                    $(if _label == $label {
                        return _map.next_value().map(|value| Self::$with(self, value));
                    })*
                    Ok(self)
                }
            }
        };
    };
    ($Enum:ty, $noun:literal) => {
        $crate::__impl_serde!(@impl $Enum, |value, to| write(value, to), |from| read($noun, from));
    };
    ($Type:ty, $write:ident, $read:ident) => {
        $crate::__impl_serde!(@impl $Type, |value, to| $write(value, to), |from| $read(from));
    };
}

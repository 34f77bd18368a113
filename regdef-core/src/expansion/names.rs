//! The names of the generated functions, read off the lists that generate them. A variant or a
//! constant of the same name would clash.

use crate::{
    __class_queries, __enum_functions, __flags_functions, __index_queries, __mode_functions,
    __register_queries, __set_queries,
};

/// Expands to the functions of a list.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    ($($functions:tt)*) => { $($functions)* };
}

/// Expands to the names of the functions of a list.
#[doc(hidden)]
#[macro_export]
macro_rules! __function_names {
    ($($(#[$attribute:meta])* pub $(const)? fn $name:ident $parameters:tt $(-> $result:ty)? $body:block)*) => {
        &[$(stringify!($name)),*]
    };
}

macro_rules! query_names {
    ($list:ident) => {
        $list!(__function_names [pub] (), (), (), (), (), (), (), ())
    };
}

/// Those of every enum.
pub const ENUM: &[&str] = __enum_functions!(__function_names());
/// The others of `Reg`.
pub const REG: &[&str] = query_names!(__register_queries);
/// The others of `Class`.
pub const CLASS: &[&str] = query_names!(__class_queries);
/// The others of `SubIdx`.
pub const SUB_IDX: &[&str] = query_names!(__index_queries);
/// The others of `Set`.
pub const SET: &[&str] = query_names!(__set_queries);
/// Those of `Flags`.
pub const FLAGS: &[&str] = __flags_functions!(__function_names);
/// Those of `Mode`.
pub const MODE: &[&str] = __mode_functions!(__function_names);

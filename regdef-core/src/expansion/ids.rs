//! Turns ids into values of generated enums, singly and as slices.

use core::{mem, slice};

/// Bytes that can be read as `u16`s.
#[repr(C, align(2))]
#[derive(Debug)]
pub struct Aligned<const N: usize>(pub [u8; N]);

/// The first `count` of `ids` as values of `T`, or all of them if there are fewer.
///
/// # Safety
///
/// `ids` must be aligned to 2, and each of those `u16`s must be a valid `T`, in native byte order.
#[inline(always)]
pub const unsafe fn cast_ids<T>(ids: &'static [u8], count: usize) -> &'static [T] {
    let len = if count < ids.len() / 2 { count } else { ids.len() / 2 };
    if len == 0 {
        return &[];
    }
    // SAFETY: `ids` holds at least `len` `u16`s, and the caller vouches that they are `T`s.
    unsafe { slice::from_raw_parts(ids.as_ptr().cast(), len) }
}

/// A type whose values are the ids below some count.
///
/// The exported macros are safe to call because they take this promise from the compiler, which
/// declares the type, and not from their arguments.
///
/// # Safety
///
/// Every `u16` below `__COUNT` must be a valid `Self`. `__IDS` must be aligned to 2, and hold the
/// `u16`s from 0 up in native byte order.
pub unsafe trait Dense: Copy + 'static {
    /// The number of values.
    const __COUNT: usize;
    /// At least that many ids.
    const __IDS: &'static [u8];
}

/// Every value of `T`, in order of id.
#[inline(always)]
pub const fn all<T: Dense>() -> &'static [T] {
    // SAFETY: `Dense` promises that these ids are aligned, and are values of `T`.
    unsafe { cast_ids(T::__IDS, T::__COUNT) }
}

/// The value of `T` with this id.
#[inline(always)]
pub const fn from_id<T: Dense>(id: u16) -> Option<T> {
    // SAFETY: `Dense` vouches for every id that passes the check.
    if (id as usize) < T::__COUNT { Some(unsafe { mem::transmute_copy(&id) }) } else { None }
}

//! The trace of the allocator's decisions. It goes to `log`, with the feature of that name.

/// Notes a decision, as `format!` would write it. Without the feature it is only type-checked.
macro_rules! trace {
    ($($message:tt)*) => {{
        #[cfg(feature = "log")]
        log::trace!($($message)*);
        #[cfg(not(feature = "log"))]
        if false {
            _ = format_args!($($message)*);
        }
    }};
}
pub(crate) use trace;

/// Whether a trace may be heard, so that a loop that only traces is worth its time.
#[inline]
pub(crate) fn is_on() -> bool {
    #[cfg(feature = "log")]
    return log::Level::Trace <= log::STATIC_MAX_LEVEL && log::Level::Trace <= log::max_level();
    #[cfg(not(feature = "log"))]
    false
}

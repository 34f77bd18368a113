//! Puts bytes back after a change that failed half way.

/// How many bytes one frame of the stack keeps.
const CHUNK: usize = 1024;
/// More bytes than this are kept on the heap, if there is one.
#[cfg(feature = "alloc")]
const MOST_ON_STACK: usize = 16 * CHUNK;

/// Runs `change` on `bytes`. If it fails, they are as they were.
pub(super) fn undo_on_error<E>(
    bytes: &mut [u8],
    change: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<(), E> {
    #[cfg(feature = "alloc")]
    if bytes.len() > MOST_ON_STACK {
        let old = bytes.to_vec();
        return change(bytes).inspect_err(|_| bytes.copy_from_slice(&old));
    }
    keep_on_stack(bytes, 0, change)
}

/// Keeps the bytes from `start` on, a chunk in each call.
fn keep_on_stack<E>(
    bytes: &mut [u8],
    start: usize,
    change: impl FnOnce(&mut [u8]) -> Result<(), E>,
) -> Result<(), E> {
    let chunk = start..bytes.len().min(start + CHUNK);
    if chunk.is_empty() {
        return change(bytes);
    }
    let old = &mut [0; CHUNK][..chunk.len()];
    old.copy_from_slice(&bytes[chunk.clone()]);
    keep_on_stack(bytes, chunk.end, change).inspect_err(|_| bytes[chunk].copy_from_slice(old))
}

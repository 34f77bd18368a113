//! Numbers and runs of bits in little-endian bytes.

/// The number in the `size` bytes at `offset`, or `None` unless that is 1, 2, 4, 8 or 16 of them.
#[inline(always)]
pub(crate) fn load(bytes: &[u8], offset: usize, size: u32) -> Option<u128> {
    #[inline(always)]
    fn sized<const N: usize>(bytes: &[u8], offset: usize) -> u128 {
        let mut number = [0; 16];
        number[..N].copy_from_slice(&bytes[offset..offset + N]);
        u128::from_le_bytes(number)
    }

    // The usual sizes are tested first, which costs less than a jump table.
    Some(match size {
        _ if size == 8 => sized::<8>(bytes, offset),
        _ if size & 4 != 0 => sized::<4>(bytes, offset),
        1 => sized::<1>(bytes, offset),
        2 => sized::<2>(bytes, offset),
        10 => sized::<8>(bytes, offset) | sized::<2>(bytes, offset + 8) << 64,
        16 => sized::<16>(bytes, offset),
        _ => return None,
    })
}

/// Puts the low `size` bytes of `number` at `offset`, if that is 1, 2, 4, 8 or 16 of them.
#[inline(always)]
pub(crate) fn store(bytes: &mut [u8], offset: usize, size: u32, number: u128) -> Option<()> {
    #[inline(always)]
    fn sized<const N: usize>(bytes: &mut [u8], offset: usize, number: u128) {
        bytes[offset..offset + N].copy_from_slice(&number.to_le_bytes()[..N]);
    }

    match size {
        _ if size == 8 => sized::<8>(bytes, offset, number),
        _ if size & 4 != 0 => sized::<4>(bytes, offset, number),
        1 => sized::<1>(bytes, offset, number),
        2 => sized::<2>(bytes, offset, number),
        10 => {
            sized::<8>(bytes, offset, number);
            sized::<2>(bytes, offset + 8, number >> 64);
        }
        16 => sized::<16>(bytes, offset, number),
        _ => return None,
    }
    Some(())
}

/// Copies `len` bits from the bit `from` of `source` to the bit `to` of `target`.
#[inline]
pub(crate) fn copy_bits(target: &mut [u8], to: usize, source: &[u8], from: usize, len: usize) {
    let mut done = 0;
    if (to | from) & 7 == 0 {
        target[to / 8..][..len / 8].copy_from_slice(&source[from / 8..][..len / 8]);
        done = len & !7;
    }
    while done < len {
        let to = to + done;
        let from = from + done;
        let count = (len - done).min(8 - to % 8).min(8 - from % 8);
        let mask = u8::MAX >> (8 - count) << (to % 8);
        let bits = source[from / 8] >> (from % 8) << (to % 8);
        target[to / 8] = target[to / 8] & !mask | bits & mask;
        done += count;
    }
}

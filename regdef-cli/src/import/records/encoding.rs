//! Reads text as UTF-8, whatever byte-order mark a shell's redirection put before it.

use std::io::{self, BufReader, Cursor, Read};
use std::ops::Range;

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";
const LITTLE_ENDIAN_MARK: &[u8] = b"\xff\xfe";
const BIG_ENDIAN_MARK: &[u8] = b"\xfe\xff";

/// How much UTF-16 is decoded at a time.
const STRETCH_BYTES: u64 = 1 << 16;
/// The units that start a character of two.
const HIGH_SURROGATES: Range<u16> = 0xd800..0xdc00;

/// The bytes of `input` in UTF-8, without a byte-order mark.
pub fn utf8<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(UTF8_MARK.len() as u64).read_to_end(&mut start)?;
    let marks = [UTF8_MARK, LITTLE_ENDIAN_MARK, BIG_ENDIAN_MARK];
    let mark = marks.into_iter().find(|mark| start.starts_with(mark)).unwrap_or_default();
    let text = Cursor::new(start.split_off(mark.len())).chain(input);
    Ok(match mark {
        LITTLE_ENDIAN_MARK => Box::new(Utf16::new(text, u16::from_le_bytes)),
        BIG_ENDIAN_MARK => Box::new(Utf16::new(text, u16::from_be_bytes)),
        _ => Box::new(text),
    })
}

/// Reads UTF-16, and gives UTF-8.
struct Utf16<R> {
    input: BufReader<R>,
    unit_of: fn([u8; 2]) -> u16,
    decoded: Cursor<String>,
}

impl<R: Read> Utf16<R> {
    fn new(input: R, unit_of: fn([u8; 2]) -> u16) -> Self {
        Self { input: BufReader::new(input), unit_of, decoded: Cursor::default() }
    }

    /// Decodes the next stretch, which is empty at the end.
    fn next_stretch(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.input.by_ref().take(STRETCH_BYTES).read_to_end(&mut bytes)?;
        // A stretch must not end inside a character.
        let last_unit = bytes.last_chunk().copied().map(self.unit_of);
        if last_unit.is_some_and(|unit| HIGH_SURROGATES.contains(&unit)) {
            self.input.by_ref().take(2).read_to_end(&mut bytes)?;
        }
        let (pairs, _odd_byte) = bytes.as_chunks();
        let units: Vec<u16> = pairs.iter().copied().map(self.unit_of).collect();
        Ok(String::from_utf16_lossy(&units))
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.position() == self.decoded.get_ref().len() as u64 {
            self.decoded = Cursor::new(self.next_stretch()?);
        }
        self.decoded.read(buffer)
    }
}

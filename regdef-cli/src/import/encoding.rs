//! Reads text as UTF-8, whatever byte-order mark a shell's redirection put before it.

use std::io::{self, BufReader, Cursor, Read};

/// The bytes of `input` in UTF-8, without a byte-order mark.
pub fn utf8<'a>(mut input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut start = Vec::new();
    input.by_ref().take(3).read_to_end(&mut start)?;
    let (mark, unit): (usize, Option<Unit>) = match start[..] {
        [0xef, 0xbb, 0xbf] => (3, None),
        [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
        [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
        _ => (0, None),
    };
    let input = Cursor::new(start.split_off(mark)).chain(input);
    Ok(match unit {
        None => Box::new(input),
        Some(unit) => Box::new(Utf16 { input: BufReader::new(input), unit, ready: <_>::default() }),
    })
}

type Unit = fn([u8; 2]) -> u16;

struct Utf16<R> {
    input: BufReader<R>,
    unit: Unit,
    ready: Cursor<String>,
}

impl<R: Read> Utf16<R> {
    /// Decodes the next stretch, which is empty at the end.
    fn next_stretch(&mut self) -> io::Result<String> {
        let mut bytes = Vec::new();
        self.input.by_ref().take(1 << 16).read_to_end(&mut bytes)?;
        let starts_pair = |unit: &[u8; 2]| (0xd800..0xdc00).contains(&(self.unit)(*unit));
        if bytes.last_chunk().is_some_and(starts_pair) {
            self.input.by_ref().take(2).read_to_end(&mut bytes)?;
        }
        let units: Vec<u16> = bytes.as_chunks().0.iter().copied().map(self.unit).collect();
        Ok(String::from_utf16_lossy(&units))
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            self.ready = Cursor::new(self.next_stretch()?);
        }
        self.ready.read(buffer)
    }
}

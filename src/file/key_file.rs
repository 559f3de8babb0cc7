//! One key a line. A repeated line is one more request for the same key.

use std::{
    fmt::Display,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use super::{
    Error, Result, is_standard_input,
    key_collector::{ChunkKeys, Collector},
    text,
};
use crate::scenario::{self, KeyLines, limits};

/// Bytes read at a time.
const CHUNK: u64 = 1 << 20;
const BARE_RETURNS: &str = "lines end in a bare carriage return; save the file with LF or CRLF";
const TOO_LONG: &str = "it is longer than the limit of 64 KiB";

/// Reads a key file, or standard input for `-`. Blank lines, and spaces round a key, are dropped.
/// A `field` from 1 takes that column of each line, and 0 or `None` the whole line.
pub fn read_keys(path: &Path, field: Option<u32>) -> Result<KeyLines> {
    let mut reader = BufReader::with_capacity(1 << 16, text::open(path, limits::KEY_FILE_BYTES)?);
    let (mut collector, mut lines_before) = (Collector::default(), 0);
    let mut read = || Chunk::read(&mut reader, path, field, &mut lines_before);
    let mut next = read();
    while let Some(Chunk { text, keys, lines_before }) = next? {
        collector.look_up(&text, &keys);
        let mut appended = Ok(());
        // One core stores these keys while the other reads on.
        next = rayon::in_place_scope(|scope| {
            scope.spawn(|_| appended = collector.append(&text, &keys));
            read()
        });
        appended.map_err(|(start, error)| fault_after(path, lines_before, &text.as_bytes()[..start], error))?;
    }
    let lines = collector.finish();
    // A pipe cannot be read again, so a scenario that is saved must hold its keys itself.
    let path = (!is_standard_input(path) && path.is_file()).then(|| path.canonicalize().ok()).flatten();
    Ok(KeyLines { path, field, ..lines })
}

/// Whole lines of a file, and the key of each.
struct Chunk {
    text: String,
    keys: ChunkKeys,
    lines_before: usize,
}

fn line_feeds(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// An error in the line that comes after so many lines, and then the `preceding` bytes.
fn fault_after(path: &Path, lines: usize, preceding: &[u8], message: impl Display) -> Error {
    Error::in_file(path, format_args!("line {}: {message}", lines + line_feeds(preceding) + 1))
}

impl Chunk {
    fn read(
        reader: &mut impl BufRead,
        path: &Path,
        field: Option<u32>,
        lines_before: &mut usize,
    ) -> Result<Option<Self>> {
        let mut bytes = Vec::with_capacity(CHUNK as usize + 256);
        // The rest of the last line too, but no more than it takes to know that a line is too long.
        reader.take(CHUNK).read_to_end(&mut bytes).map_err(Error::io(path))?;
        reader.take(limits::KEY_BYTES.value + 2).read_until(b'\n', &mut bytes).map_err(Error::io(path))?;
        let fault = |preceding: &[u8], message: &str| fault_after(path, *lines_before, preceding, message);
        // A line that was cut off may end within a character.
        let last_line = memchr::memrchr(b'\n', &bytes).map_or(0, |end| end + 1);
        if (bytes.len() - last_line) as u64 > limits::KEY_BYTES.value + 1 && !bytes.contains(&0) {
            return Err(fault(
                &bytes[..last_line],
                if bytes[last_line..].contains(&b'\r') { BARE_RETURNS } else { TOO_LONG },
            ));
        }
        if let Some(offset) = memchr::memchr(0, &bytes) {
            return Err(fault(&bytes[..offset], text::NOT_TEXT));
        }
        let text = String::from_utf8(bytes)
            .map_err(|error| fault(&error.as_bytes()[..error.utf8_error().valid_up_to()], text::NOT_TEXT))?;
        let (bytes, mut keys, mut start) = (text.as_bytes(), ChunkKeys::default(), 0);
        for end in memchr::memchr_iter(b'\n', bytes).chain([bytes.len()]) {
            let line = text[start..end].strip_suffix('\r').unwrap_or(&text[start..end]);
            if end == bytes.len() && *lines_before == 0 && start == 0 && line.trim_ascii().contains('\r') {
                return Err(fault(&[], BARE_RETURNS));
            }
            if line.len() as u64 > limits::KEY_BYTES.value {
                return Err(fault(&bytes[..start], TOO_LONG));
            }
            let key = match field.and_then(|field| field.checked_sub(1)).filter(|_| !line.trim_ascii().is_empty()) {
                Some(index) => column(line, index as usize)
                    .ok_or_else(|| fault(&bytes[..start], &format!("it has no field {}", index + 1)))?,
                None => line,
            };
            let key = key.trim_ascii();
            if !key.is_empty() {
                keys.push(&text, key);
            }
            start = end + 1;
        }
        let lines_before = std::mem::replace(lines_before, *lines_before + line_feeds(bytes));
        Ok((!text.is_empty()).then_some(Self { text, keys, lines_before }))
    }
}

fn column(line: &str, index: usize) -> Option<&str> {
    if line.contains('\t') { line.split('\t').nth(index) } else { line.split_ascii_whitespace().nth(index) }
}

/// Lines that a scenario holds itself, taken exactly.
pub(super) fn from_lines(lines: &[String]) -> scenario::Result<KeyLines> {
    let (text, mut keys, mut start) = (lines.concat(), ChunkKeys::default(), 0);
    for line in lines.iter().filter(|line| !line.is_empty()) {
        limits::KEY_BYTES.check(line.len() as u64)?;
        keys.push(&text, &text[start..start + line.len()]);
        start += line.len();
    }
    let mut collector = Collector::default();
    collector.look_up(&text, &keys);
    collector.append(&text, &keys).map_err(|(_, error)| error)?;
    Ok(collector.finish())
}

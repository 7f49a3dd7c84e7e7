//! A header cache is right or absent: whatever filled or damaged it, a file reads as it does without one.
//!
//! The input has four parts, apart by form feeds: a file that fills the cache, a file that uses it, the header of
//! both, and edits to the stored bytes. Raw bytes in place of the edits would never get past the first checksum.

use std::{fs, io};

use bstr::ByteSlice;
use usn_toolchain::store::{HEADERS, PREAMBLES};

use crate::preprocessor::{self, SEPARATOR, outcome};

pub fn run(input: &[u8]) {
    let mut parts = input.splitn_str(4, SEPARATOR);
    let [first, second, header, edits] = std::array::from_fn(|_| parts.next().unwrap_or_default());
    let cache = tempfile::tempdir().expect("a temporary folder");
    // The second reading stores the preamble.
    for _ in 0..2 {
        outcome(first, header, Some(cache.path()));
    }
    for entry in [HEADERS, PREAMBLES]
        .iter()
        .flat_map(|shelf| shelf.entries(cache.path()))
    {
        let mut bytes = fs::read(&entry.path).expect("the entry was just written");
        edits.as_chunks().0.iter().for_each(|&edit| damage(&mut bytes, edit));
        fs::write(&entry.path, bytes).expect("the entry is ours");
    }
    let expected = outcome(second, header, None);
    // Each reading meets what the one before it stored.
    for _ in 0..3 {
        assert_eq!(outcome(second, header, Some(cache.path())), expected);
    }
}

pub fn seeds() -> io::Result<Vec<Vec<u8>>> {
    let files: [&[u8]; 2] = [b"#include \"header.h\"\n", b"#define A 30\n#include \"header.h\"\nA\n"];
    let seed = |(index, header): (usize, &Vec<u8>)| {
        let edits = [(index / 2) as u8, index as u8, 0, 0x80];
        [files[0], files[index % 3 / 2], header, &edits[..index % 2 * 4]].join(SEPARATOR)
    };
    Ok(preprocessor::headers()?.iter().enumerate().map(seed).collect())
}

fn damage(bytes: &mut Vec<u8>, [kind, low, high, value]: [u8; 4]) {
    let Some(offset) = usize::from(u16::from_le_bytes([low, high])).checked_rem(bytes.len()) else {
        return;
    };
    let at = if kind & 4 == 0 {
        offset
    } else {
        bytes.len() - 1 - offset
    };
    match kind & 3 {
        0 => bytes[at] ^= value,
        1 => bytes[at..].iter_mut().take(4).for_each(|byte| *byte = value),
        2 => drop(bytes.splice(at..at, [value].repeat(usize::from(kind >> 3)))),
        _ => bytes.truncate(at),
    }
}

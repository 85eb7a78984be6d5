//! Compressed files: `.zst`, `.gz`, `.bz2` and `.xz`.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result};
use liblzma::read::XzDecoder;
pub use niffler::Format as Compression;

/// pzstd, which Lichess packs with, puts a frame of 12 bytes first that niffler does not know.
const PZSTD_FRAME: &[u8] = b"\x50\x2a\x4d\x18\x04\0\0\0";
const PZSTD_FRAME_BYTES: usize = 12;

/// The plain bytes of a stream, and how they were compressed.
pub fn unpack<'a>(mut input: impl Read + 'a) -> Result<(Box<dyn Read + 'a>, Compression)> {
    let mut head = Vec::new();
    input.by_ref().take(PZSTD_FRAME_BYTES as u64).read_to_end(&mut head)?;
    if head.len() < PZSTD_FRAME_BYTES {
        return Ok((Box::new(Cursor::new(head)), Compression::No));
    }
    if head.starts_with(PZSTD_FRAME) {
        head.clear();
    }
    Ok(match niffler::sniff(Box::new(Cursor::new(head).chain(input)))? {
        // niffler would stop without a word after the first of several joined streams.
        (input, Compression::Lzma) => {
            (Box::new(XzDecoder::new_multi_decoder(input)), Compression::Lzma)
        }
        (input, _) => niffler::get_reader(input)?,
    })
}

/// What a file's name promises.
pub fn named_by(path: &Path) -> Option<Compression> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "zst" => Some(Compression::Zstd),
        "gz" => Some(Compression::Gzip),
        "bz2" => Some(Compression::Bzip),
        "xz" => Some(Compression::Lzma),
        _ => None,
    }
}

/// Fills a new file through a compressor.
pub fn pack(
    file: &mut File,
    compression: Compression,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    fill(&mut niffler::get_writer(Box::new(&mut *file), compression, niffler::Level::Six)?)?;
    // A compressor writes its end when it is dropped, where a full disk goes unreported.
    file.rewind()?;
    io::copy(&mut unpack(file)?.0, &mut io::sink()).context("it was cut short")?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(compression: Compression, text: &str) -> Vec<u8> {
        let (mut file, mut bytes) = (tempfile::tempfile().unwrap(), Vec::new());
        pack(&mut file, compression, |out| Ok(out.write_all(text.as_bytes())?)).unwrap();
        file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
        bytes
    }

    fn unpacked(bytes: &[u8]) -> io::Result<String> {
        io::read_to_string(unpack(bytes).unwrap().0)
    }

    #[test]
    fn joined_streams_are_read_whole_and_a_cut_one_is_refused() {
        for name in ["a.zst", "a.GZ", "a.bz2", "a.xz"] {
            let compression = named_by(Path::new(name)).unwrap();
            let joined = [packed(compression, "one "), packed(compression, "two")].concat();
            assert_eq!(unpacked(&joined).unwrap(), "one two", "{name}");
            assert!(unpacked(&joined[..joined.len() - 3]).is_err(), "{name}");
        }
    }

    #[test]
    fn zstd_is_read_as_lichess_packs_it() {
        let frame = packed(Compression::Zstd, "1. e4 ");
        let part = [PZSTD_FRAME, &(frame.len() as u32).to_le_bytes(), &frame].concat();
        assert_eq!(unpacked(&part.repeat(2)).unwrap(), "1. e4 1. e4 ");
    }
}

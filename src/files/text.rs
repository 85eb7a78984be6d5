//! Text in any encoding, from a file, a compressed file or standard input.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Result, ensure};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::compression::{Compression, unpack};

pub type Encoding = &'static encoding_rs::Encoding;

/// The more text an encoding is guessed from, the better the guess.
const BLOCK_BYTES: u64 = 1 << 20;

/// Reads the value of `--encoding`.
pub fn parse_encoding(label: &str) -> Result<Encoding, &'static str> {
    encoding_rs::Encoding::for_label_no_replacement(label.replace("latin-", "latin").as_bytes())
        .ok_or("it is not the name of an encoding, such as utf-8, windows-1250 or koi8-r")
}

/// The code page of the lines that are not UTF-8, as chardetng guesses it.
fn guess(bytes: &[u8]) -> Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines(bytes).filter(|line| str::from_utf8(line).is_err()) {
        detector.feed(line, false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

/// Lines of UTF-8 stay as they are, since people join files from different programs.
fn decode(bytes: &[u8], code_page: Encoding) -> String {
    let decode = |line| str::from_utf8(line).map_or_else(|_| code_page.decode(line).0, Cow::from);
    lines(bytes).map(decode).collect()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// Gives a text of any size in blocks, as UTF-8 with `\n` at the end of each line.
pub struct TextReader {
    input: Box<dyn Read>,
    encoding: Option<Encoding>,
    guessed: Option<Encoding>,
    size: Option<u64>,
    /// The start of a line that the last block did not reach the end of.
    held: Vec<u8>,
}

impl TextReader {
    /// Without an encoding, one is guessed. `-` is standard input.
    pub fn open(path: &Path, encoding: Option<Encoding>) -> Result<Self> {
        if super::is_dash(path) {
            return Self::new(io::stdin(), encoding);
        }
        let file = File::open(path)?;
        let size = Some(file.metadata()?).filter(|data| data.is_file()).map(|data| data.len());
        Self::with_size(file, encoding, size)
    }

    pub fn new(input: impl Read + 'static, encoding: Option<Encoding>) -> Result<Self> {
        Self::with_size(input, encoding, None)
    }

    fn with_size(
        input: impl Read + 'static,
        encoding: Option<Encoding>,
        size: Option<u64>,
    ) -> Result<Self> {
        let (input, compression) = unpack(input)?;
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(encoding).bom_override(true).utf8_passthru(encoding.is_none());
        let input = Box::new(decoder.strip_bom(true).build(input));
        let size = size.filter(|_| compression == Compression::No);
        Ok(Self { input, encoding, guessed: None, size, held: Vec::new() })
    }

    /// About how many bytes of text there are, if that is known before reading them.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The code page that was last guessed, if any of the text was not UTF-8.
    pub fn guessed(&self) -> Option<Encoding> {
        self.guessed
    }

    /// The whole text, of at most `limit` bytes.
    pub fn read_all(mut self, limit: u64) -> Result<String> {
        let (mut text, mut more) = (String::new(), true);
        loop {
            let bytes = self.size.unwrap_or(0).max(text.len() as u64);
            ensure!(bytes <= limit, "it is larger than the limit of {} MiB", limit >> 20);
            if !more {
                return Ok(text);
            }
            more = self.read_block(&mut text)?;
        }
    }

    /// Appends a block, which ends with a line unless that is longer than a block. Returns whether
    /// more may follow.
    pub fn read_block(&mut self, text: &mut String) -> Result<bool> {
        let more = self.input.by_ref().take(BLOCK_BYTES).read_to_end(&mut self.held)? as u64
            == BLOCK_BYTES;
        let end = if more { block_end(&self.held) } else { self.held.len() };
        let bytes = &self.held[..end];
        let block = match str::from_utf8(bytes) {
            Ok(block) => Cow::from(block),
            Err(_) => decode(bytes, self.guessed.insert(guess(bytes))).into(),
        };
        // Old programs pad a file with zeros and Ctrl-Z.
        let block = if more { &block } else { block.trim_end_matches(['\0', '\x1a']) };
        ensure!(!block.contains('\0'), "it is not text, or is UTF-16 without a byte order mark");
        if let Some(encoding) = self.encoding {
            ensure!(!block.contains('\u{fffd}'), "some of it is not {}", encoding.name());
        }
        match block.contains('\r') {
            true => text.push_str(&block.replace("\r\n", "\n").replace('\r', "\n")),
            false => text.push_str(block),
        }
        self.held.drain(..end);
        Ok(more)
    }
}

/// Where to cut without parting a CR from its LF, or the bytes of one character.
fn block_end(bytes: &[u8]) -> usize {
    let before_last = &bytes[..bytes.len() - 1];
    let line_end = memchr::memrchr(b'\n', bytes).or_else(|| memchr::memrchr(b'\r', before_last));
    let begins_character = |&byte: &u8| byte & 0xc0 != 0x80;
    line_end
        .map(|at| at + 1)
        .or_else(|| bytes.iter().rposition(begins_character).filter(|&at| at > 0))
        .unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], label: Option<&str>) -> Result<String> {
        let encoding = label.map(|label| parse_encoding(label).unwrap());
        TextReader::new(io::Cursor::new(bytes.to_vec()), encoding)?.read_all(8 << 20)
    }

    fn encoded(text: &str, label: &str) -> Vec<u8> {
        parse_encoding(label).unwrap().encode(text).0.into_owned()
    }

    #[test]
    fn code_pages_are_recognised() {
        for (text, label) in [
            ("[White \"Réti\"]", "latin-1"),
            ("[White \"Hübner\"]\n[Black \"Ibáñez\"]", "latin-1"),
            ("[White \"Šolak\"] {White’s “best” move…}", "windows-1252"),
            ("[White \"Navara\"] {Černý přehlédl, že věž visí}", "windows-1250"),
            ("[White \"Карпов, Анатолий\"]", "windows-1251"),
            ("{Белые выигрывают фигуру}", "koi8-r"),
        ] {
            assert_eq!(read(&encoded(text, label), None).unwrap(), text);
        }
    }

    #[test]
    fn byte_order_marks_and_line_ends_make_no_difference() {
        let files: [&[u8]; 4] = [
            b"\xef\xbb\xbf\xc3\xa9\nt",
            b"\xc3\xa9\r\nt\x1a\0\0",
            b"\xff\xfe\xe9\0\r\0t\0",
            b"\xfe\xff\0\xe9\0\n\0t",
        ];
        for bytes in files {
            assert_eq!(read(bytes, None).unwrap(), "é\nt");
        }
    }

    #[test]
    fn a_code_page_is_found_late_and_beside_utf8() {
        let start = "Šolak\r\n".repeat(300_000);
        let bytes = [start.as_bytes(), &encoded("Карпов, Анатолий", "cp1251")].concat();
        assert!(read(&bytes, None).unwrap() == start.replace('\r', "") + "Карпов, Анатолий");
        let one_line = "♘".repeat(1_000_000);
        assert!(read(one_line.as_bytes(), None).unwrap() == one_line);
    }

    #[test]
    fn a_named_encoding_overrules_the_guess_or_is_refused() {
        assert_eq!(read(b"R\xe9ti", Some("cp1251")).unwrap(), "Rйti");
        assert_eq!(read(b"e\x004\0", Some("utf-16le")).unwrap(), "e4");
        let fault = |bytes, label| read(bytes, label).unwrap_err().to_string();
        assert!(fault(b"R\xe9ti", Some("utf-8")).contains("not UTF-8"));
        assert!(fault(b"e\x004\0", None).contains("not text"));
        assert!(fault(&vec![b' '; 10 << 20], None).contains("limit of 8 MiB"));
    }
}

//! Polyglot opening books: sixteen-byte entries, sorted by the position's key.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rand::prelude::*;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position as _};

use crate::chess::{Move, Position};

const ENTRY_BYTES: u64 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookEntry {
    pub key: u64,
    pub mv: u16,
    pub weight: u16,
}

impl BookEntry {
    /// Big-endian, and padded by a field for learning that nobody uses.
    pub fn to_bytes(self) -> [u8; ENTRY_BYTES as usize] {
        (u128::from(self.key) << 64 | u128::from(self.mv) << 48 | u128::from(self.weight) << 32)
            .to_be_bytes()
    }

    fn from_bytes(bytes: [u8; ENTRY_BYTES as usize]) -> Self {
        let bits = u128::from_be_bytes(bytes);
        Self { key: (bits >> 64) as u64, mv: (bits >> 48) as u16, weight: (bits >> 32) as u16 }
    }
}

/// Polyglot counts an en passant square if a pawn stands ready to take, pinned or not.
pub fn key(position: &Position) -> u64 {
    position.to_shakmaty().zobrist_hash::<Zobrist64>(EnPassantMode::PseudoLegal).0
}

/// Polyglot writes castling as king takes rook, as we do.
pub fn encode(mv: Move) -> u16 {
    mv.to() as u16
        | (mv.from() as u16) << 6
        | mv.promotion().map_or(0, |role| role as u16 - 1) << 12
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BookChoice {
    /// The move of the greatest weight.
    Best,
    /// Any move, with a chance in proportion to its weight.
    Weighted,
}

/// The file is searched where it lies, so a book of any size opens at once and takes no memory.
#[derive(Debug)]
pub struct Book {
    file: File,
    entries: u64,
}

impl Book {
    pub fn open(path: &Path) -> Result<Self> {
        let open = || {
            let metadata = fs::metadata(path)?;
            ensure!(metadata.is_file(), "it is not a file");
            ensure!(metadata.len() > 0, "it is empty");
            ensure!(
                metadata.len().is_multiple_of(ENTRY_BYTES),
                "it is truncated or not a Polyglot book"
            );
            let book = Self { file: File::open(path)?, entries: metadata.len() / ENTRY_BYTES };
            // The format has no signature, but no other kind of file is in order by chance.
            let sample = (0..book.entries).step_by(book.entries.div_ceil(64) as usize);
            let keys: Vec<_> =
                sample.map(|index| Ok(book.entry(index)?.key)).collect::<Result<_>>()?;
            ensure!(keys.is_sorted(), "it is not a Polyglot book: its entries are out of order");
            Ok(book)
        };
        open().with_context(|| format!("cannot use the book {}", path.display()))
    }

    /// The legal moves that the book knows here, with their weights.
    pub fn moves(&self, position: &Position) -> io::Result<Vec<(Move, u16)>> {
        let (key, legal) = (key(position), position.legal_moves());
        let (mut first, mut end) = (0, self.entries);
        while first < end {
            let middle = first.midpoint(end);
            if self.entry(middle)?.key < key { first = middle + 1 } else { end = middle }
        }
        let mut moves = Vec::new();
        for index in first..self.entries {
            let entry = self.entry(index)?;
            if entry.key != key {
                break;
            }
            let mv = legal.iter().find(|&&mv| encode(mv) == entry.mv);
            moves.extend(mv.filter(|_| entry.weight > 0).map(|&mv| (mv, entry.weight)));
        }
        Ok(moves)
    }

    pub fn choose(
        &self,
        position: &Position,
        choice: BookChoice,
        rng: &mut impl Rng,
    ) -> io::Result<Option<Move>> {
        let moves = self.moves(position)?;
        let chosen = match choice {
            BookChoice::Best => moves.iter().rev().max_by_key(|&&(_, weight)| weight),
            BookChoice::Weighted => {
                moves.choose_weighted(rng, |&(_, weight)| u64::from(weight)).ok()
            }
        };
        Ok(chosen.map(|&(mv, _)| mv))
    }

    fn entry(&self, index: u64) -> io::Result<BookEntry> {
        let (mut file, mut bytes) = (&self.file, [0; ENTRY_BYTES as usize]);
        file.seek(SeekFrom::Start(index * ENTRY_BYTES))?;
        file.read_exact(&mut bytes)?;
        Ok(BookEntry::from_bytes(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{game, position, uci};

    fn open(bytes: &[u8]) -> Result<Book> {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(file.path(), bytes).unwrap();
        Book::open(file.path())
    }

    #[test]
    fn keys_are_polyglots() {
        assert_eq!(key(&Position::default()), 0x463b_9618_1691_fc9c);
        let pinned = game("4r1k1/3p4/8/4P3/8/8/8/4K3 b - -", "d7d5");
        assert_ne!(key(pinned.position()), key(&position("4r1k1/8/8/3pP3/8/8/8/4K3 w - -")));
    }

    #[test]
    fn choices_follow_the_weights_and_skip_what_cannot_be_played() {
        let start = Position::default();
        let [e4, d4, a3] = ["e2e4", "d2d4", "a2a3"].map(|text| uci(&start, text));
        let entries = [(encode(d4), 1), (encode(e4), 3), (encode(a3), 0), (1, 900)];
        let book = open(
            entries
                .map(|(mv, weight)| BookEntry { key: key(&start), mv, weight }.to_bytes())
                .as_flattened(),
        )
        .unwrap();
        let mut rng = crate::random::rng_for(1, 0);

        assert_eq!(book.moves(&start).unwrap(), [(d4, 1), (e4, 3)]);
        assert_eq!(book.choose(&start, BookChoice::Best, &mut rng).unwrap(), Some(e4));
        assert_eq!(book.choose(&start.play(e4), BookChoice::Weighted, &mut rng).unwrap(), None);
        let picks = (0..400)
            .filter(|_| book.choose(&start, BookChoice::Weighted, &mut rng).unwrap() == Some(e4));
        assert!((260..340).contains(&picks.count()));
    }

    #[test]
    fn other_files_are_refused() {
        let text = "[Event \"a game, not a book\"]\n1. e4 e5 2. Nf3 Nc6".as_bytes();
        for (bytes, cause) in
            [(&[][..], "empty"), (&[0; 17], "truncated"), (&text[..48], "out of order")]
        {
            assert!(format!("{:#}", open(bytes).unwrap_err()).contains(cause));
        }
    }
}

//! Feeds any bytes to each parser, and puts to use whatever it accepts. Nothing may panic.
//! `make fuzz` drives these targets with libFuzzer, and the tests with seeded mutations.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use crate::book::{self, Book, BookChoice};
use crate::chess::{CastlingMode, Game, Move, Outcome, Position};
use crate::eval::Evaluation;
use crate::eval::nnue::{self, Network, Shape};
use crate::eval::wdl::WinModel;
use crate::files::TextReader;
use crate::human::{Human, Model, Persona, Rating};
use crate::lab::games::records::{self, Appender, Collection, Labeller, Record};
use crate::lab::network::train::checkpoint::{self, Checkpoint};
use crate::lab::network::weights::FloatWeights;
use crate::params::Params;
use crate::pgn;
use crate::random::rng_for;
use crate::request::Limits;
use crate::score::Score;
use crate::search::Search;
use crate::uci::guard::{self, Command};
use crate::uci::{input, position};

pub struct FuzzTarget {
    pub name: &'static str,
    /// A sound input to start from.
    pub seed: fn() -> Vec<u8>,
    /// Takes the input and a scratch file, and returns whether the input was accepted.
    pub feed: fn(&[u8], &Path) -> bool,
}

pub const TARGETS: [FuzzTarget; 7] = [
    FuzzTarget { name: "uci", seed: || UCI.into(), feed: uci },
    FuzzTarget { name: "network", seed: network_seed, feed: network },
    FuzzTarget { name: "games", seed: games_seed, feed: games },
    FuzzTarget { name: "params", seed: params_seed, feed: params },
    FuzzTarget { name: "checkpoint", seed: || CHECKPOINT.into(), feed: checkpoint },
    FuzzTarget { name: "book", seed: book_seed, feed: book },
    FuzzTarget { name: "pgn", seed: || PGN.into(), feed: pgn },
];

const FEN: &str = "r3k2r/1P3ppp/2n5/3pP3/1b4q1/2N2Q2/P4PPP/R3K2R w KQkq d6 0 20";
const UCI: &str = "debug on\nsetoption name Move Overhead value 30\n\
    position startpos moves e2e4 0000 d2d4\n\
    position fen r3k2r/1P6/2n5/3pP3/1b4q1/2N5/8/R3K2R w KQha d6 0 20 moves e5d6 e8g8 b7a8q\n\
    go ponder wtime 10 btime -5 winc 1 movestogo 9 depth 3 mate 2 nodes 99 searchmoves e1g1\n";
const PGN: &str = "[Event \"A \\\"B\\\"\"]\n[FEN \"r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 20\"]\n\n\
    { [%clk 0:01:00] } 20. exd6 $1 ( 20. O-O-O!? -- ; why\n) o-o 21. b7xa8(Q)± 1-0 {end}\n\
    A note\n1. e2-e4 d5 2. ed ♘f6 +/- ½-½ [Site \"C:\\\"] [Round 1] 1. E4 *\n";
const CHECKPOINT: &str = "steps = 1\nepochs = [{ training = 0.1, held_out = 0.2 }]\n[recipe]\n\
    width = 64\nbuckets = 1\nepochs = 2\nbatch = 8\nrate = 0.1\ndecay = 0.1\n\
    result_weight = 0.1\nhindsight = 0.5\nseed = 1\n";

fn put<'a>(bytes: &[u8], file: &'a Path) -> &'a Path {
    fs::write(file, bytes).expect("the scratch file can be written");
    file
}

fn busy_game() -> Game {
    Game::new(Position::from_fen(FEN).expect("the FEN is valid"))
}

fn search(game: &Game, evaluation: Evaluation, params: Arc<Params>) {
    let mut search = Search::new(evaluation, Arc::clone(&params), 1).expect("there is memory");
    if let Some((mv, score)) =
        search.analyse(game, &Limits { nodes: Some(300), ..Limits::default() }).best()
    {
        assert!(game.position().is_legal(mv));
        let model = WinModel::at(game.position(), &params.wdl);
        assert!(model.centipawns(score).abs() < Score::INFINITY.get());
    }
}

fn uci(bytes: &[u8], _: &Path) -> bool {
    let obey = |command| match command {
        Ok(Command::Position(text)) => position::read(&text, CastlingMode::Standard)
            .map(|game| search(&game, Evaluation::default(), Arc::default()))
            .is_ok(),
        other => other.is_ok(),
    };
    input::lines(bytes)
        .map(|line| obey(line.and_then(|line| guard::parse(&line))))
        .filter(|&obeyed| !obeyed)
        .count()
        == 0
}

/// A fuzzer cannot guess a checksum, so the binary formats get each input both as it is and sealed.
fn network(bytes: &[u8], file: &Path) -> bool {
    let _ = Network::load_or_embedded(Some(put(bytes, file)));
    let network =
        Network::load_or_embedded(Some(put(&nnue::file::FORMAT.seal(bytes.to_vec()), file)));
    network.map(|network| search(&busy_game(), Evaluation::Neural(network), Arc::default())).is_ok()
}

fn network_seed() -> Vec<u8> {
    let (sizes, weights) = ([64, 1, 64].map(u32::to_le_bytes), Shape::plain(64, 1).weights());
    [sizes.as_flattened(), &[0; 40], &vec![18; weights], &vec![0; weights + 4]].concat()
}

fn games(bytes: &[u8], file: &Path) -> bool {
    let load = || Collection::load(&[file.to_owned()]);
    for start in [Vec::new(), records::file::FORMAT.header()] {
        put(&[&start, bytes].concat(), file);
        let _ = (load(), Appender::open(file));
    }
    let games = Appender::open(put(&[], file))
        .and_then(|mut games| games.append(bytes))
        .and_then(|()| load());
    let learn = |record: Record| {
        let in_range = |_: &Position, target| assert!((0.0..=1.0).contains(&target));
        Labeller::new(0.5, 0.5).for_each_sample(&record, in_range);
    };
    games.and_then(|games| games.iter().try_for_each(|record| record.map(learn))).is_ok()
}

fn games_seed() -> Vec<u8> {
    let (mut game, mut plies) = (busy_game(), Vec::new());
    while let Some(mv) = game.position().legal_moves().pop().filter(|_| plies.len() < 6) {
        plies.push((mv, Score::from_eval(50)));
        game.play(mv);
    }
    Record { start: busy_game().position().clone(), plies, outcome: Outcome::Draw }.encode()
}

fn params(bytes: &[u8], file: &Path) -> bool {
    let play = |params: Arc<Params>| {
        search(&busy_game(), Evaluation::Classical, Arc::clone(&params));
        let mut human = Human::new(Model::embedded(), &Evaluation::Classical, params);
        assert!(human.play(&busy_game(), Persona::new(Rating::new(400), 1)).is_some());
    };
    Params::load(put(bytes, file), &drop).map(Arc::new).map(play).is_ok()
}

fn params_seed() -> Vec<u8> {
    Params::default()
        .to_toml(|spec| !spec.name.starts_with("square") && !spec.name.ends_with("_eg"))
        .into()
}

/// The input is a header, and weights to suit the seed's follow it.
fn checkpoint(bytes: &[u8], file: &Path) -> bool {
    let _ = Checkpoint::load(put(bytes, file));
    let _ = Checkpoint::load(put(&checkpoint::FORMAT.seal(bytes.to_vec()), file));
    let weights =
        vec![0; 3 * size_of_val(&*FloatWeights::random(Shape::plain(64, 1), 1).slices[0])];
    let body = [&(bytes.len() as u32).to_le_bytes(), bytes, &weights].concat();
    Checkpoint::load(put(&checkpoint::FORMAT.seal(body), file)).is_ok()
}

fn book(bytes: &[u8], file: &Path) -> bool {
    let (game, Ok(book)) = (busy_game(), Book::open(put(bytes, file))) else { return false };
    for choice in [BookChoice::Best, BookChoice::Weighted] {
        let chosen = book.choose(game.position(), choice, &mut rng_for(0, 0));
        assert!(
            chosen.expect("the file can be read").is_none_or(|mv| game.position().is_legal(mv))
        );
    }
    true
}

fn book_seed() -> Vec<u8> {
    let (game, key) = (busy_game(), book::key(busy_game().position()));
    let entry = |mv| book::BookEntry { key, mv: book::encode(mv), weight: 7 }.to_bytes();
    game.position().legal_moves().into_iter().flat_map(entry).collect()
}

/// A game that is accepted must read back from what is written of it.
fn pgn(bytes: &[u8], _: &Path) -> bool {
    let entries = |bytes: &[u8]| {
        let input = TextReader::new(Cursor::new(bytes.to_vec()), None).ok()?;
        let mut reader = pgn::Reader::new(input, Path::new("input"), &pgn::ReadArgs::default());
        std::iter::from_fn(|| reader.next_entry().transpose()).collect::<Result<Vec<_>, _>>().ok()
    };
    let Some(read) = entries(bytes) else { return false };
    for entry in &read {
        let pgn::PgnEntry::Game(game) = entry else { continue };
        // Without a tag, a game of no moves would read as a note.
        let mut game = game.clone();
        game.set_tag("Annotator", "?");
        let written = game.to_string();
        match entries(written.as_bytes()).as_deref() {
            Some([pgn::PgnEntry::Game(again)]) => {
                assert_eq!(plies(again), plies(&game), "{written}")
            }
            other => panic!("{written} reads as {other:?}"),
        }
    }
    !read.iter().any(|entry| matches!(entry, pgn::PgnEntry::Refused { .. }))
}

/// Each move of the main line, with its glyphs and the number of its variations.
fn plies(game: &pgn::PgnGame) -> Vec<(Option<Move>, &[pgn::Glyph], usize)> {
    game.moves.iter().map(|entry| (entry.mv, &entry.glyphs[..], entry.variations.len())).collect()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn each_seed_is_accepted_and_its_mutations_do_no_harm() {
        for FuzzTarget { name, seed, feed } in TARGETS {
            let (file, mut rng) = (tempfile::NamedTempFile::new().unwrap(), rng_for(1, 0));
            assert!(feed(&seed(), file.path()), "{name}");
            let refused = (0..60).filter(|round| {
                let mut bytes = seed();
                let at = rng.random_range(0..bytes.len());
                if round % 4 == 0 {
                    bytes.truncate(at)
                } else {
                    bytes[at] = rng.random()
                }
                !feed(&bytes, file.path())
            });
            assert!(refused.count() > 0, "{name}");
        }
    }
}

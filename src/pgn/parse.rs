//! Builds a game from pgn-reader's events.

use std::ops::ControlFlow::{self, Break, Continue};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use pgn_reader::{KnownOutcome, Nag, RawComment, RawTag, SanPlus, Skip, Visitor};
use shakmaty::san::{San, SanError};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Square};

use super::write::{comment_words, move_number};
use super::{Annotated, GameText, PgnGame};
use crate::chess::{Game, Move, Outcome, Position};

impl GameText {
    pub fn parse(&self) -> Result<PgnGame> {
        let parse = || {
            if let Some(word) = &self.garbled {
                bail!("{word:?} is not a move in English algebraic notation");
            }
            ensure!(!self.in_comment, "a comment is never closed");
            // With room for the whole game, no tag or comment arrives in pieces.
            let room = self.tidy.len() + 16;
            let reader =
                pgn_reader::Reader::build(self.tidy.as_bytes()).set_supported_tag_line_length(room);
            reader
                .set_supported_comment_length(room)
                .finish()
                .read_game(&mut Builder)?
                .context("it is empty")?
        };
        parse().with_context(|| format!("the game at line {}", self.first_line))
    }
}

struct Builder;

struct Draft {
    game: PgnGame,
    position: Position,
    /// The number of the next ply in the main line and in each open variation, from 0.
    plies: Vec<u32>,
    /// Whether a move of Black's in a variation needs its number.
    interrupted: bool,
}

impl Draft {
    /// The words of the open variation, if there is one. Its moves are kept unchecked.
    fn variation(&mut self) -> Option<&mut Vec<String>> {
        self.game.moves.last_mut().filter(|_| self.plies.len() > 1)?.variations.last_mut()
    }

    fn play(&mut self, san: San) -> Result<()> {
        ensure!(
            self.game.moves.len() < Game::MAX_PLIES,
            "it is longer than the limit of {} plies",
            Game::MAX_PLIES
        );
        let mv = match san {
            San::Null if !self.position.in_check() => None,
            _ => Some(find_move(&self.position, san).map_err(|error| {
                let fault =
                    if matches!(error, SanError::AmbiguousSan) { "ambiguous" } else { "not legal" };
                anyhow!("{} {san} is {fault}", move_number(self.position.ply_number()))
            })?),
        };
        self.position = self.position.play_or_pass(mv);
        self.game.moves.push(Annotated { mv, ..Annotated::default() });
        Ok(())
    }
}

/// Some programs write `g1f3`, which reads as a pawn's move with its origin spelled out.
fn find_move(position: &Position, san: San) -> Result<Move, SanError> {
    let uci = match san {
        San::Normal {
            role: shakmaty::Role::Pawn,
            file: Some(file),
            rank: Some(rank),
            to,
            promotion,
            ..
        } => UciMove::Normal { from: Square::from_coords(file, rank), to, promotion },
        _ => san.to_move(&position.to_shakmaty())?.to_uci(CastlingMode::Chess960),
    };
    position
        .find_uci(uci, CastlingMode::Chess960)
        .or_else(|| position.find_uci(uci, CastlingMode::Standard))
        .ok_or(SanError::IllegalSan)
}

fn start_of(game: &PgnGame) -> Result<Position> {
    const PLAYABLE: [&str; 9] = [
        "",
        "standard",
        "chess",
        "normal",
        "fromposition",
        "chess960",
        "fischerandom",
        "fischerrandom",
        "freestyle",
    ];
    let variant = game.tag("Variant").unwrap_or_default();
    ensure!(
        PLAYABLE.contains(&variant.to_lowercase().replace([' ', '-'], "").as_str()),
        "the variant {variant:?} is not chess"
    );
    game.tag("FEN")
        .map_or_else(|| Ok(Position::default()), |fen| Position::from_fen(fen).context("its FEN"))
}

fn known(outcome: pgn_reader::Outcome) -> Option<Outcome> {
    outcome.known().map(|known| match known {
        KnownOutcome::Decisive { winner } => Outcome::Win(winner),
        KnownOutcome::Draw => Outcome::Draw,
    })
}

type Flow<T = ()> = ControlFlow<Result<PgnGame>, T>;

fn flow<T>(result: Result<T, Error>) -> Flow<T> {
    result.map_or_else(|error| Break(Err(error)), Continue)
}

impl Visitor for Builder {
    type Tags = PgnGame;
    type Movetext = Draft;
    type Output = Result<PgnGame>;

    fn begin_tags(&mut self) -> Flow<PgnGame> {
        Continue(PgnGame::default())
    }

    fn tag(&mut self, game: &mut PgnGame, name: &[u8], value: RawTag) -> Flow {
        game.tags.push((
            String::from_utf8_lossy(name).trim().to_owned(),
            value.decode_utf8_lossy().into_owned(),
        ));
        Continue(())
    }

    fn begin_movetext(&mut self, mut game: PgnGame) -> Flow<Draft> {
        game.start = flow(start_of(&game))?;
        game.outcome = game.tag("Result").and_then(|text| known(text.parse().ok()?));
        Continue(Draft {
            position: game.start.clone(),
            plies: vec![game.start.ply_number()],
            game,
            interrupted: true,
        })
    }

    fn san(&mut self, draft: &mut Draft, san: SanPlus) -> Flow {
        let ply = draft.plies.pop().unwrap_or(0);
        draft.plies.push(ply + 1);
        let numbered = std::mem::take(&mut draft.interrupted) || ply.is_multiple_of(2);
        match draft.variation() {
            Some(words) => words
                .extend(numbered.then(|| move_number(ply)).into_iter().chain([san.to_string()])),
            None => flow(draft.play(san.san))?,
        }
        Continue(())
    }

    fn nag(&mut self, draft: &mut Draft, Nag(glyph): Nag) -> Flow {
        if let Some(words) = draft.variation() {
            words.push(format!("${glyph}"));
        } else if let Some(last) = draft.game.moves.last_mut() {
            last.glyphs.push(glyph);
        }
        Continue(())
    }

    fn comment(&mut self, draft: &mut Draft, comment: RawComment) -> Flow {
        let text = String::from_utf8_lossy(comment.as_bytes()).trim().to_owned();
        draft.interrupted = true;
        match draft.variation() {
            Some(words) => words.extend(comment_words(&text)),
            None => draft
                .game
                .moves
                .last_mut()
                .map_or(&mut draft.game.intro, |last| &mut last.comments)
                .push(text),
        }
        Continue(())
    }

    fn begin_variation(&mut self, draft: &mut Draft) -> Flow<Skip> {
        if let Some(words) = draft.variation() {
            words.push("(".to_owned());
        } else {
            flow(draft.game.moves.last_mut().context("a variation comes before the first move"))?
                .variations
                .push(Vec::new());
        }
        draft.plies.push(draft.plies.last().map_or(0, |ply| ply.saturating_sub(1)));
        draft.interrupted = true;
        Continue(Skip(false))
    }

    fn end_variation(&mut self, draft: &mut Draft) -> Flow {
        draft.plies.truncate((draft.plies.len() - 1).max(1));
        draft.variation().into_iter().for_each(|words| words.push(")".to_owned()));
        draft.interrupted = true;
        Continue(())
    }

    fn outcome(&mut self, draft: &mut Draft, outcome: pgn_reader::Outcome) -> Flow {
        if draft.plies.len() == 1 {
            draft.game.outcome = draft.game.outcome.or(known(outcome));
        }
        Continue(())
    }

    fn end_game(&mut self, draft: Draft) -> Result<PgnGame> {
        ensure!(draft.plies.len() == 1, "a variation is never closed");
        Ok(draft.game)
    }
}

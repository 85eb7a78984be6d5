//! Moves as people type them, and the reason when one cannot be played.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::chess::{
    CastlingMode, File, Game, Move, MoveKind, Position, Rank, Role, Square, attacks, move_number,
    pawn_pushes, role_name,
};

/// What was said of a move.
#[derive(Clone, Copy)]
struct TypedMove {
    role: Role,
    file: Option<File>,
    rank: Option<Rank>,
    to: Square,
    promotion: Option<Role>,
}

/// Plays moves such as `1. e4 e5 2.Nf3` or `e2e4, e7e5`.
pub fn play_line(game: &mut Game, text: &str) -> Result<()> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',').map(without_number);
    for word in words.filter(|word| !word.is_empty()) {
        ensure!(game.moves().len() < Game::MAX_PLIES, "the limit is {} plies", Game::MAX_PLIES);
        let number = move_number(game.position().ply_number());
        game.play(
            read_move(game.position(), word)
                .with_context(|| format!("cannot play {number}{word}"))?,
        );
    }
    Ok(())
}

fn without_number(text: &str) -> &str {
    let after = text.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    if after.starts_with(['.', '…']) { after.trim_start_matches(['.', '…', ' ']) } else { text }
}

pub fn read_move(position: &Position, text: &str) -> Result<Move> {
    let bare = without_number(text)
        .replace("e.p.", "")
        .replace(|c: char| "xX:-=+#!?".contains(c) || c.is_whitespace(), "");
    let lower = bare.to_ascii_lowercase();
    match lower.replace('0', "o").replace("castles", "").replace("castle", "").as_str() {
        "oo" | "short" | "kingside" => return castle(position, true),
        "ooo" | "long" | "queenside" => return castle(position, false),
        "" if !lower.is_empty() => return castle_either_way(position),
        _ => {}
    }
    if let Some(mv) = position
        .parse_uci(&lower, CastlingMode::Chess960)
        .or_else(|| position.parse_uci(&lower, CastlingMode::Standard))
    {
        return Ok(mv);
    }
    // A `b` may be a file or a bishop. Its case says which is likelier.
    let mut readings = [as_pawn_or_origin(position, &lower), as_piece(&lower)];
    if bare.starts_with('B') {
        readings.reverse();
    }
    let results: Vec<_> =
        readings.into_iter().flatten().map(|pattern| find(position, pattern)).collect();
    let unreadable =
        || Err(anyhow!("{text:?} is neither a move nor a command. Type help to see them."));
    results.into_iter().min_by_key(Result::is_err).unwrap_or_else(unreadable)
}

fn as_piece(text: &str) -> Option<TypedMove> {
    let mut chars = text.chars();
    parse(Role::from_char(chars.next()?)?, chars.as_str())
}

fn as_pawn_or_origin(position: &Position, text: &str) -> Option<TypedMove> {
    let pattern = parse(Role::Pawn, text)?;
    Some(match (pattern.file, pattern.rank) {
        (Some(file), Some(rank)) => TypedMove {
            role: position
                .piece_at(Square::from_coords(file, rank))
                .map_or(Role::Pawn, |piece| piece.role()),
            ..pattern
        },
        // A pawn that captures is always named by its file.
        _ => TypedMove { file: pattern.file.or(Some(pattern.to.file())), ..pattern },
    })
}

fn parse(role: Role, text: &str) -> Option<TypedMove> {
    let promotion = text.chars().last().and_then(Role::from_char);
    let squares = &text.as_bytes()[..text.len() - usize::from(promotion.is_some())];
    let (origin, to) = squares.split_at(squares.len().checked_sub(2)?);
    let file = origin.first().and_then(|&byte| File::from_char(byte.into()));
    let rank = origin.last().and_then(|&byte| Rank::from_char(byte.into()));
    let understood = origin.len() == usize::from(file.is_some()) + usize::from(rank.is_some());
    understood.then_some(TypedMove {
        role,
        file,
        rank,
        to: Square::from_ascii(to).ok()?,
        promotion,
    })
}

fn find(position: &Position, pattern: TypedMove) -> Result<Move> {
    let TypedMove { role, file, rank, to, promotion } = pattern;
    let is_origin = |from: &Square| {
        file.is_none_or(|file| from.file() == file) && rank.is_none_or(|rank| from.rank() == rank)
    };
    let origins: Vec<_> =
        position.pieces(position.turn(), role).into_iter().filter(is_origin).collect();
    let mut moves = position.legal_moves();
    moves.retain(|mv| origins.contains(&mv.from()) && mv.to() == to && !mv.is(MoveKind::Castle));
    if moves.is_empty() {
        bail!(why_not(position, pattern, &origins));
    }
    moves.retain(|mv| promotion.is_none() || mv.promotion() == promotion);
    match moves[..] {
        [mv] => Ok(mv),
        [] => bail!("Only a pawn on the last rank promotes, and only to Q, R, B or N."),
        _ => bail!(
            "That could be {}. Say which.",
            moves.iter().map(|&mv| position.san(mv)).collect::<Vec<_>>().join(" or ")
        ),
    }
}

fn why_not(
    position: &Position,
    TypedMove { role, file, rank, to, .. }: TypedMove,
    origins: &[Square],
) -> String {
    let (us, name) = (position.turn(), role_name(role));
    let reaches = |&from: &Square| {
        let attacked = position.attacks_from(from).contains(to);
        if role != Role::Pawn {
            return attacked;
        }
        let step = pawn_pushes(us, from.into()) & !position.occupied();
        let leap = pawn_pushes(us, step & us.relative_rank(Rank::Third)) & !position.occupied();
        (step | leap).contains(to)
            || attacked
                && (position.occupied().contains(to) || position.passed_square() == Some(to))
    };
    match (file, rank) {
        (Some(file), Some(rank)) if origins.is_empty() => {
            format!("You have no such piece on {file}{rank}.")
        }
        (Some(file), None) if origins.is_empty() => {
            format!("You have no {name} on the {file}-file.")
        }
        _ if origins.is_empty() => format!("You have no such {name}."),
        _ if position.by_color(us).contains(to) => format!("Your own piece stands on {to}."),
        _ if !origins.iter().any(reaches) => format!("Your {name} cannot reach {to}."),
        _ if role == Role::King => format!("Your king would be in check on {to}."),
        _ if position.in_check() => "You are in check, and that move does not end it.".to_owned(),
        _ => format!("That {name} is pinned: moving it would leave your king in check."),
    }
}

fn castle_either_way(position: &Position) -> Result<Move> {
    match [true, false].map(|short| castle(position, short)) {
        [Ok(_), Ok(_)] => bail!("That could be O-O or O-O-O. Say which."),
        [short, long] => long.or(short),
    }
}

fn castle(position: &Position, short: bool) -> Result<Move> {
    let (us, king) = (position.turn(), position.king(position.turn()));
    let Some(rook) = (position.castling_rooks() & position.by_color(us))
        .into_iter()
        .find(|&rook| (rook > king) == short)
    else {
        bail!("You have lost the right to castle on that side.");
    };
    let mv = Move::new(king, rook, MoveKind::Castle);
    ensure!(!position.in_check(), "You cannot castle out of check.");
    ensure!(
        attacks::between(king, rook).is_disjoint(position.occupied()),
        "A piece stands between your king and rook."
    );
    ensure!(
        position.is_legal(mv),
        "Your king would cross or land on a square that is attacked or taken."
    );
    Ok(mv)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_positions, uci};

    const FEN: &str = "r3k3/1P6/8/b7/2p5/1P1B4/3N4/R3K1NR w KQ -";

    #[test]
    fn every_usual_spelling_is_taken() {
        let position = position(FEN);
        for (wanted, spellings) in [
            ("g1f3", "Nf3 nf3 NF3 g1f3 G1-F3 Ng1-f3 Ngf3 Nf3!? 12.Nf3 12...Nf3"),
            ("e1c1", "0-0-0 O-O-O ooo e1c1 e1a1 castle Castles-long"),
            ("b7b8q", "b8Q b8=Q+ b8q b7b8q"),
            ("b7a8b", "bxa8=B ba8b"),
            ("b3c4", "bxc4 bc4"),
            ("d3c4", "Bxc4 Bc4"),
            ("d3e4", "be4"),
        ] {
            for text in spellings.split(' ') {
                assert_eq!(read_move(&position, text).unwrap(), uci(&position, wanted), "{text}");
            }
        }
    }

    #[test]
    fn a_line_may_have_numbers_and_names_the_move_at_fault() {
        let end = |text| {
            let mut game = Game::default();
            play_line(&mut game, text).map(|()| game.position().fen()).map_err(|it| it.to_string())
        };
        assert_eq!(end("1. e4 e5 2.Nf3 2... Nc6"), end("e2e4, e7e5, g1f3, b8c6"));
        assert_eq!(end("e4 e5 Ke3"), Err("cannot play 2.Ke3".to_owned()));
        assert!(read_move(&Position::default(), "1. d4").is_ok());
    }

    #[test]
    fn standard_notation_always_reads_back() {
        for position in random_positions(6) {
            for mv in position.legal_moves() {
                assert_eq!(
                    read_move(&position, &position.san(mv)).unwrap(),
                    mv,
                    "{}",
                    position.fen()
                );
            }
        }
    }

    #[test]
    fn a_refusal_gives_the_reason() {
        for (text, reason) in [
            ("Ne4", "pinned"),
            ("b8", "b8=Q+ or b8=N"),
            ("Qd4", "no such queen"),
            ("Rd5", "cannot reach"),
            ("0-0", "between"),
            ("e4", "no pawn on the e-file"),
            ("Kd2", "own piece"),
            ("e5e6", "on e5"),
            ("b8K", "only to Q"),
            ("héllo", "neither"),
        ] {
            let error = read_move(&position(FEN), text).unwrap_err().to_string();
            assert!(error.contains(reason), "{text}: {error}");
        }
    }
}

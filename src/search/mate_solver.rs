//! The complete search behind `go mate`. The main search prunes, so it can overlook a sacrifice and
//! can never say that there is no mate. This one tries every move, and asks only yes or no.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use crate::chess::{Game, Key, MAX_MOVES, Move, Position, scramble};

const TABLE_ENTRIES: usize = 1 << 19;

/// The solver was told to pause. What it has learned stays, so the next call soon catches up.
pub struct Paused;

/// Called at each node, and returns whether to go on.
pub type Tick<'a> = &'a mut dyn FnMut() -> bool;

/// What is known of a position with the attacker to move. The whole key is kept, since one false
/// hit could claim a mate that is not there.
#[derive(Clone, Copy, Default)]
struct Known {
    key: Key,
    /// There is no mate in this many moves.
    none_within: i32,
    /// A move that mates, and in how many moves at most.
    mate: Option<(Move, u8)>,
}

pub struct MateSolver<'a> {
    game: &'a Game,
    /// Positions that have stood twice, so that reaching one draws. A shortest mate repeats no
    /// position of its own, so no other repetition matters.
    twice_seen: Vec<Key>,
    /// Whether the fifty-move rule is near enough to tell positions apart.
    minds_clock: bool,
    table: Vec<Known>,
    /// For each number of moves left, the defence that last held.
    killers: Vec<Option<Move>>,
    /// How often each defence has held, by its squares.
    defences: Vec<u32>,
    /// The length to try next, and the greatest.
    length: i32,
    limit: i32,
}

impl<'a> MateSolver<'a> {
    pub fn new(game: &'a Game, limit: i32) -> Self {
        Self {
            game,
            twice_seen: game.history().seen_twice(game.position()),
            minds_clock: i32::from(game.position().halfmove_clock()) + 2 * limit >= 100,
            table: vec![Known::default(); TABLE_ENTRIES],
            killers: vec![None; limit as usize + 1],
            defences: vec![0; 64 * 64],
            length: 1,
            limit,
        }
    }

    pub fn limit(&self) -> i32 {
        self.limit
    }

    /// The shortest mate that begins with one of these moves, against the best defence.
    pub fn solve(&mut self, moves: &[Move], tick: Tick) -> Result<Option<Vec<Move>>, Paused> {
        while self.length <= self.limit {
            if let Some(first) = self.mate_among(self.game.position(), moves, self.length, tick)? {
                return self.longest_line(first, tick).map(Some);
            }
            self.length += 1;
        }
        Ok(None)
    }

    /// A move that mates in `length` moves or fewer.
    fn attack(
        &mut self,
        position: &Position,
        length: i32,
        tick: Tick,
    ) -> Result<Option<Move>, Paused> {
        tick().then_some(()).ok_or(Paused)?;
        if length == 0 || self.is_drawn(position) {
            return Ok(None);
        }
        if length == 1 {
            return Ok(position.mate_in_one());
        }
        let clock = if self.minds_clock { position.halfmove_clock().into() } else { 0 };
        let key = position.key() ^ Key(scramble(clock));
        let slot = key.0 as usize % TABLE_ENTRIES;
        let mut known = Some(self.table[slot]).filter(|it| it.key == key).unwrap_or_default();
        match known.mate {
            Some((mv, within)) if i32::from(within) <= length => return Ok(Some(mv)),
            _ if length <= known.none_within => return Ok(None),
            _ => {}
        }
        let found = self.mate_among(position, &position.legal_moves(), length, tick)?;
        match found {
            Some(mv) => known.mate = Some((mv, length as u8)),
            None => known.none_within = length,
        }
        self.table[slot] = Known { key, ..known };
        Ok(found)
    }

    /// Moves that leave the fewest replies come first: they are the likeliest, and the cheapest.
    fn mate_among(
        &mut self,
        position: &Position,
        moves: &[Move],
        length: i32,
        tick: Tick,
    ) -> Result<Option<Move>, Paused> {
        let mut ranked: ArrayVec<_, MAX_MOVES> =
            moves.iter().map(|&mv| (position.play(mv).count_moves(), mv)).collect();
        ranked.sort_by_key(|&(replies, _)| replies);
        for (_, mv) in ranked {
            if self.is_lost(&position.play(mv), length - 1, tick)? {
                return Ok(Some(mv));
            }
        }
        Ok(None)
    }

    /// Whether the mover is mated now, or after `length` more of the attacker's moves at most.
    fn is_lost(&mut self, position: &Position, length: i32, tick: Tick) -> Result<bool, Paused> {
        let mut replies = position.legal_moves();
        if replies.is_empty() || length == 0 || self.is_drawn(position) {
            return Ok(replies.is_empty() && position.in_check());
        }
        let (killer, checking) = (self.killers[length as usize], position.checking_squares());
        replies.sort_by_key(|&mv| {
            let checks = checking[position.mover(mv).role_index()].contains(mv.to());
            Reverse((checks, Some(mv) == killer, position.is_noisy(mv), self.defences[squares(mv)]))
        });
        for reply in replies {
            if self.attack(&position.play(reply), length, tick)?.is_none() {
                self.killers[length as usize] = Some(reply);
                self.defences[squares(reply)] = self.defences[squares(reply)].saturating_add(1);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn is_drawn(&self, position: &Position) -> bool {
        position.fifty_moves_passed()
            || position.is_dead()
            || self.twice_seen.contains(&position.key())
    }

    /// No mate is shorter than this one, so each time some reply puts it off to the last move.
    fn longest_line(&mut self, first: Move, tick: Tick) -> Result<Vec<Move>, Paused> {
        let (mut line, mut position) = (vec![first], self.game.position().play(first));
        for length in (1..self.length).rev() {
            for reply in position.legal_moves() {
                let next = position.play(reply);
                if self.attack(&next, length - 1, tick)?.is_none()
                    && let Some(mv) = self.attack(&next, length, tick)?
                {
                    line.extend([reply, mv]);
                    position = next.play(mv);
                    break;
                }
            }
        }
        Ok(line)
    }
}

fn squares(mv: Move) -> usize {
    64 * mv.from() as usize + mv.to() as usize
}

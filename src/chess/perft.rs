//! Counts the move paths of a given length: the standard test of a move generator.

use super::{Move, Position};
use crate::cpu::Cpu;

/// Far more than could ever be counted, and little enough for the stack.
pub const MAX_PERFT_DEPTH: u8 = 32;

/// The paths of `depth` plies that begin with each legal move. `stopped` is asked now and then,
/// and ends the sequence early.
pub fn divide(
    position: &Position,
    depth: u8,
    stopped: &dyn Fn() -> bool,
) -> impl Iterator<Item = (Move, u64)> {
    let paths = move |mv| Some((mv, count(&position.play(mv), depth.checked_sub(1)?, stopped)?));
    position.legal_moves().into_iter().map_while(paths)
}

fn count(position: &Position, depth: u8, stopped: &dyn Fn() -> bool) -> Option<u64> {
    match depth {
        0 => Some(1),
        1 => Some(position.count_moves() as u64),
        2 => Some(Cpu::detect().run(
            #[inline(always)]
            || count_two_plies(position),
        )),
        3.. if stopped() => None,
        _ => position
            .legal_moves()
            .iter()
            .map(|&mv| count(&position.play(mv), depth - 1, stopped))
            .sum(),
    }
}

/// Nearly all the time is spent here, so it is one function, compiled for the processor.
#[inline(always)]
fn count_two_plies(position: &Position) -> u64 {
    let mut paths = 0;
    for &mv in &position.legal_moves() {
        let mut child = position.clone();
        child.apply(&position.changes(mv));
        paths += child.count_moves_inline() as u64;
    }
    paths
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::random_positions;

    #[test]
    fn counts_agree_with_shakmaty() {
        for position in random_positions(6).step_by(17) {
            let total: u64 = divide(&position, 3, &|| false).map(|(_, paths)| paths).sum();
            assert_eq!(total, shakmaty::perft(&position.to_shakmaty(), 3), "{}", position.fen());
        }
    }
}

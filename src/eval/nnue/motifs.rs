//! Motifs: inputs that tell the network what the pieces do, beside where they stand.
//!
//! That a bishop is shut in or a knight hangs depends on many squares at once, and a network that
//! sees only squares needs a vast number of games to find it out. A motif is a few small counts,
//! and every combination of them is an input of its own. Network files depend on this table.

use std::ops::Range;

/// The inputs of the mover's motifs, and then as many for the opponent's.
pub const MOTIFS: usize = 2 * CASTLING.end();
/// Those of each side that networks before version 4 lack.
pub const NEWER_MOTIFS: [Range<usize>; 2] =
    [ARMY.end()..MOTIFS / 2, MOTIFS / 2 + ARMY.end()..MOTIFS];

/// Safe squares; squares by the enemy king; whether no pawn can chase it away.
pub const KNIGHT: Motif<3> = Motif::new(0, [9, 3, 2]);
/// Safe squares; squares by the enemy king; own pawns on its shade, in twos.
pub const BISHOP: Motif<3> = Motif::new(KNIGHT.end(), [12, 3, 3]);
/// Safe squares; squares by the enemy king; a closed, half-open or open file.
pub const ROOK: Motif<3> = Motif::new(BISHOP.end(), [13, 3, 3]);
/// Safe squares, in twos; squares by the enemy king.
pub const QUEEN: Motif<2> = Motif::new(ROOK.end(), [12, 4]);
/// The victim; its cheapest attacker; whether there is another; how well it is guarded.
pub const THREAT: Motif<4> = Motif::new(QUEEN.end(), [5, 6, 2, 3]);
/// Which of knight, bishop, rook and queen can check safely; the king's flight squares.
pub const CHECKS: Motif<2> = Motif::new(THREAT.end(), [16, 4]);
/// Whether there is a queen; squares attacked round the enemy king; those poorly guarded.
pub const SIEGE: Motif<3> = Motif::new(CHECKS.end(), [2, 7, 5]);
/// A passed pawn's rank; how far its way is clear; whether it is guarded.
pub const PASSER: Motif<3> = Motif::new(SIEGE.end(), [6, 4, 2]);
/// Its rank; its own king's distance, and the enemy's, from the square ahead.
pub const ESCORT: Motif<3> = Motif::new(PASSER.end(), [6, 5, 6]);
/// The one piece between a slider and the enemy's king or queen: its role; whether it is the
/// enemy's; whether it shields the king; whether the slider is a queen.
pub const PIN: Motif<4> = Motif::new(ESCORT.end(), [6, 2, 2, 2]);
/// Queens; rooks; minor pieces; pawns; whether each side has one bishop, on opposite shades.
pub const ARMY: Motif<5> = Motif::new(PIN.end(), [2, 3, 4, 5, 2]);
/// Safe knight moves that fork; those that attack anything of worth; the pieces that a safe pawn
/// move can attack at once.
pub const FORK: Motif<3> = Motif::new(ARMY.end(), [3, 3, 3]);
/// Which of knight, bishop and rook can safely attack an enemy queen; its safe squares, in twos.
pub const HUNT: Motif<2> = Motif::new(FORK.end(), [8, 4]);
/// An enemy piece that has to move: its role, from the knight up; its safe squares.
pub const ESCAPE: Motif<2> = Motif::new(HUNT.end(), [4, 5]);
/// For a side that may still castle: whether short; whether long.
pub const CASTLING: Motif<2> = Motif::new(ESCAPE.end(), [2, 2]);

/// The sizes of the counts of each kind of motif, in the order of their inputs.
pub const MOTIF_SIZES: [&[usize]; 15] = [
    &KNIGHT.sizes,
    &BISHOP.sizes,
    &ROOK.sizes,
    &QUEEN.sizes,
    &THREAT.sizes,
    &CHECKS.sizes,
    &SIEGE.sizes,
    &PASSER.sizes,
    &ESCORT.sizes,
    &PIN.sizes,
    &ARMY.sizes,
    &FORK.sizes,
    &HUNT.sizes,
    &ESCAPE.sizes,
    &CASTLING.sizes,
];

pub struct Motif<const N: usize> {
    first: usize,
    /// How many values each count can take. The last stands for all larger ones too.
    sizes: [usize; N],
    /// What each value of each count adds to the input's number. Capping a count by a comparison
    /// would compile to a branch that is often mispredicted.
    offsets: [[u8; 65]; N],
}

impl<const N: usize> Motif<N> {
    const fn new(first: usize, sizes: [usize; N]) -> Self {
        let (mut offsets, mut stride, mut index) = ([[0; 65]; N], 1, N);
        while index > 0 {
            index -= 1;
            let mut count = 1;
            while count <= 64 {
                let step = if count < sizes[index] { stride as u8 } else { 0 };
                offsets[index][count] = offsets[index][count - 1] + step;
                count += 1;
            }
            stride *= sizes[index];
        }
        Self { first, sizes, offsets }
    }

    const fn end(&self) -> usize {
        let (mut inputs, mut index) = (1, 0);
        while index < N {
            inputs *= self.sizes[index];
            index += 1;
        }
        self.first + inputs
    }

    #[inline(always)]
    pub fn input(&self, counts: [usize; N]) -> usize {
        self.first + (0..N).map(|at| usize::from(self.offsets[at][counts[at]])).sum::<usize>()
    }
}

//! One thread for each game. It plays on by itself, and reports its moves.

#![allow(unsafe_code)]

use bytemuck::{Pod, Zeroable};

use super::evaluate::{Board, EvalRequest, Queue};
use super::search::{PausingSearch, Visit};
use crate::chess::Position;
use crate::eval::nnue::Shape;
use crate::lab::gpu::{GpuKernel, Span, Wide, Zeroed};
use crate::score::{Depth, Ply};

pub struct GameSlot {
    phase: Phase,
    search: PausingSearch,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    Starting,
    Searching,
}

pub struct NewGame {
    pub slot: u32,
    pub start: Wide<Position>,
}

// SAFETY: it holds only numbers, and enums that have a variant of zero.
unsafe impl Zeroed for GameSlot {}
// SAFETY: as above.
unsafe impl Zeroed for NewGame {}
// SAFETY: as above.
unsafe impl Zeroed for EvalRequest {}

/// A game's moves and their scores since the last look.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RecentPlies {
    pub len: u32,
    pub plies: [[u16; 2]; 7],
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Start {
    pub games: Span<NewGame>,
    pub slots: Span<GameSlot>,
}

impl GpuKernel for Start {
    const NAME: &str = "start";

    #[inline(always)]
    fn run(&self, thread: u32) {
        let game = self.games.get(thread);
        let slot = self.slots.own(game.slot);
        slot.search.start(&game.start);
        slot.phase = Phase::Starting;
    }
}

/// Takes each search one node further.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Advance {
    pub slots: Span<GameSlot>,
    pub reports: Span<RecentPlies>,
    pub queue: Queue,
    pub requests: Span<EvalRequest>,
    pub boards: Span<Board>,
    pub values: Span<f32>,
    pub shape: Shape,
    pub perspectives: u32,
    /// No iteration starts after this many nodes.
    pub nodes: u32,
}

impl GpuKernel for Advance {
    const NAME: &str = "advance";

    #[inline(always)]
    fn run(&self, game: u32) {
        let (slot, report) = (self.slots.own(game), self.reports.own(game));
        let Some(next_ply) = report.plies.get_mut(report.len as usize) else { return };
        let value = std::mem::take(self.values.own(game)) as i32;
        let visit = match slot.phase {
            Phase::Idle => None,
            Phase::Starting => Some(Visit::root(Depth::ONE)),
            Phase::Searching => slot.search.resume(value, self.nodes, |mv, score| {
                *next_ply = [mv.bits(), score.to_tt(Ply::ROOT).0 as u16];
                report.len += 1;
            }),
        };
        slot.phase = if visit.is_some() { Phase::Searching } else { Phase::Idle };
        let Some(visit) = visit else { return };
        slot.search.enter(
            visit,
            #[inline(always)]
            |position, attacks, needs_value| {
                if needs_value {
                    self.queue.join(game);
                }
                self.requests.own(game).open(
                    position,
                    attacks,
                    needs_value,
                    &self.shape,
                    |perspective| {
                        self.boards.own(game * self.perspectives + perspective.index() as u32)
                    },
                );
            },
        );
    }
}

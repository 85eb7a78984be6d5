//! The card's side of some thousands of games.

use anyhow::{Context, Result};

use super::kernels::evaluate::{Board, Chunk, EvalRequest, Evaluate, GROUP_CHUNKS, Queue};
use super::kernels::play::{Advance, GameSlot, NewGame, RecentPlies, Start};
use crate::chess::Move;
use crate::eval::nnue::{Network, Perspective, Shape};
use crate::lab::gpu::{Buffer, Card, GROUP, Stream};
use crate::score::{Ply, Score, TtScore};

pub struct Hall {
    stream: Stream,
    size: usize,
    shape: Shape,
    weights: Buffer<Chunk>,
    output_biases: Buffer<i32>,
    slots: Buffer<GameSlot>,
    reports: Buffer<RecentPlies>,
    queue: Buffer<u32>,
    requests: Buffer<EvalRequest>,
    boards: Buffer<Board>,
    accumulators: Buffer<Chunk>,
    values: Buffer<f32>,
}

impl Hall {
    pub fn new(card: &Card, size: usize, network: &Network) -> Result<Self> {
        let (stream, shape) = (card.stream(false)?, *network.shape());
        let (weights, output_biases) = upload(&stream, network)?;
        let boards = size * perspectives(&shape);
        Ok(Self {
            slots: stream.zeroed(size)?,
            reports: stream.zeroed(size)?,
            queue: stream.zeroed(size)?,
            requests: stream.zeroed(size)?,
            boards: stream.zeroed(boards)?,
            accumulators: stream.zeroed(boards * groups(&shape) * GROUP_CHUNKS as usize)?,
            values: stream.zeroed(size)?,
            stream,
            size,
            shape,
            weights,
            output_biases,
        })
    }

    /// The games go on with another network of the same shape.
    pub fn adopt(&mut self, network: &Network) -> Result<()> {
        (self.weights, self.output_biases) = upload(&self.stream, network)?;
        self.boards.clear()?;
        self.accumulators.clear()
    }

    pub fn start(&mut self, games: &[NewGame]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let mut buffer = self.stream.upload(games)?;
        self.stream.launch(Start { games: buffer.span(), slots: self.slots.span() }, games.len())
    }

    /// Searches so many nodes in every game, and returns what each has played meanwhile.
    pub fn play(&mut self, steps: usize, nodes: u64) -> Result<Vec<RecentPlies>> {
        let (shape, perspectives) = (self.shape, perspectives(&self.shape) as u32);
        let mut lengths = self.stream.zeroed(steps)?;
        let queue = Queue { games: self.queue.span(), lengths: lengths.span(), step: 0 };
        let advance = Advance {
            queue,
            slots: self.slots.span(),
            reports: self.reports.span(),
            requests: self.requests.span(),
            boards: self.boards.span(),
            values: self.values.span(),
            shape,
            perspectives,
            nodes: nodes.try_into().unwrap_or(u32::MAX),
        };
        let evaluate = Evaluate {
            weights: self.weights.span(),
            output_biases: self.output_biases.span(),
            queue,
            requests: advance.requests,
            accumulators: self.accumulators.span(),
            values: advance.values,
            perspectives,
            chunks: (shape.width / Chunk::UNITS) as u32,
            motif_chunks: (shape.motif_units / Chunk::UNITS) as u32,
            bias_row: shape.bias_row() as u32,
            rows: shape.rows() as u32,
        };
        let evaluators = self.size * groups(&shape) * GROUP as usize;
        for step in 0..steps as u32 {
            let queue = Queue { step, ..queue };
            self.stream.launch(Advance { queue, ..advance }, self.size)?;
            self.stream.launch(Evaluate { queue, ..evaluate }, evaluators)?;
        }
        let reports = self.stream.download(&self.reports)?;
        self.reports.clear().map(|()| reports)
    }
}

pub fn plies(report: &RecentPlies) -> impl Iterator<Item = Result<(Move, Score)>> {
    report.plies.iter().take(report.len as usize).map(|&[mv, score]| {
        let mv = Move::from_bits(mv).context("the card has played a blank move")?;
        Ok((mv, Score::from_tt(TtScore(score as i16), Ply::ROOT)))
    })
}

fn perspectives(shape: &Shape) -> usize {
    Perspective::PER_BUCKET * shape.king_buckets.count()
}

/// The groups of threads that evaluate one position.
fn groups(shape: &Shape) -> usize {
    (shape.width / Chunk::UNITS).div_ceil(GROUP_CHUNKS as usize)
}

fn upload(stream: &Stream, network: &Network) -> Result<(Buffer<Chunk>, Buffer<i32>)> {
    let (weights, output_biases) = network.numbers();
    let chunk = |units: &[i16; Chunk::UNITS]| {
        let pair =
            |pair: usize| i32::from(units[2 * pair]) + (i32::from(units[2 * pair + 1]) << 16);
        Chunk(std::array::from_fn(pair))
    };
    let chunks = Vec::from_iter(weights.as_chunks().0.iter().map(chunk));
    Ok((stream.upload(&chunks)?, stream.upload(output_biases)?))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{position, random_positions};
    use crate::chess::{Game, Position};
    use crate::eval::nnue::{AccumulatorStack, KingBuckets};
    use crate::lab::games::player::Player;
    use crate::lab::gpu::Wide;
    use crate::request::Limits;

    #[test]
    fn the_cards_values_are_the_engines() {
        let king_buckets = KingBuckets::standard(8).unwrap();
        let shape = Shape { width: 320, motif_units: 128, output_buckets: 4, king_buckets };
        let network = std::sync::Arc::new(Network::arbitrary(shape));
        let mut hall = Hall::new(&Card::Emulated, 2, &network).unwrap();
        let mut engine = AccumulatorStack::new(network.clone());
        for (index, start) in random_positions(4).step_by(3).filter(|it| !it.in_check()).enumerate()
        {
            engine.reset(&start);
            let expected = engine.evaluate(&start) as f32;
            hall.start(&[NewGame { slot: 1, start: Wide(start) }]).unwrap();
            hall.play(1, 100).unwrap();
            assert!((hall.stream.download(&hall.values).unwrap()[1] - expected).abs() < 1.01);
            if index == 20 {
                hall.adopt(&network).unwrap();
            }
        }
    }

    fn first_ply(hall: &mut Hall, start: &Position, nodes: u64) -> Option<(Move, Score)> {
        hall.start(&[NewGame { slot: 0, start: Wide(start.clone()) }]).unwrap();
        (0..50 * nodes).find_map(|_| Some(plies(&hall.play(1, nodes).unwrap()[0]).next()?.unwrap()))
    }

    #[test]
    fn the_card_finds_mates_and_stops_when_the_game_is_over() {
        let mut hall = Hall::new(&Card::Emulated, 1, &Network::embedded()).unwrap();
        let mut mate_in = |fen| first_ply(&mut hall, &position(fen), 400).map(|it| it.1.mate_in());
        assert_eq!(mate_in("1k6/ppp5/8/8/8/8/5PPP/3R2K1 w - -"), Some(Some(1)));
        assert_eq!(mate_in("1k5r/ppp5/8/8/8/8/3R1PPP/3R2K1 w - -"), Some(Some(2)));
        assert_eq!(mate_in("k7/2Q5/8/8/8/8/8/K7 b - -"), None);
    }

    #[test]
    fn the_cards_scores_are_much_nearer_to_a_deep_search_than_the_static_value() {
        let mut hall = Hall::new(&Card::Emulated, 1, &Network::embedded()).unwrap();
        let mut engine = AccumulatorStack::new(Network::embedded());
        let (mut search, mut errors) = (Player::default().search(1).unwrap(), [0.0; 2]);
        for start in random_positions(12).step_by(7).filter(|it| it.count_moves() > 0) {
            let deep = search.analyse(&Game::new(start.clone()), &Limits::soft_nodes(2000)).best();
            engine.reset(&start);
            let standing = Score::from_eval(engine.evaluate(&start));
            let scores = [first_ply(&mut hall, &start, 200).unwrap().1, standing];
            for (error, score) in errors.iter_mut().zip(scores) {
                *error += (score.expectation() - deep.unwrap().1.expectation()).powi(2);
            }
        }
        assert!(errors[0] < errors[1] / 3.0, "{errors:?}");
    }
}

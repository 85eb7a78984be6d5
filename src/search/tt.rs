//! The transposition table (TT): what earlier searches of a position found.
//!
//! Threads share it without locks. An entry is one atomic word, and beside it stands a check made
//! from both the key and that word. A slot caught between two writers fails its check.

use std::hint::select_unpredictable;
use std::io;
use std::sync::atomic::{AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::helpers::Helpers;
use crate::chess::{Key, Move};
use crate::memory::{HugeSlice, prefetch};
use crate::score::{Bound, Depth, Ply, Score, TtScore};

/// Searches are numbered modulo this, so that old entries give way.
const AGES: u8 = 32;
/// Stands for an evaluation that is not known.
const NO_EVAL: i16 = i16::MIN;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TtEntry {
    /// Two positions can share a check, so this move may be illegal.
    pub mv: Option<Move>,
    pub score: Score,
    pub bound: Bound,
    pub depth: Depth,
    /// The static evaluation before any correction.
    pub eval: Option<Score>,
    /// Whether the position has been on a principal variation.
    pub tt_pv: bool,
}

impl TtEntry {
    /// Whether one side is known to force mate.
    pub fn proves_mate(self) -> bool {
        self.score.mate_in().is_some() && self.bound.proves(self.score, Score::DRAW)
    }
}

/// An entry in a word. From the low end: move, score and evaluation (16 bits each), depth plus one
/// (8, so that zero means empty), bound (2), `tt_pv` (1) and age (5).
#[derive(Clone, Copy)]
struct PackedEntry(u64);

impl PackedEntry {
    #[inline(always)]
    fn new(entry: &TtEntry, ply: Ply, age: u8) -> Self {
        let eval = entry.eval.map_or(NO_EVAL, |eval| eval.get() as i16);
        Self(
            u64::from(entry.mv.map_or(0, Move::bits))
                | u64::from(entry.score.to_tt(ply).0 as u16) << 16
                | u64::from(eval as u16) << 32
                | (entry.depth.0.clamp(0, 254) as u64 + 1) << 48
                | (entry.bound as u64) << 56
                | u64::from(entry.tt_pv) << 58
                | u64::from(age) << 59,
        )
    }

    #[inline(always)]
    fn unpack(self, ply: Ply) -> TtEntry {
        let eval = (self.0 >> 32) as i16;
        TtEntry {
            mv: self.mv(),
            score: Score::from_tt(TtScore((self.0 >> 16) as i16), ply),
            bound: Bound::from_bits(self.0 >> 56),
            depth: self.depth(),
            eval: (eval != NO_EVAL).then(|| Score::from_eval(eval.into())),
            tt_pv: self.0 >> 58 & 1 == 1,
        }
    }

    fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    fn depth(self) -> Depth {
        Depth(i32::from((self.0 >> 48) as u8) - 1)
    }

    fn searches_ago(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> 59) as u8) % AGES)
    }

    /// The multiplication mixes every bit of the word into the top sixteen.
    fn check(self, key: Key) -> u16 {
        key.0 as u16 ^ (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as u16
    }
}

const SLOTS: usize = 3;

/// The slots that share an index. Two clusters fill a cache line.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct TtCluster {
    data: [AtomicU64; SLOTS],
    checks: [AtomicU16; SLOTS],
}

const CLUSTERS_PER_MIB: usize = (1 << 20) / size_of::<TtCluster>();

pub struct TranspositionTable {
    clusters: HugeSlice<TtCluster>,
    age: u8,
}

impl TranspositionTable {
    pub fn new(mib: usize) -> io::Result<Self> {
        Ok(Self {
            clusters: HugeSlice::zeroed(mib.max(1).saturating_mul(CLUSTERS_PER_MIB))?,
            age: 0,
        })
    }

    pub fn mib(&self) -> usize {
        self.clusters.len() / CLUSTERS_PER_MIB
    }

    /// Each thread clears a share, since one alone takes seconds over a large table.
    pub fn clear(&mut self, helpers: &Helpers) {
        let share = self.clusters.len().div_ceil(helpers.count() + 1);
        let (own, rest) = self.clusters.split_at_mut(share);
        let jobs = rest.chunks_mut(share).map(|share| || bytemuck::fill_zeroes(share));
        helpers.run(jobs, || bytemuck::fill_zeroes(own));
        self.age = 0;
    }

    pub fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    pub fn view(&self) -> TtView<'_> {
        TtView { clusters: &self.clusters, age: self.age }
    }
}

/// The table as the threads of one search see it.
#[derive(Clone, Copy)]
pub struct TtView<'a> {
    clusters: &'a [TtCluster],
    age: u8,
}

impl TtView<'_> {
    /// A view that does not find this one's entries, because its keys choose other clusters.
    pub fn apart(self) -> Self {
        Self { clusters: &self.clusters[..self.clusters.len() / 2], ..self }
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: Key, ply: Ply) -> Option<TtEntry> {
        find(self.cluster(key), key).map(|(_, packed)| packed.unpack(ply))
    }

    #[inline(never)]
    pub fn store(&self, key: Key, ply: Ply, mut entry: TtEntry) {
        let cluster = self.cluster(key);
        let slot = match find(cluster, key) {
            Some((slot, old)) => {
                // A much deeper result from this search is worth more than a fresh bound.
                let far_shallower = entry.depth + 4 + 2 * i32::from(entry.tt_pv) <= old.depth();
                if far_shallower && entry.bound != Bound::Exact && old.searches_ago(self.age) == 0 {
                    return;
                }
                entry.mv = entry.mv.or(old.mv());
                slot
            }
            None => self.least_valuable(cluster),
        };
        let packed = PackedEntry::new(&entry, ply, self.age);
        cluster.data[slot].store(packed.0, Relaxed);
        cluster.checks[slot].store(packed.check(key), Relaxed);
    }

    /// How much of the table this search has written, judged by a sample.
    pub fn per_mille_used(&self) -> usize {
        let sample = self.clusters.iter().flat_map(|cluster| &cluster.data).take(1000);
        let entries = sample.map(|word| PackedEntry(word.load(Relaxed)));
        entries.filter(|packed| packed.0 != 0 && packed.searches_ago(self.age) == 0).count()
    }

    /// The key's high bits choose the cluster, which leaves the low ones for the check.
    #[inline(always)]
    fn cluster(&self, key: Key) -> &TtCluster {
        &self.clusters[((u128::from(key.0) * self.clusters.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    fn least_valuable(&self, cluster: &TtCluster) -> usize {
        let mut least = (i32::MAX, 0);
        for (slot, word) in cluster.data.iter().enumerate() {
            let packed = PackedEntry(word.load(Relaxed));
            let worth = packed.depth().0 - 4 * packed.searches_ago(self.age);
            least = select_unpredictable(worth < least.0, (worth, slot), least);
        }
        least.1
    }
}

#[inline(always)]
fn find(cluster: &TtCluster, key: Key) -> Option<(usize, PackedEntry)> {
    (0..SLOTS).find_map(|slot| {
        let packed = PackedEntry(cluster.data[slot].load(Relaxed));
        (packed.check(key) == cluster.checks[slot].load(Relaxed) && packed.0 != 0)
            .then_some((slot, packed))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: Key = Key(0x1234_5678_9abc_def0);

    fn entry(depth: i32) -> TtEntry {
        let (score, eval) = (Score::mated_at(Ply::MAX), Some(Score::from_eval(-7)));
        TtEntry {
            mv: Move::from_bits(0x1234),
            score,
            bound: Bound::Lower,
            depth: Depth(depth),
            eval,
            tt_pv: true,
        }
    }

    #[test]
    fn an_entry_comes_back_whole_and_outlives_a_shallow_one() {
        let tt = TranspositionTable::new(1).unwrap();
        let view = tt.view();
        assert_eq!(view.probe(Key(0), Ply::ROOT), None);
        view.store(KEY, Ply::ROOT, entry(20));
        view.store(KEY, Ply::ROOT, entry(2));
        assert_eq!(view.probe(KEY, Ply::ROOT), Some(entry(20)));
        view.store(KEY, Ply::ROOT, TtEntry { mv: None, ..entry(21) });
        assert_eq!(view.probe(KEY, Ply::ROOT), Some(entry(21)));
        assert_eq!(view.probe(KEY ^ Key(1), Ply::ROOT), None);
    }

    #[test]
    fn clearing_reaches_every_cluster_on_any_number_of_threads() {
        let keys = (0..4096).map(|index| Key(index << 52)).chain([Key(u64::MAX)]);
        for helpers in [0, 1, 6] {
            let mut tt = TranspositionTable::new(1).unwrap();
            keys.clone().for_each(|key| tt.view().store(key, Ply::ROOT, entry(5)));
            tt.clear(&Helpers::start(helpers).unwrap());
            assert!(keys.clone().all(|key| tt.view().probe(key, Ply::ROOT).is_none()));
        }
    }

    #[test]
    fn a_torn_slot_is_not_trusted() {
        let tt = TranspositionTable::new(1).unwrap();
        let view = tt.view();
        view.store(KEY, Ply::ROOT, entry(20));
        view.cluster(KEY).data[0].store(PackedEntry::new(&entry(9), Ply::ROOT, 0).0, Relaxed);
        assert_eq!(view.probe(KEY, Ply::ROOT), None);
    }
}

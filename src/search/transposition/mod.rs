//! The transposition table (TT), or hash table, that all threads share.
//!
//! An entry is one relaxed atomic word, so it is never read half written. Two positions may still
//! share a key, which does no harm since moves are validated.

pub mod file;

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use super::{Bound, value};
use crate::chess::{Move, Position};
use crate::support::memory::{self, OutOfMemory};

const WAYS: usize = 4;
const AGES: u8 = 32;

/// What an earlier search learned about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best_move: Option<Move>,
    pub value: i32,
    /// Zero for quiescence.
    pub depth: i32,
    /// `None` when the value no longer holds.
    pub bound: Option<Bound>,
    pub was_pv: bool,
}

impl Entry {
    /// Whether the true value is known to be at least `threshold`.
    pub fn proves_at_least(&self, threshold: i32) -> bool {
        matches!(self.bound, Some(Bound::Lower | Bound::Exact)) && self.value >= threshold
    }

    /// Whether the true value is known to be at most `threshold`.
    pub fn proves_at_most(&self, threshold: i32) -> bool {
        matches!(self.bound, Some(Bound::Upper | Bound::Exact)) && self.value <= threshold
    }

    /// Whether the entry says only that one side mates, and not that no faster mate exists.
    pub fn proves_mate(&self) -> bool {
        let bound = if self.value > 0 { Bound::Lower } else { Bound::Upper };
        value::is_mate(self.value) && self.bound == Some(bound)
    }
}

/// From the low end: key, move and value in 16 bits each, depth in 8, bound 2, PV 1, age 5.
/// The stored depth is one more than the entry's, so that zero marks a free slot.
#[derive(Clone, Copy)]
struct Packed(u64);

impl Packed {
    #[inline(always)]
    fn new(key: u64, entry: Entry, age: u8) -> Self {
        let bound = entry.bound.map_or(0, |bound| bound as u64 + 1);
        Self(
            u64::from(key as u16)
                | u64::from(entry.best_move.map_or(0, Move::bits)) << 16
                | u64::from(entry.value as u16) << 32
                | ((entry.depth.min(254) + 1) as u64) << 48
                | bound << 56
                | u64::from(entry.was_pv) << 58
                | u64::from(age) << 59,
        )
    }

    #[inline(always)]
    fn entry(self) -> Entry {
        Entry {
            best_move: Move::from_bits((self.0 >> 16) as u16),
            value: i32::from((self.0 >> 32) as i16),
            depth: self.depth(),
            bound: [None, Some(Bound::Exact), Some(Bound::Lower), Some(Bound::Upper)]
                [(self.0 >> 56) as usize & 3],
            was_pv: self.0 >> 58 & 1 != 0,
        }
    }

    fn depth(self) -> i32 {
        i32::from((self.0 >> 48) as u8) - 1
    }

    fn without_age(self) -> Self {
        Self(self.0 & ((1 << 59) - 1))
    }

    fn is_used(self) -> bool {
        self.0 != 0
    }

    fn searches_ago(self, age: u8) -> i32 {
        i32::from(age.wrapping_sub((self.0 >> 59) as u8) % AGES)
    }
}

/// Half a cache line.
#[derive(Default)]
#[repr(align(32))]
struct Cluster([AtomicU64; WAYS]);

impl Cluster {
    #[inline(always)]
    fn slots(&self) -> [Packed; WAYS] {
        std::array::from_fn(|way| Packed(self.0[way].load(Relaxed)))
    }
}

/// One branch, on all ways at once, is guessed right more often than one on each.
#[inline(always)]
fn find(slots: &[Packed; WAYS], key: u64) -> Option<usize> {
    let matches = |way: usize| u32::from(slots[way].0 as u16 == key as u16) << way;
    Some((0..WAYS).map(matches).sum::<u32>().trailing_zeros() as usize).filter(|&way| way < WAYS)
}

/// Room for so many clusters.
pub struct Reservation(Vec<Cluster>, usize);

impl Reservation {
    /// The least that makes a table, to stand in while one is replaced.
    pub fn placeholder() -> Self {
        Self(Vec::new(), 1)
    }

    pub fn fill(self) -> TranspositionTable {
        let Self(mut clusters, count) = self;
        clusters.resize_with(count, Cluster::default);
        TranspositionTable { clusters, age: AtomicU8::new(0), bias: AtomicU64::new(0) }
    }
}

pub struct TranspositionTable {
    clusters: Vec<Cluster>,
    age: AtomicU8,
    /// Part of every key.
    bias: AtomicU64,
}

impl TranspositionTable {
    pub fn new(megabytes: u64) -> Result<Self, OutOfMemory> {
        Ok(Self::reserve(megabytes, 0)?.fill())
    }

    /// The memory for a table, which costs nothing until it is filled. By then, `freed_megabytes`
    /// that are now in use will have been given back.
    pub fn reserve(megabytes: u64, freed_megabytes: u64) -> Result<Reservation, OutOfMemory> {
        let count = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Cluster>() as u64);
        Ok(Reservation(memory::reserve_in_place_of(count, freed_megabytes << 20)?, count as usize))
    }

    /// Clears part number `part` of `parts`, so that threads can share the work.
    pub fn clear_part(&self, part: usize, parts: usize) {
        let mut parts = self.clusters.chunks(self.clusters.len().div_ceil(parts));
        for cluster in parts.nth(part).unwrap_or_default() {
            cluster.0.iter().for_each(|slot| slot.store(0, Relaxed));
        }
        self.age.store(0, Relaxed);
    }

    /// Makes older entries the first to be replaced.
    pub fn begin_search(&self) {
        self.age.store((self.age.load(Relaxed) + 1) % AGES, Relaxed);
    }

    /// Searches whose values lean towards White by different amounts never see each other's entries.
    pub fn set_bias(&self, for_white: i32) {
        self.bias.store((for_white as u64).wrapping_mul(0xd6e8_feb8_6659_fd93), Relaxed);
    }

    /// How much of the table this search has written, in thousandths, from a sample.
    pub fn hashfull(&self) -> u32 {
        let age = self.age.load(Relaxed);
        let sample = self.clusters.iter().flat_map(Cluster::slots);
        sample.take(1000).filter(|slot| slot.is_used() && slot.searches_ago(age) == 0).count()
            as u32
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, position: &Position) {
        memory::prefetch(self.cluster(self.key_of(position)));
    }

    /// The entry's move, if it has one, is legal, and a mate in its value counts from the root.
    #[inline(always)]
    pub(super) fn probe(&self, position: &Position, ply: usize) -> Option<Entry> {
        self.probe_at(self.key_of(position), position, ply)
    }

    #[inline(always)]
    pub(super) fn store(&self, position: &Position, ply: usize, entry: Entry) {
        self.store_at(self.key_of(position), ply, entry);
    }

    /// What a search of this root made of one of its lines. `place` is the line's rank from 0, and
    /// the number of lines.
    pub(super) fn bookmark(&self, root: &Position, place: [usize; 2]) -> Option<Entry> {
        self.probe_at(self.bookmark_key(root, place), root, 0)
    }

    pub(super) fn store_bookmark(&self, root: &Position, place: [usize; 2], entry: Entry) {
        self.store_at(self.bookmark_key(root, place), 0, entry);
    }

    #[inline(always)]
    fn probe_at(&self, key: u64, position: &Position, ply: usize) -> Option<Entry> {
        let slots = self.cluster(key).slots();
        let mut entry = Some(slots[find(&slots, key)?]).filter(|slot| slot.is_used())?.entry();
        if value::is_decisive(entry.value) {
            entry.value -= entry.value.signum() * ply as i32;
            // A mate that the fifty-move rule might come before is no longer proven.
            let plies_left = 100 - i32::from(position.halfmove_clock());
            let plies_to_mate = value::mate_in(ply) - entry.value.abs();
            if !value::is_decisive(entry.value)
                || value::is_mate(entry.value) && plies_to_mate > plies_left
            {
                entry.bound = None;
            }
        }
        // An illegal move shows that the entry belongs to another position.
        entry.best_move.is_none_or(|mv| position.is_legal(mv)).then_some(entry)
    }

    #[inline(always)]
    fn store_at(&self, key: u64, ply: usize, mut entry: Entry) {
        let (cluster, age) = (self.cluster(key), self.age.load(Relaxed));
        if value::is_decisive(entry.value) {
            entry.value += entry.value.signum() * ply as i32;
        }
        let slots = cluster.slots();
        let way = if let Some(way) = find(&slots, key) {
            let old = slots[way];
            entry.best_move = entry.best_move.or(old.entry().best_move);
            let is_much_shallower = entry.depth + 4 + 2 * i32::from(entry.was_pv) <= old.depth();
            if is_much_shallower && entry.bound != Some(Bound::Exact) && old.searches_ago(age) == 0
            {
                entry = Entry { best_move: entry.best_move, ..old.entry() };
            }
            way
        } else {
            let worth = |slot: Packed| slot.depth() - 4 * slot.searches_ago(age);
            let with_way = |way: usize| worth(slots[way]) << 2 | way as i32;
            (with_way(0).min(with_way(1)).min(with_way(2).min(with_way(3))) & 3) as usize
        };
        cluster.0[way].store(Packed::new(key, entry, age).0, Relaxed);
    }

    /// The key's high bits choose the cluster, and its low bits are kept to check.
    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        let count = self.clusters.len() as u64;
        // The same product, for processors that would need a call for it.
        let index = if usize::BITS == 32 {
            ((key >> 32) * count + (((key & 0xffff_ffff) * count) >> 32)) >> 32
        } else {
            ((u128::from(key) * u128::from(count)) >> 64) as u64
        };
        &self.clusters[index as usize]
    }

    /// As the fifty-move draw nears, values depend on the clock, so it becomes part of the key.
    #[inline(always)]
    fn key_of(&self, position: &Position) -> u64 {
        let stage = u64::from(position.halfmove_clock().saturating_sub(16) / 8);
        position.key() ^ self.bias.load(Relaxed) ^ stage.wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    fn bookmark_key(&self, root: &Position, [rank, count]: [usize; 2]) -> u64 {
        self.key_of(root) ^ ((count << 8 | rank) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(best_move: Option<Move>, value: i32) -> Entry {
        Entry { best_move, value, depth: 7, bound: Some(Bound::Lower), was_pv: true }
    }

    #[test]
    fn a_mate_is_counted_from_wherever_it_is_found_again_and_the_old_move_stays() {
        let (table, position) = (TranspositionTable::new(1).unwrap(), Position::start());
        let mv = position.parse_move("e4").ok();
        table.store(&position, 0, entry(mv, -30));
        table.store(&position, 4, entry(None, value::mate_in(9)));
        assert_eq!(table.probe(&position, 10), Some(entry(mv, value::mate_in(15))));
        (0..3).for_each(|part| table.clear_part(part, 3));
        assert_eq!(table.probe(&position, 0), None);
    }

    #[test]
    fn an_entry_with_an_illegal_move_is_not_believed() {
        let (table, position) = (TranspositionTable::new(1).unwrap(), Position::start());
        table.store(&position, 0, entry(position.after_pass().parse_move("e5").ok(), 0));
        assert_eq!(table.probe(&position, 0), None);
    }
}

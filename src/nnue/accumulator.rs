//! The accumulators along a line of play, brought up to date only when they are needed.

use super::inputs::{Delta, Perspective, Snapshot};
use super::simd::{Block, LANES, narrow_activation};
use super::update::Update;
use super::{Architecture, Network, Simd};
use crate::chess::Position;

/// A stack with one entry for the root and one for each move made since.
pub struct Accumulators {
    simd: Simd,
    /// The architecture and checksum of the network that the cache belongs to.
    owner: Option<(Architecture, u32)>,
    top: usize,
    /// By ply; `None` until that ply is evaluated.
    views: Vec<Option<[Perspective; 2]>>,
    snapshots: Vec<Snapshot>,
    /// By ply, White's row and then Black's.
    accumulators: Vec<Block>,
    cache: RefreshCache,
    delta: Delta,
}

/// The Finny table: for each perspective, the last position seen from it and its accumulator. When
/// a king changes the perspective, that position is usually nearer than the empty board.
#[derive(Default)]
struct RefreshCache {
    snapshots: Vec<Snapshot>,
    accumulators: Vec<Block>,
    delta: Delta,
}

impl Accumulators {
    pub fn new(simd: Simd) -> Self {
        Self {
            simd,
            owner: None,
            top: 0,
            views: Vec::new(),
            snapshots: Vec::new(),
            accumulators: Vec::new(),
            cache: RefreshCache::default(),
            delta: Delta::default(),
        }
    }

    /// Starts from `root`, with room for `max_moves` moves.
    pub fn reset(&mut self, network: &Network, root: &Position, max_moves: usize) {
        let architecture = network.architecture;
        let owner = Some((architecture, network.checksum));
        if std::mem::replace(&mut self.owner, owner) != owner {
            let count = Perspective::count(architecture);
            self.cache.snapshots = vec![Snapshot::EMPTY; count];
            self.cache.accumulators = network.hidden_biases.repeat(count);
            self.delta = Delta::default();
            self.cache.delta = Delta::default();
        }
        self.views.resize(max_moves + 1, None);
        self.snapshots.resize(max_moves + 1, Snapshot::EMPTY);
        self.accumulators
            .resize((max_moves + 1) * 2 * architecture.width / LANES, Block::default());
        (self.top, self.views[0]) = (0, None);
        self.evaluate(network, root);
    }

    #[inline(always)]
    pub fn push(&mut self) {
        self.top += 1;
        self.views[self.top] = None;
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    /// Brings the accumulator up to the position that the pushed moves lead to.
    #[inline(always)]
    pub fn update(&mut self, network: &Network, position: &Position) {
        if self.views[self.top].is_none() {
            self.simd.run_with_level(
                #[inline(always)]
                move |simd| self.catch_up(simd, network, position),
            );
        }
    }

    /// The evaluation, for the side to move, of the position that the pushed moves lead to.
    pub fn evaluate(&mut self, network: &Network, position: &Position) -> i32 {
        self.simd.run_with_level(
            #[inline(always)]
            move |simd| {
                if self.views[self.top].is_none() {
                    self.catch_up(simd, network, position);
                }
                let hidden = self.current(network, position);
                network.output(simd, hidden, position.occupied().len())
            },
        )
    }

    /// The mover's half and the opponent's, which must be up to date.
    #[inline(always)]
    pub fn current(&self, network: &Network, position: &Position) -> [&[Block]; 2] {
        let (length, us) = (network.hidden_biases.len(), position.side_to_move());
        let half = |side: usize| &self.accumulators[(2 * self.top + side) * length..][..length];
        [half(us.index()), half((!us).index())]
    }

    /// Goes in one step from the last ply that was evaluated, or else from the refresh cache.
    #[inline(always)]
    fn catch_up(&mut self, simd: Simd, network: &Network, position: &Position) {
        let (architecture, length) = (network.architecture, network.hidden_biases.len());
        let views = Perspective::both(position, architecture);
        self.snapshots[self.top].take(simd, position, architecture);
        let snapshot = &self.snapshots[self.top];
        let known = self.views[..self.top].iter().rposition(Option::is_some).unwrap_or(0);
        self.delta.compare(simd, [&self.snapshots[known], snapshot], architecture);

        let (earlier, accumulators) = self.accumulators.split_at_mut(2 * self.top * length);
        for (side, &view) in views.iter().enumerate() {
            let accumulator = &mut accumulators[side * length..][..length];
            let is_same_view = self.views[known].is_some_and(|old| old[side] == view);
            let (before, delta) = if is_same_view {
                (&earlier[(2 * known + side) * length..], &self.delta)
            } else {
                let cache = &mut self.cache;
                cache.delta.compare(simd, [&cache.snapshots[view.index()], snapshot], architecture);
                (&cache.accumulators[view.index() * length..], &cache.delta)
            };
            Update { network, delta, view }.apply(simd.registers(), &before[..length], accumulator);
            if !is_same_view {
                self.cache.snapshots[view.index()] = *snapshot;
                self.cache.accumulators[view.index() * length..][..length]
                    .copy_from_slice(accumulator);
            }
        }
        self.views[self.top] = Some(views);
    }
}

impl Accumulators {
    /// What the policy's head sees of a position: the neurons that are not zero, with their
    /// activations. The opponent's are numbered after the mover's.
    pub fn head_activations(&mut self, network: &Network, position: &Position) -> Box<[(u16, u8)]> {
        self.reset(network, position, 0);
        let blocks = self.current(network, position).into_iter().flatten();
        let activations = blocks.flat_map(|block| block.0.map(narrow_activation));
        (0..).zip(activations).filter(|&(_, activation)| activation > 0).collect()
    }
}

impl Network {
    /// The evaluation of one position from scratch, for the side to move.
    pub fn evaluate(&self, position: &Position) -> i32 {
        let mut accumulators = Accumulators::new(Simd::fastest());
        accumulators.reset(self, position, 0);
        accumulators.evaluate(self, position)
    }
}

//! The evaluation cache: a third of all nodes were met shortly before, in the last iteration or by
//! a transposition.

use crate::chess::Position;
use crate::nnue::Network;
use crate::support::memory;

/// A larger cache is no faster, since it pushes the network's weights out of the processor's.
const SLOTS: usize = 1 << 14;

/// An entry is the top 48 bits of a key, and then the network's output.
pub struct EvaluationCache(Box<[u64; SLOTS]>);

impl EvaluationCache {
    pub fn new() -> Self {
        Self(memory::boxed_array(0))
    }

    #[inline(always)]
    pub fn prefetch(&self, position: &Position) {
        memory::prefetch(&self.0[slot(position)]);
    }

    /// What `network` made of the position before, or else what `evaluate` makes of it now.
    #[inline(always)]
    pub fn get_or_insert(
        &mut self,
        network: &Network,
        position: &Position,
        evaluate: impl FnOnce() -> i32,
    ) -> i32 {
        // With the network in the key, the cache never needs clearing.
        let key = position.key() >> 16 ^ u64::from(network.checksum());
        let entry = &mut self.0[slot(position)];
        if *entry >> 16 == key {
            return (*entry as i16).into();
        }
        let evaluation = evaluate();
        if let Ok(short) = i16::try_from(evaluation) {
            *entry = key << 16 | u64::from(short.cast_unsigned());
        }
        evaluation
    }
}

#[inline(always)]
fn slot(position: &Position) -> usize {
    position.key() as usize % SLOTS
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::nnue::Architecture;

    #[test]
    fn an_evaluation_is_kept_whole_and_only_for_its_position_and_network() {
        let (mut cache, start) = (EvaluationCache::new(), Position::start());
        let (network, plain) = (Network::frozen(), Architecture::plain(32, 1));
        let other = Network::from_tensors(plain, |tensor| vec![0; plain.len(tensor)]);
        assert_eq!(cache.get_or_insert(&network, &start, || -7), -7);
        assert_eq!(cache.get_or_insert(&network, &start, || 1), -7);
        assert_eq!(cache.get_or_insert(&network, &start.after_pass(), || 2), 2);
        assert_eq!(cache.get_or_insert(&other, &start, || 70_000), 70_000);
        assert_eq!(cache.get_or_insert(&other, &start, || 3), 3);
    }
}

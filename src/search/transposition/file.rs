//! The hash file, described in docs/formats.md, which keeps a table from one run to the next.

use std::io::{self, BufReader, Read, Seek};
use std::sync::atomic::Ordering::Relaxed;

use super::{Cluster, Packed, TranspositionTable, WAYS};
use crate::search::value::MATE;

const MAGIC: &[u8; 8] = b"SPMHASH\0";
/// The bits of an entry, the keys of positions and the scale of mates are all part of it.
const VERSION: u32 = 1;
const CLUSTERS_PER_WRITE: usize = 1 << 15;

#[derive(Debug, thiserror::Error)]
pub enum HashFileError {
    #[error(transparent)]
    Io(io::Error),
    #[error("not a Spielmann hash file")]
    NotAHashFile,
    #[error("hash file version {0} needs a newer Spielmann")]
    Version(u32),
    #[error("the hash file is cut off")]
    CutOff,
    #[error("the hash file is damaged")]
    Damaged,
}

impl From<io::Error> for HashFileError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::CutOff } else { Self::Io(error) }
    }
}

impl TranspositionTable {
    /// Hands the file's bytes to `write`, part by part. `network` is the network's checksum.
    pub fn save<E>(
        &self,
        network: u32,
        mut write: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut checksum = crc32fast::Hasher::new();
        let mut bytes = [MAGIC.as_slice(), &VERSION.to_le_bytes(), &network.to_le_bytes()].concat();
        bytes.extend((self.clusters.len() as u64).to_le_bytes());
        for clusters in self.clusters.chunks(CLUSTERS_PER_WRITE) {
            for slots in clusters.iter().map(Cluster::slots) {
                let used = slots.into_iter().filter(|slot| slot.is_used());
                bytes.push(used.clone().count() as u8);
                used.for_each(|slot| bytes.extend(slot.without_age().0.to_le_bytes()));
            }
            checksum.update(&bytes);
            write(&bytes)?;
            bytes.clear();
        }
        write(&checksum.finalize().to_le_bytes())
    }

    /// Replaces the entries with a file's, and returns the checksum of the network that made them.
    /// The file is read twice, so that a bad one changes nothing.
    pub fn load(&self, mut file: impl Read + Seek) -> Result<u32, HashFileError> {
        read(&mut file, |_, _, _| {})?;
        file.rewind()?;
        self.clear_part(0, 1);
        read(file, |index, count, slot| {
            // Of a key's high bits only the cluster is known, so in a larger table an entry goes
            // to every cluster that its position might be sought in.
            let scaled = |index: u64| u128::from(index) * self.clusters.len() as u128;
            let first = scaled(index) / u128::from(count);
            let last = (scaled(index + 1) - 1) / u128::from(count);
            self.clusters[first as usize..=last as usize].iter().for_each(|it| it.admit(slot));
        })
    }
}

impl Cluster {
    /// Keeps the deepest entries.
    fn admit(&self, slot: Packed) {
        let slots = self.slots();
        let way = (0..WAYS).min_by_key(|&way| slots[way].depth()).unwrap_or_default();
        if slots[way].depth() < slot.depth() {
            self.0[way].store(slot.0, Relaxed);
        }
    }
}

/// What a hash file says of itself.
pub struct Header {
    /// The checksum of the network that made the entries.
    network: u32,
    clusters: u64,
}

impl Header {
    pub fn read(input: &mut impl Read) -> Result<Self, HashFileError> {
        if !next(input).is_ok_and(|magic| magic == *MAGIC) {
            return Err(HashFileError::NotAHashFile);
        }
        let version = u32::from_le_bytes(next(input)?);
        if version != VERSION {
            return Err(HashFileError::Version(version));
        }
        let network = u32::from_le_bytes(next(input)?);
        Ok(Self { network, clusters: u64::from_le_bytes(next(input)?) })
    }

    /// The size of the table that was saved, unless a file of this length cannot hold it.
    pub fn megabytes(&self, file_bytes: u64) -> Option<u64> {
        // Even an empty cluster takes a byte.
        (self.clusters < file_bytes)
            .then_some(self.clusters / ((1 << 20) / size_of::<Cluster>() as u64))
    }
}

/// Keeps the checksum of all that is read through it.
struct Checksummed<R>(R, crc32fast::Hasher);

impl<R: Read> Read for Checksummed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1.update(&buffer[..count]))
    }
}

/// Gives `visit` each entry, after its cluster's index and the number of clusters. Returns the
/// network's checksum.
fn read(file: impl Read, mut visit: impl FnMut(u64, u64, Packed)) -> Result<u32, HashFileError> {
    let mut input = BufReader::new(Checksummed(file, crc32fast::Hasher::new()));
    let Header { network, clusters: count } = Header::read(&mut input)?;
    for index in 0..count {
        let [used] = next(&mut input)?;
        for way in 0..usize::from(used) {
            let slot = Packed(u64::from_le_bytes(next(&mut input)?));
            if way >= WAYS || slot.entry().value.abs() > MATE {
                return Err(HashFileError::Damaged);
            }
            visit(index, count, slot.without_age());
        }
    }
    /// The CRC-32 of any bytes that end with their own.
    const RESIDUE: u32 = 0x2144_df1c;
    let _checksum: [u8; 4] = next(&mut input)?;
    let is_whole = input.read(&mut [0])? == 0 && input.into_inner().1.finalize() == RESIDUE;
    if is_whole { Ok(network) } else { Err(HashFileError::Damaged) }
}

fn next<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;
    use crate::chess::Position;
    use crate::search::Bound;
    use crate::search::transposition::Entry;

    const FIXTURE: &[u8] = include_bytes!("../../../tests/fixtures/version-1.hash");
    const NETWORK: u32 = 7;

    /// A different entry for the position after each first move.
    fn entries() -> impl Iterator<Item = (Position, Entry)> {
        let mut positions: Vec<Position> = Position::start()
            .legal_moves()
            .into_iter()
            .map(|mv| Position::start().after(mv))
            .collect();
        positions.sort_by_key(Position::key);
        positions.into_iter().zip(0..).map(|(position, depth)| {
            let (best_move, bound) = (position.parse_move("Nc6").ok(), Some(Bound::Upper));
            (position, Entry { best_move, value: 30 - 5 * depth, depth, bound, was_pv: depth > 9 })
        })
    }

    fn filled(table: TranspositionTable) -> TranspositionTable {
        table.begin_search();
        entries().for_each(|(position, entry)| table.store(&position, 0, entry));
        table
    }

    fn of_clusters(count: usize) -> TranspositionTable {
        super::super::Reservation(Vec::new(), count).fill()
    }

    fn saved(table: &TranspositionTable) -> Vec<u8> {
        let mut file = Vec::new();
        table.save(NETWORK, |bytes| io::Write::write_all(&mut file, bytes)).unwrap();
        file
    }

    fn holds_every_entry(table: &TranspositionTable) -> bool {
        entries().all(|(position, entry)| table.probe(&position, 0) == Some(entry))
    }

    #[test]
    fn version_1_is_written_as_before_and_loads_into_a_table_of_any_size() {
        assert_eq!(saved(&filled(of_clusters(500))), FIXTURE);
        for count in [77, 500, 501, 100_000] {
            let table = of_clusters(count);
            assert_eq!(table.load(Cursor::new(FIXTURE)).unwrap(), NETWORK);
            assert!(holds_every_entry(&table), "{count}");
        }
    }

    #[test]
    fn a_table_too_small_keeps_the_deepest_entries() {
        let table = of_clusters(1);
        table.load(Cursor::new(FIXTURE)).unwrap();
        let kept = entries().filter_map(|(position, _)| Some(table.probe(&position, 0)?.depth));
        assert_eq!(kept.collect::<Vec<_>>(), [16, 17, 18, 19]);
    }

    #[test]
    fn a_damaged_or_cut_off_file_leaves_the_table_as_it_was() {
        let table = filled(of_clusters(64));
        let refusal = |bytes: &[u8]| {
            let error = table.load(Cursor::new(bytes)).unwrap_err();
            assert!(holds_every_entry(&table));
            error.to_string()
        };
        for place in 0..FIXTURE.len() {
            let mut damaged = FIXTURE.to_vec();
            damaged[place] ^= 1 << (place % 8);
            refusal(&damaged);
            let cause = if place < MAGIC.len() { "not a Spielmann hash" } else { "cut off" };
            assert!(refusal(&FIXTURE[..place]).contains(cause));
        }
        assert!(refusal(&[FIXTURE, &[0]].concat()).ends_with("damaged"));
    }
}

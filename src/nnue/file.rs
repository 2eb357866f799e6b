//! The network file, described in docs/formats.md, and the one that is built in.

use std::io::{self, Read};
use std::sync::{Arc, LazyLock};

use super::network::ShapeError;
use super::{Network, Shape};

const MAGIC: &[u8; 8] = b"SPMNNUE\0";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 20;
/// More than the largest shape needs; a wrong file is never read whole.
const MAX_BYTES: u64 = 4 << 20;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Spielmann network file")]
    NotANetwork,
    #[error("network format version {0} needs a newer Spielmann")]
    Version(u32),
    #[error(transparent)]
    Shape(#[from] ShapeError),
    #[error("the network file is damaged: its header calls for {0} bytes")]
    Length(usize),
    #[error("the network file is damaged: its checksum is wrong")]
    Checksum,
    #[error("an output weight of the network is out of range")]
    OutputWeight,
}

impl Network {
    pub fn embedded() -> Arc<Self> {
        static EMBEDDED: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let network = Network::from_bytes(include_bytes!(env!("SPIELMANN_EMBEDDED_NETWORK")));
            Arc::new(network.expect("the embedded network is tested to be whole"))
        });
        Arc::clone(&EMBEDDED)
    }

    pub fn read(input: impl Read) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        input.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let fields = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?.as_chunks().0;
        let &[version, width, buckets, ..] = fields else { return Err(NetworkError::NotANetwork) };
        let [version, width, buckets] = [version, width, buckets].map(u32::from_le_bytes);
        if version != VERSION {
            return Err(NetworkError::Version(version));
        }
        let shape = Shape::new(width as usize, buckets as usize)?;
        let weight_bytes = 2 * shape.rows() * shape.width();
        let checked_bytes = HEADER_BYTES + weight_bytes + 4 * shape.buckets();
        if bytes.len() != checked_bytes + 4 {
            return Err(NetworkError::Length(checked_bytes + 4));
        }
        let (checked, checksum) = bytes.split_at(checked_bytes);
        if crc32fast::hash(checked).to_le_bytes() != checksum {
            return Err(NetworkError::Checksum);
        }

        let (weights, biases) = checked[HEADER_BYTES..].split_at(weight_bytes);
        let weights: Vec<i16> =
            weights.as_chunks().0.iter().map(|&it| i16::from_le_bytes(it)).collect();
        let allowed = -Self::MAX_OUTPUT_WEIGHT..=Self::MAX_OUTPUT_WEIGHT;
        if !weights[shape.output_row(0) * shape.width()..].iter().all(|it| allowed.contains(it)) {
            return Err(NetworkError::OutputWeight);
        }
        let biases = biases.as_chunks().0.iter().map(|&it| i32::from_le_bytes(it)).collect();
        Ok(Self::new(shape, &weights, biases))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let fields = [VERSION, self.shape().width() as u32, self.shape().buckets() as u32];
        let mut bytes = MAGIC.to_vec();
        bytes.extend(fields.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend(self.weights().flat_map(i16::to_le_bytes));
        bytes.extend(self.output_biases().iter().flat_map(|bias| bias.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The file's own checksum, which serves as the network's name.
    pub fn checksum(&self) -> u32 {
        let bytes = self.to_bytes();
        crc32fast::hash(&bytes[..bytes.len() - 4])
    }
}

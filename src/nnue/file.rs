//! The network file, described in docs/formats.md, and the one that is built in.

use std::io::{self, Read};
use std::sync::{Arc, LazyLock};

use super::simd::{Block, LANES, NarrowBlock};
use super::{Architecture, ArchitectureError, Network, Tensor};

const MAGIC: &[u8; 8] = b"SPMNNUE\0";
/// More than the largest architecture needs; a wrong file is never read whole.
const MAX_BYTES: u64 = 48 << 20;

#[derive(Debug, thiserror::Error)]
pub enum NetworkError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("not a Spielmann network file")]
    NotANetwork,
    #[error("network format version {0} needs a newer Spielmann")]
    Version(u32),
    #[error(transparent)]
    Architecture(#[from] ArchitectureError),
    #[error("the network file is damaged: its header names no known set of inputs")]
    Inputs,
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

    /// A network that never changes, so that neither do the playing levels.
    pub fn frozen() -> Arc<Self> {
        static FROZEN: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let network = Network::from_bytes(include_bytes!("frozen.nnue"));
            Arc::new(network.expect("the frozen network is tested to be whole"))
        });
        Arc::clone(&FROZEN)
    }

    pub fn read(input: impl Read) -> Result<Self, NetworkError> {
        let mut bytes = Vec::new();
        input.take(MAX_BYTES).read_to_end(&mut bytes)?;
        Self::from_bytes(&bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        let architecture = read_header(bytes)?;
        let sizes = Tensor::ALL.map(|tensor| architecture.len(tensor) * tensor.bytes());
        let header_bytes = header(architecture).len();
        let length = header_bytes + sizes.iter().sum::<usize>() + 4;
        if bytes.len() != length {
            return Err(NetworkError::Length(length));
        }
        let (checked, stated) = bytes.split_at(length - 4);
        let checksum = crc32fast::hash(checked);
        if checksum.to_le_bytes() != stated {
            return Err(NetworkError::Checksum);
        }

        let mut rest = &checked[header_bytes..];
        let [pieces, threats, hidden_biases, outputs, output_biases] =
            sizes.map(|size| rest.split_off(..size).unwrap_or_default());
        let narrow = |bytes: &[u8; LANES]| NarrowBlock(bytes.map(u8::cast_signed));
        let network = Self {
            architecture,
            checksum,
            piece_weights: blocks(pieces),
            threat_weights: threats.as_chunks().0.iter().map(narrow).collect(),
            hidden_biases: blocks(hidden_biases),
            output_weights: blocks(outputs),
            output_biases: output_biases
                .as_chunks()
                .0
                .iter()
                .map(|&it| i32::from_le_bytes(it))
                .collect(),
        };
        let outputs = Tensor::OutputWeights;
        let is_in_range = network.integers(outputs).iter().all(|it| outputs.range().contains(it));
        is_in_range.then_some(network).ok_or(NetworkError::OutputWeight)
    }

    /// `integers` gives each tensor whole, and within its range.
    pub fn from_tensors(architecture: Architecture, integers: impl Fn(Tensor) -> Vec<i32>) -> Self {
        Self::from_bytes(&write(architecture, integers)).expect("the tensors fit the architecture")
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        write(self.architecture, |tensor| self.integers(tensor))
    }
}

/// A network that version 1 can hold is always in version 1, so that every release reads it.
fn header(architecture: Architecture) -> Vec<u8> {
    let Architecture { width, output_buckets, king_buckets, has_threats } = architecture;
    let fields: &[usize] = if architecture == Architecture::plain(width, output_buckets) {
        &[1, width, output_buckets]
    } else {
        &[2, width, output_buckets, king_buckets, has_threats.into()]
    };
    let fields = fields.iter().flat_map(|&field| (field as u32).to_le_bytes());
    MAGIC.iter().copied().chain(fields).collect()
}

fn read_header(bytes: &[u8]) -> Result<Architecture, NetworkError> {
    let fields = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?.as_chunks().0;
    let field = |index: usize| {
        fields
            .get(index)
            .map(|&it| u32::from_le_bytes(it) as usize)
            .ok_or(NetworkError::NotANetwork)
    };
    let plain = Architecture::plain(field(1)?, field(2)?);
    let architecture = match field(0)? {
        1 => plain,
        2 => Architecture { king_buckets: field(3)?, has_threats: field(4)? == 1, ..plain },
        version => return Err(NetworkError::Version(version as u32)),
    };
    if !bytes.starts_with(&header(architecture)) {
        return Err(NetworkError::Inputs);
    }
    Ok(architecture.validated()?)
}

fn blocks(bytes: &[u8]) -> Vec<Block> {
    let lanes = bytes.as_chunks::<2>().0.as_chunks::<LANES>().0;
    lanes.iter().map(|lanes| Block(lanes.map(i16::from_le_bytes))).collect()
}

fn write(architecture: Architecture, integers: impl Fn(Tensor) -> Vec<i32>) -> Vec<u8> {
    let mut bytes = header(architecture);
    for tensor in Tensor::ALL {
        for integer in integers(tensor) {
            bytes.extend(&integer.to_le_bytes()[..tensor.bytes()]);
        }
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

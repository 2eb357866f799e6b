//! The network file, described in docs/formats.md, and the one that is built in.

mod error;
mod tensors;

use std::io::Read;
use std::sync::{Arc, LazyLock};

pub use self::error::NetworkError;
use self::tensors::{Description, Tensors};
use super::policy::{Policy, PolicyTensor};
use super::simd::{LANES, NarrowBlock};
use super::{Architecture, Network, Tensor};

const MAGIC: &[u8; 8] = b"SPMNNUE\0";
const VERSION: u32 = 3;
/// More than the largest architecture needs; a wrong file is never read whole.
const MAX_BYTES: u64 = 48 << 20;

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
            let network = Network::from_bytes(include_bytes!("../frozen.nnue"));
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
        let mut rest = bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotANetwork)?;
        let version = tensors::number(&mut rest)?;
        if !(1..=VERSION as usize).contains(&version) {
            return Err(NetworkError::Version(version as u32));
        }
        let (body, stated) = rest.split_last_chunk().ok_or(NetworkError::Length)?;
        let checksum = crc32fast::hash(&bytes[..bytes.len() - stated.len()]);
        if checksum != u32::from_le_bytes(*stated) {
            return Err(NetworkError::Checksum);
        }
        let tensors = match version {
            1 | 2 => Tensors::by_position(version, body)?,
            _ => Tensors::named(body)?,
        };
        Self::from_stored(&tensors, checksum)
    }

    fn from_stored(tensors: &Tensors, checksum: u32) -> Result<Self, NetworkError> {
        let architecture = tensors.architecture()?;
        let [pieces, threats, hidden_biases, outputs, output_biases] = Tensor::ALL.map(|tensor| {
            let wanted = Description::of(tensor, architecture);
            let empty = (architecture.len(tensor) == 0).then_some(&[][..]);
            tensors.get(wanted)?.or(empty).ok_or(NetworkError::Tensor(wanted.name))
        });
        let narrow = |bytes: &[u8; LANES]| NarrowBlock(bytes.map(u8::cast_signed));
        let network = Self {
            architecture,
            checksum,
            piece_weights: tensors.blocks(pieces?),
            threat_weights: threats?.as_chunks().0.iter().map(narrow).collect(),
            hidden_biases: tensors.blocks(hidden_biases?),
            output_weights: tensors.blocks(outputs?),
            output_biases: output_biases?
                .as_chunks()
                .0
                .iter()
                .map(|&it| i32::from_le_bytes(it))
                .collect(),
            policy: read_policy(tensors, architecture.width)?,
        };
        let outputs = Tensor::OutputWeights;
        let is_in_range = network.integers(outputs).iter().all(|it| outputs.range().contains(it));
        is_in_range.then_some(network).ok_or(NetworkError::OutputWeight)
    }

    /// `integers` gives each tensor whole, and within its range.
    pub fn from_tensors(architecture: Architecture, integers: impl Fn(Tensor) -> Vec<i32>) -> Self {
        let bytes = write(architecture, integers, None);
        Self::from_bytes(&bytes).expect("the tensors fit the architecture")
    }

    /// The same evaluation with another policy, whose head must be of this network's width.
    pub fn with_policy(&self, policy: &Policy) -> Self {
        let bytes = write(self.architecture, |tensor| self.integers(tensor), Some(policy));
        Self::from_bytes(&bytes).expect("the head fits the architecture")
    }

    /// Always in the newest version, so a network read from an older one gets another checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        write(self.architecture, |tensor| self.integers(tensor), self.policy.as_ref())
    }
}

/// A file has none of the policy's tensors, the tables alone, or all.
fn read_policy(tensors: &Tensors, width: usize) -> Result<Option<Policy>, NetworkError> {
    let wanted = PolicyTensor::ALL.map(|tensor| Description::of_policy(tensor, width));
    let found = wanted.iter().map(|&it| tensors.get(it)).collect::<Result<Vec<_>, _>>()?;
    if let Some(missing) = found.iter().position(Option::is_none)
        && found[1..].iter().any(Option::is_some)
    {
        return Err(NetworkError::Tensor(wanted[missing].name));
    }
    Ok(Policy::from_tensors(|tensor| {
        found[tensor as usize].map(|bytes| match tensor.bytes() {
            1 => bytes.iter().map(|byte| byte.cast_signed().into()).collect(),
            _ => tensors.blocks(bytes).iter().flat_map(|block| block.0).collect(),
        })
    }))
}

fn write(
    architecture: Architecture,
    integers: impl Fn(Tensor) -> Vec<i32>,
    policy: Option<&Policy>,
) -> Vec<u8> {
    let mut file = [MAGIC.as_slice(), &VERSION.to_le_bytes()].concat();
    for tensor in Tensor::ALL.into_iter().filter(|&tensor| architecture.len(tensor) > 0) {
        Description::of(tensor, architecture).write(integers(tensor), &mut file);
    }
    for tensor in PolicyTensor::ALL {
        if let Some(integers) = policy.and_then(|policy| policy.integers(tensor)) {
            let description = Description::of_policy(tensor, architecture.width);
            description.write(integers.into_iter().map(i32::from), &mut file);
        }
    }
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

//! The body of a network file: tensors with names and shapes.

use super::NetworkError;
use crate::nnue::policy::PolicyTensor;
use crate::nnue::simd::{Block, LANES};
use crate::nnue::{Architecture, Tensor};
use crate::support::text::quoted;

/// What a tensor's header says.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Description {
    pub name: &'static str,
    /// The size of one integer.
    pub bytes: usize,
    /// Rows and columns.
    pub shape: [usize; 2],
}

impl Description {
    pub fn of(tensor: Tensor, architecture: Architecture) -> Self {
        let shape = [architecture.rows(tensor), architecture.columns(tensor)];
        Self { name: name(tensor), bytes: tensor.bytes(), shape }
    }

    pub fn of_policy(tensor: PolicyTensor, width: usize) -> Self {
        Self { name: policy_name(tensor), bytes: tensor.bytes(), shape: tensor.shape(width) }
    }

    /// `None` if it would not fit in memory.
    fn size(&self) -> Option<usize> {
        self.shape[0].checked_mul(self.shape[1])?.checked_mul(self.bytes)
    }

    /// Two-byte integers are split, low bytes first and signed. Most high bytes are then zero, so
    /// the file compresses well.
    pub fn write(&self, integers: impl IntoIterator<Item = i32>, file: &mut Vec<u8>) {
        file.push(self.name.len() as u8);
        file.extend(self.name.bytes());
        file.push(self.bytes as u8);
        file.extend(self.shape.iter().flat_map(|&count| (count as u32).to_le_bytes()));
        let integers = Vec::from_iter(integers);
        if self.bytes == 2 {
            file.extend(integers.iter().map(|&it| it as u8));
            file.extend(integers.iter().map(|&it| ((it + 128) >> 8) as u8));
        } else {
            integers.iter().for_each(|it| file.extend(&it.to_le_bytes()[..self.bytes]));
        }
    }
}

const fn name(tensor: Tensor) -> &'static str {
    match tensor {
        Tensor::PieceWeights => "pieces",
        Tensor::ThreatWeights => "threats",
        Tensor::HiddenBiases => "hidden.biases",
        Tensor::OutputWeights => "output.weights",
        Tensor::OutputBiases => "output.biases",
    }
}

const fn policy_name(tensor: PolicyTensor) -> &'static str {
    match tensor {
        PolicyTensor::Tables => "policy.tables",
        PolicyTensor::Projection => "policy.projection",
        PolicyTensor::ProjectionBiases => "policy.biases",
        PolicyTensor::Vectors => "policy.vectors",
    }
}

/// A file's tensors, each with its bytes.
pub struct Tensors<'a> {
    all: Vec<(Description, &'a [u8])>,
    /// Before version 3, the bytes of an integer stood together.
    is_split: bool,
}

impl<'a> Tensors<'a> {
    /// The body of version 3.
    pub fn named(mut body: &'a [u8]) -> Result<Self, NetworkError> {
        let mut tensors = Self { all: Vec::new(), is_split: true };
        while let Some(&length) = body.split_off_first() {
            let stated = take(&mut body, length.into())?;
            let mut known =
                Tensor::ALL.map(name).into_iter().chain(PolicyTensor::ALL.map(policy_name));
            let unknown = || NetworkError::UnknownTensor(quoted(&String::from_utf8_lossy(stated)));
            let name = known.find(|name| name.as_bytes() == stated).ok_or_else(unknown)?;
            if tensors.shape(name).is_some() {
                return Err(NetworkError::Tensor(name));
            }
            let bytes = take(&mut body, 1)?[0].into();
            let shape = [number(&mut body)?, number(&mut body)?];
            tensors.take(Description { name, bytes, shape }, &mut body)?;
        }
        Ok(tensors)
    }

    /// The body of version 1 or 2: the architecture, and then the evaluation's tensors in order.
    pub fn by_position(version: usize, mut body: &'a [u8]) -> Result<Self, NetworkError> {
        let mut architecture = Architecture::plain(number(&mut body)?, number(&mut body)?);
        if version == 2 {
            architecture.king_buckets = number(&mut body)?;
            architecture.has_threats = number(&mut body)? != 0;
        }
        let (architecture, mut tensors) =
            (architecture.validated()?, Self { all: Vec::new(), is_split: false });
        for tensor in Tensor::ALL {
            tensors.take(Description::of(tensor, architecture), &mut body)?;
        }
        body.is_empty().then_some(tensors).ok_or(NetworkError::Length)
    }

    /// The one that the shapes imply.
    pub fn architecture(&self) -> Result<Architecture, NetworkError> {
        let shape = |it| self.shape(name(it)).ok_or(NetworkError::Tensor(name(it)));
        let [rows, width] = shape(Tensor::PieceWeights)?;
        let plain = Architecture::plain(width, shape(Tensor::OutputBiases)?[1]);
        let king_buckets = rows / plain.rows(Tensor::PieceWeights);
        let has_threats = shape(Tensor::ThreatWeights).is_ok_and(|[rows, _]| rows > 0);
        Ok(Architecture { king_buckets, has_threats, ..plain }.validated()?)
    }

    /// The bytes of a tensor, which must be as described if it is there.
    pub fn get(&self, wanted: Description) -> Result<Option<&'a [u8]>, NetworkError> {
        match self.all.iter().find(|(found, _)| found.name == wanted.name) {
            Some((found, _)) if *found != wanted => Err(NetworkError::Tensor(wanted.name)),
            found => Ok(found.map(|&(_, bytes)| bytes)),
        }
    }

    /// The two-byte integers of a tensor's bytes, in blocks.
    pub fn blocks(&self, bytes: &[u8]) -> Vec<Block> {
        if !self.is_split {
            let lanes = bytes.as_chunks::<2>().0.as_chunks::<LANES>().0;
            return lanes.iter().map(|lanes| Block(lanes.map(i16::from_le_bytes))).collect();
        }
        let (lows, highs) = bytes.split_at(bytes.len() / 2);
        let join = |(lows, highs): (&[u8; LANES], &[u8; LANES])| {
            Block(std::array::from_fn(|lane| {
                (i16::from(highs[lane]) << 8).wrapping_add(lows[lane].cast_signed().into())
            }))
        };
        lows.as_chunks().0.iter().zip(highs.as_chunks().0).map(join).collect()
    }

    fn shape(&self, name: &str) -> Option<[usize; 2]> {
        self.all.iter().find(|(found, _)| found.name == name).map(|(found, _)| found.shape)
    }

    fn take(&mut self, description: Description, body: &mut &'a [u8]) -> Result<(), NetworkError> {
        let bytes = take(body, description.size().ok_or(NetworkError::Length)?)?;
        self.all.push((description, bytes));
        Ok(())
    }
}

fn take<'a>(body: &mut &'a [u8], count: usize) -> Result<&'a [u8], NetworkError> {
    body.split_off(..count).ok_or(NetworkError::Length)
}

pub fn number(body: &mut &[u8]) -> Result<usize, NetworkError> {
    Ok(u32::from_le_bytes(take(body, 4)?.as_chunks().0[0]) as usize)
}

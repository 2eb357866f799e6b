//! Why a network file is refused.

use std::io;

use crate::nnue::ArchitectureError;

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
    #[error("the network's tensor {0} needs a newer Spielmann")]
    UnknownTensor(String),
    #[error("the network file is damaged: its tensor '{0}' is missing, repeated or misshapen")]
    Tensor(&'static str),
    #[error("the network file is damaged: its length does not fit its tensors")]
    Length,
    #[error("the network file is damaged or cut off: its checksum is wrong")]
    Checksum,
    #[error("an output weight of the network is out of range")]
    OutputWeight,
}

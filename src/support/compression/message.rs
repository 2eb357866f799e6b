//! What the thread that unpacks tells the reader.

pub enum Message {
    /// A file begins, with its name if it is in an archive.
    File(Option<String>),
    Bytes(Vec<u8>),
    /// A file of an archive whose name is not of the wanted kind.
    Skipped(String),
    Failure(std::io::Error),
}

//! The training data file: whole games with the search's value for each move. See docs/formats.md.

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::TrainError;
use crate::chess::{Color, Move, Position, Verdict};
use crate::search::value;
use crate::support::files::{self, FileError};

const MAGIC: &[u8; 8] = b"SPMDATA\0";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 28;
const SOFT_NODES_AT: usize = 20;

/// What the games of a file were played with. A file is only ever continued with the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    pub seed: u64,
    pub soft_nodes: u32,
    pub network_checksum: u32,
}

impl Provenance {
    fn header(self) -> Vec<u8> {
        let (nodes, network) = (self.soft_nodes.to_le_bytes(), self.network_checksum.to_le_bytes());
        [MAGIC.as_slice(), &VERSION.to_le_bytes(), &self.seed.to_le_bytes(), &nodes, &network]
            .concat()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameRecord {
    pub start: Position,
    /// Each move, with the search's value for the side that played it.
    pub moves: Vec<(Move, i16)>,
    pub verdict: Verdict,
}

impl GameRecord {
    /// Keeps a record's length within its two bytes.
    pub const MAX_MOVES: usize = 1000;
    /// More games would hardly sharpen the held-out loss.
    pub const MOST_HELD_OUT: usize = 5000;

    /// One game in a hundred is never learned from, to show overfitting. Its checksum decides, so
    /// that every fit and run holds out the same ones.
    pub fn is_held_out(&self) -> bool {
        crc32fast::hash(&self.body()).is_multiple_of(100)
    }

    /// The position before each move.
    pub fn positions(&self) -> Vec<Position> {
        let before_each = self.moves.iter().scan(self.start, |position, &(mv, _)| {
            Some(std::mem::replace(position, position.after(mv)))
        });
        before_each.collect()
    }

    /// How many of its `positions` are learned from.
    pub fn instructive_count(&self, positions: &[Position]) -> u64 {
        let plies = positions.iter().zip(&self.moves);
        plies.filter(|&(position, &(mv, value))| is_instructive(position, mv, value.into())).count()
            as u64
    }

    fn body(&self) -> Vec<u8> {
        let fen = self.start.to_string();
        let mut body = vec![self.verdict.half_points(Color::White), fen.len() as u8];
        body.extend(fen.bytes());
        for (mv, value) in &self.moves {
            body.extend([mv.bits().to_le_bytes(), value.to_le_bytes()].as_flattened());
        }
        body
    }

    fn encode(&self) -> Vec<u8> {
        let body = self.body();
        // The length comes twice, so that damage to it cannot pass for a cut-off end.
        let length = body.len() as u16;
        let checksum = crc32fast::hash(&body).to_le_bytes();
        [length.to_le_bytes().as_slice(), &(!length).to_le_bytes(), &checksum, &body].concat()
    }

    /// Leaves the position before each move in `positions`.
    fn decode(body: &[u8], positions: &mut Vec<Position>) -> Option<Self> {
        let (&[result, fen_length], rest) = body.split_first_chunk()?;
        let verdict = *[Verdict::Win(Color::Black), Verdict::Draw, Verdict::Win(Color::White)]
            .get(usize::from(result))?;
        let (fen, rest) = rest.split_at_checked(fen_length.into())?;
        let start: Position = str::from_utf8(fen).ok()?.parse().ok()?;
        let (plies, []) = rest.as_chunks() else { return None };
        let (mut position, mut moves) = (start, Vec::with_capacity(plies.len()));
        positions.clear();
        for &[move_low, move_high, value_low, value_high] in plies {
            let mv = Move::from_bits(u16::from_le_bytes([move_low, move_high]))
                .filter(|&mv| position.is_legal(mv))?;
            positions.push(position);
            position.make(mv);
            moves.push((mv, i16::from_le_bytes([value_low, value_high])));
        }
        Some(Self { start, moves, verdict })
    }
}

/// The network is only ever asked about quiet positions, and need not know mates.
pub fn is_instructive(position: &Position, best_move: Move, value: i32) -> bool {
    !position.is_check() && !position.is_noisy(best_move) && !value::is_decisive(value)
}

/// A place between two games of a file.
#[derive(Clone, Copy)]
pub struct Bookmark {
    /// The length of the header and the whole games before it.
    bytes: u64,
    games: u64,
}

pub struct DataReader {
    path: PathBuf,
    input: BufReader<File>,
    header: Vec<u8>,
    place: Bookmark,
    positions: Vec<Position>,
    /// Of the last game read.
    pub last_checksum: u32,
    pub is_cut_off: bool,
}

impl DataReader {
    pub fn open(path: &Path) -> Result<Self, TrainError> {
        Self::new(path, File::open(path).map_err(FileError::at(path))?)
    }

    pub fn open_at(path: &Path, place: Bookmark) -> Result<Self, TrainError> {
        let mut reader = Self { place, ..Self::open(path)? };
        reader.input.seek(SeekFrom::Start(place.bytes)).map_err(FileError::at(path))?;
        Ok(reader)
    }

    /// The limit that the file's games were played with.
    pub fn soft_nodes(&self) -> u32 {
        u32::from_le_bytes(std::array::from_fn(|byte| self.header[SOFT_NODES_AT + byte]))
    }

    pub fn bookmark(&self) -> Bookmark {
        self.place
    }

    /// The position before each move of the last game read.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    fn new(path: &Path, file: File) -> Result<Self, TrainError> {
        let (path, input) = (path.to_owned(), BufReader::with_capacity(1 << 16, file));
        let mut reader = Self {
            path,
            input,
            header: Vec::new(),
            place: Bookmark { bytes: HEADER_BYTES as u64, games: 0 },
            positions: Vec::new(),
            last_checksum: 0,
            is_cut_off: false,
        };
        reader.header = reader.read_up_to(HEADER_BYTES)?;
        let fields =
            reader.header.strip_prefix(MAGIC).filter(|_| reader.header.len() == HEADER_BYTES);
        match fields.and_then(<[u8]>::first_chunk).map(|&version| u32::from_le_bytes(version)) {
            Some(VERSION) => Ok(reader),
            Some(version) => {
                Err(reader
                    .complaint(format!("data format version {version} needs a newer Spielmann")))
            }
            None => Err(reader.complaint("not a Spielmann training data file".to_owned())),
        }
    }

    /// `None` at the end, and at a last game that was cut off.
    pub fn next_game(&mut self) -> Result<Option<GameRecord>, TrainError> {
        let prefix = self.read_up_to(8)?;
        let &[length_low, length_high, inverse_low, inverse_high, _, _, _, _] = prefix.as_slice()
        else {
            self.is_cut_off = !prefix.is_empty();
            return Ok(None);
        };
        let length = u16::from_le_bytes([length_low, length_high]);
        if length != !u16::from_le_bytes([inverse_low, inverse_high]) {
            return Err(self.damage());
        }
        let body = self.read_up_to(length.into())?;
        if body.len() < length.into() {
            self.is_cut_off = true;
            return Ok(None);
        }
        self.last_checksum = crc32fast::hash(&body);
        let is_intact = prefix[4..] == self.last_checksum.to_le_bytes();
        let game = GameRecord::decode(&body, &mut self.positions).filter(|_| is_intact);
        let game = game.ok_or_else(|| self.damage())?;
        self.place.bytes += (prefix.len() + body.len()) as u64;
        self.place.games += 1;
        Ok(Some(game))
    }

    fn read_up_to(&mut self, count: usize) -> Result<Vec<u8>, FileError> {
        let mut bytes = Vec::with_capacity(count);
        self.input
            .by_ref()
            .take(count as u64)
            .read_to_end(&mut bytes)
            .map_err(FileError::at(&self.path))?;
        Ok(bytes)
    }

    fn damage(&self) -> TrainError {
        self.complaint(format!(
            "game {} is damaged; the first {} bytes are whole",
            self.place.games + 1,
            self.place.bytes
        ))
    }

    fn complaint(&self, problem: String) -> TrainError {
        TrainError::Content(self.path.clone(), problem)
    }
}

pub struct DataWriter {
    path: PathBuf,
    file: File,
}

impl DataWriter {
    /// Creates the file, or goes on after its last whole game, showing each to `on_old_game`.
    pub fn open(
        path: &Path,
        provenance: Provenance,
        mut on_old_game: impl FnMut(&GameRecord),
    ) -> Result<Self, TrainError> {
        let failure = FileError::at(path);
        let mut file = files::open_for_sole_writer(path).map_err(&failure)?;
        if file.metadata().map_err(&failure)?.len() == 0 {
            files::append_whole(&mut file, &provenance.header()).map_err(&failure)?;
        } else {
            let mut reader = DataReader::new(path, file.try_clone().map_err(&failure)?)?;
            if reader.header != provenance.header() {
                return Err(reader.complaint(
                    "it was begun with another seed, node limit or network; choose a new file"
                        .to_owned(),
                ));
            }
            while let Some(game) = reader.next_game()? {
                on_old_game(&game);
            }
            file.set_len(reader.place.bytes).map_err(&failure)?;
        }
        Ok(Self { path: path.to_owned(), file })
    }

    pub fn append(&mut self, game: &GameRecord) -> Result<(), FileError> {
        files::append_whole(&mut self.file, &game.encode()).map_err(FileError::at(&self.path))
    }
}

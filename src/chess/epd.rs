//! Extended Position Description: a position followed by operations such as `bm Nf3;`.

use std::fmt;
use std::str::FromStr;

use super::{FenError, Position};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum EpdError {
    #[error(transparent)]
    Position(#[from] FenError),
    #[error("a quoted string is not closed")]
    OpenString,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub opcode: String,
    pub operands: Vec<String>,
}

/// One line of an EPD file. A plain FEN is one too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epd {
    pub position: Position,
    /// Every operation but `hmvc` and `fmvn`, which live in the position.
    pub operations: Vec<Operation>,
}

impl Epd {
    pub fn new(position: Position) -> Self {
        Self { position, operations: Vec::new() }
    }

    pub fn with(mut self, opcode: &str, operand: String) -> Self {
        self.operations.push(Operation { opcode: opcode.to_owned(), operands: vec![operand] });
        self
    }

    /// People type opcodes in either case.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        let operation = self.operations.iter().find(|it| it.opcode.eq_ignore_ascii_case(opcode))?;
        Some(&operation.operands)
    }
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(line: &str) -> Result<Self, EpdError> {
        let mut groups = split_at_semicolons(line)?;
        let first = &mut groups[0];
        let is_counter = |word: &&Word| word.text.bytes().all(|byte| byte.is_ascii_digit());
        let field_count =
            first.len().min(4) + first.iter().skip(4).take(2).take_while(is_counter).count();
        let fen = Vec::from_iter(first.drain(..field_count).map(|word| word.text)).join(" ");

        let mut epd = Self::new(fen.parse()?);
        for Operation { opcode, operands } in groups.into_iter().flat_map(operations) {
            match opcode.to_ascii_lowercase().as_str() {
                "hmvc" => epd.position.halfmove_clock = counter("halfmove clock", &operands)?,
                "fmvn" => {
                    epd.position.fullmove_number = counter::<u32>("move number", &operands)?.max(1)
                }
                _ => epd.operations.push(Operation { opcode, operands }),
            }
        }
        Ok(epd)
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.position.fen_without_counters())?;
        for Operation { opcode, operands } in &self.operations {
            write!(f, " {opcode}")?;
            for operand in operands {
                let is_special = |letter: char| letter.is_whitespace() || "\";".contains(letter);
                if takes_text(opcode)
                    || is_telling_opcode(operand)
                    || operand.is_empty()
                    || operand.contains(is_special)
                {
                    write!(f, " \"{}\"", operand.replace('\\', "\\\\").replace('"', "\\\""))?;
                } else {
                    write!(f, " {operand}")?;
                }
            }
            f.write_str(";")?;
        }
        match (self.position.halfmove_clock, self.position.fullmove_number) {
            (0, 1) => Ok(()),
            (clock, number) => write!(f, " hmvc {clock}; fmvn {number};"),
        }
    }
}

fn counter<T: FromStr>(name: &'static str, operands: &[String]) -> Result<T, FenError> {
    let text = operands.join(" ");
    text.parse().map_err(|_| FenError::Field(name, text))
}

struct Word {
    text: String,
    is_quoted: bool,
}

/// The words before a semicolon are one operation. But an opcode that matters is never taken for
/// an operand, as it would be after a stray field or a lost semicolon.
fn operations(words: Vec<Word>) -> Vec<Operation> {
    let mut operations: Vec<Operation> = Vec::new();
    let mut is_in_prose = false;
    for Word { text, is_quoted } in words {
        let is_opcode = !is_quoted && !is_in_prose && is_telling_opcode(&text);
        match operations.last_mut().filter(|_| !is_opcode) {
            None => operations.push(Operation { opcode: text, operands: Vec::new() }),
            Some(last) if is_any(&last.opcode, &["bm", "am"]) => {
                last.operands
                    .extend(text.split(',').filter(|it| !it.is_empty()).map(str::to_owned));
            }
            Some(last) => {
                is_in_prose |= !is_quoted && takes_text(&last.opcode);
                last.operands.push(text);
            }
        }
    }
    operations
}

fn is_telling_opcode(word: &str) -> bool {
    is_any(word, &["bm", "am", "dm", "id"])
}

fn is_any(word: &str, opcodes: &[&str]) -> bool {
    opcodes.iter().any(|opcode| opcode.eq_ignore_ascii_case(word))
}

fn takes_text(opcode: &str) -> bool {
    opcode == "id" || matches!(opcode.as_bytes(), [b'c', b'0'..=b'9'])
}

/// The words between semicolons. A quoted string is one word, whatever it holds.
fn split_at_semicolons(line: &str) -> Result<Vec<Vec<Word>>, EpdError> {
    let (mut groups, mut words) = (Vec::new(), Vec::new());
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            ';' => groups.push(std::mem::take(&mut words)),
            '"' => {
                let mut word = String::new();
                loop {
                    match letters.next().ok_or(EpdError::OpenString)? {
                        '"' => break,
                        '\\' => word
                            .push(letters.next_if(|&next| "\\\"".contains(next)).unwrap_or('\\')),
                        other => word.push(other),
                    }
                }
                words.push(Word { text: word, is_quoted: true });
            }
            _ if letter.is_whitespace() => {}
            _ => {
                let rest = std::iter::from_fn(|| {
                    letters.next_if(|&next| next != ';' && !next.is_whitespace())
                });
                let text = std::iter::once(letter).chain(rest).collect();
                words.push(Word { text, is_quoted: false });
            }
        }
    }
    groups.push(words);
    Ok(groups)
}

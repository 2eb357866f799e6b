//! The results of an unfinished run, from which it goes on. docs/formats.md describes the file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::arena::settings::Settings;
use crate::support::files::{self, FileError};

const MAGIC: &str = "Spielmann tuning journal ";
const VERSION: &str = "1";
/// Far more than the longest run needs.
const MAX_BYTES: u64 = 16 << 20;

/// Locked for as long as it is open.
pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// The journal of the run that will write `output`, and the half points of its pairs so far.
    pub fn open(
        output: &Path,
        settings: &Settings,
        pairs: u64,
    ) -> Result<(Self, Vec<u8>), FileError> {
        let path = output.with_added_extension("journal");
        let open = || {
            let (mut file, mut bytes) = (files::open_for_sole_writer(&path)?, Vec::new());
            (&file).take(MAX_BYTES).read_to_end(&mut bytes)?;
            if bytes.is_empty() {
                bytes = format!("{MAGIC}{VERSION}\n{settings}\n").into_bytes();
                files::append_whole(&mut file, &bytes)?;
            }
            let results = results(&String::from_utf8_lossy(&bytes), settings, pairs);
            Ok((Self { path: path.clone(), file }, results.map_err(io::Error::other)?))
        };
        open().map_err(FileError::at(&path))
    }

    /// A single byte, so a kill cannot leave half of it.
    pub fn append(&mut self, half_points: u8) -> Result<(), FileError> {
        files::append_whole(&mut self.file, &[b'0' + half_points])
            .map_err(FileError::at(&self.path))
    }

    pub fn discard(&self) {
        let _ = fs::remove_file(&self.path);
    }
}

fn results(text: &str, settings: &Settings, pairs: u64) -> Result<Vec<u8>, String> {
    let Some(text) = text.strip_prefix(MAGIC) else {
        return Err("the run needs this name; choose another for the output".to_owned());
    };
    let damaged = || "the journal is damaged; remove it to begin again".to_owned();
    let (old_settings, digits) = match Vec::from_iter(text.splitn(3, '\n'))[..] {
        [VERSION, settings, digits] => (Settings::from_tag(settings), digits),
        [version, ..] if version.parse().is_ok_and(|number: u32| number > 1) => {
            return Err(format!("journal version {version} needs a newer Spielmann"));
        }
        _ => return Err(damaged()),
    };
    if !settings.continues(&old_settings) {
        let differences = settings.differences(&old_settings);
        return Err(format!("cannot go on with this run: {differences}; remove it to begin again"));
    }
    let half_points = digits.chars().map(|digit| digit.to_digit(5).map(|it| it as u8));
    half_points
        .collect::<Option<Vec<_>>>()
        .filter(|it| it.len() as u64 <= pairs)
        .ok_or_else(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIXTURE: &str = include_str!("../../../tests/fixtures/version-1.journal");

    #[test]
    fn version_1_opens_whole_and_any_other_file_is_refused_by_name() {
        let settings = Settings::from_tag(FIXTURE.lines().nth(1).unwrap());
        let read = |text: &str| results(text, &settings, 8);
        assert_eq!(read(FIXTURE).unwrap(), [2, 4, 0, 1, 3]);
        for (text, cause) in [
            (FIXTURE.to_owned() + "5", "damaged"),
            (FIXTURE.to_owned() + "2222", "damaged"),
            (FIXTURE.replace("journal 1", "journal 2"), "version 2 needs a newer"),
            (FIXTURE.replace("seed:1", "seed:9"), "the seed (9 then, 1 now)"),
            ("My notes".to_owned(), "needs this name"),
        ] {
            assert!(read(&text).unwrap_err().contains(cause), "{text}");
        }
    }
}

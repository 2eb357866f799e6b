//! `Save Hash` and `Load Hash`.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{Engine, EngineError, TableContent};
use crate::formats;
use crate::search::HASH_FILE_MAGIC;
use crate::support::files::Replacement;

impl Engine {
    pub(super) fn save_hash(&self) -> Result<(), EngineError> {
        let path = self.hash_file()?;
        let refusal = |cause| Err(EngineError::about(path.as_os_str(), cause));
        let mut file = Replacement::new(&path).map_err(EngineError::new)?;
        match head_of(&path).as_slice() {
            [] => {}
            head if head != HASH_FILE_MAGIC => {
                return refusal("it is not a hash file, so it is left alone");
            }
            // A click on Save Hash that was meant for Load Hash must not lose the file.
            _ if self.table_content == TableContent::Nothing => {
                return refusal("nothing has been searched yet, so it is left alone");
            }
            _ => {}
        }
        let saved = self.table.save(self.network_in_use().checksum(), |bytes| file.append(bytes));
        saved.and_then(|()| file.commit()).map_err(EngineError::new)
    }

    pub(super) fn load_hash(&mut self) -> Result<(), EngineError> {
        let path = self.hash_file()?;
        let file = formats::open_regular_file(&path).map_err(Into::into);
        let network = file
            .and_then(|file| self.table.load(file))
            .map_err(|cause| EngineError::about(path.as_os_str(), cause))?;
        if network != self.network_in_use().checksum() {
            let notice =
                "made with another network; its scores stand until deeper searches replace them";
            self.notices.push(EngineError::about(path.as_os_str(), notice).0);
        }
        self.table_content = TableContent::Loaded;
        Ok(())
    }

    fn hash_file(&self) -> Result<PathBuf, EngineError> {
        if self.settings.hash_file.is_empty() {
            return Err(EngineError::new("set the option Hash File first"));
        }
        Ok(formats::as_spelt_on_disk(Path::new(&self.settings.hash_file)))
    }
}

/// Empty if there is no file.
fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if let Ok(file) = formats::open_regular_file(path) {
        let _ = file.take(HASH_FILE_MAGIC.len() as u64).read_to_end(&mut head);
    }
    head
}

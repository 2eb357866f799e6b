//! `Save Hash` and `Load Hash`.

use std::path::{Path, PathBuf};

use super::{Engine, EngineError, TableContent};
use crate::formats;
use crate::search::{HashFileError, HashFileHeader};
use crate::support::files::Replacement;

impl Engine {
    pub(super) fn save_hash(&self) -> Result<(), EngineError> {
        let path = self.hash_file()?;
        let refusal = |cause| Err(EngineError::about(path.as_os_str(), cause));
        let mut file = Replacement::new(&path).map_err(EngineError::new)?;
        let old = formats::open_regular_file(&path).ok();
        if let Some(mut old) = old.filter(|file| file.metadata().is_ok_and(|it| it.len() > 0)) {
            if matches!(HashFileHeader::read(&mut old), Err(HashFileError::NotAHashFile)) {
                return refusal("it is not a hash file, so it is left alone");
            }
            // A click on Save Hash that was meant for Load Hash must not lose the file.
            if self.table_content == TableContent::Nothing {
                return refusal("nothing has been searched yet, so it is left alone");
            }
        }
        let saved = self.tt.save(self.network_in_use().checksum(), |bytes| file.append(bytes));
        saved.and_then(|()| file.commit()).map_err(EngineError::new)
    }

    pub(super) fn load_hash(&mut self) -> Result<(), EngineError> {
        let path = self.hash_file()?;
        let file = formats::open_regular_file(&path).map_err(Into::into);
        let network = file
            .and_then(|file| self.tt.load(file))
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

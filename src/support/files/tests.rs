use std::fs;

use super::*;

fn file_with(text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.pgn");
    fs::write(&path, text).unwrap();
    (folder, path)
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn writers_take_turns_while_the_file_is_replaced_under_them() {
    let (_folder, path) = file_with("0");
    let count_up = || {
        let file = Locked::open(&path).unwrap();
        let old = String::from_utf8(file.read(0..9).unwrap()).unwrap();
        let new = (old.parse::<u32>().unwrap() + 1).to_string();
        file.splice(&[(0..old.len() as u64, new.into_bytes())]).unwrap();
    };
    std::thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| (0..10).for_each(|_| count_up()))));
    });
    assert_eq!(read(&path), "40");
}

#[test]
fn a_file_that_changed_meanwhile_is_kept_and_so_is_the_output() {
    let (folder, path) = file_with("old");
    let mut replacement = Replacement::new(&path).unwrap();
    replacement.append(b"ours").unwrap();
    fs::write(&path, "theirs").unwrap();
    assert!(replacement.commit().unwrap_err().to_string().ends_with("a.new-1.pgn"));
    assert_eq!([read(&path), read(folder.path().join("a.new-1.pgn"))], ["theirs", "ours"]);
}

#[test]
fn a_copy_that_was_cut_short_is_finished_by_the_next_reader_or_writer() {
    let (folder, path) = file_with("nld text");
    let recovery = folder.path().join("a.pgn.spielmann-recovery");
    fs::write(&recovery, "new").unwrap();
    assert_eq!(std::io::read_to_string(SharedFile::open(&path).unwrap()).unwrap(), "new");
    fs::write(&recovery, "newer").unwrap();
    Locked::open(&path).unwrap().append(b" yet").unwrap();
    assert_eq!((read(&path), fs::read_dir(&folder).unwrap().count()), ("newer yet".into(), 1));
}

#[test]
fn what_another_program_wrote_after_a_cut_short_copy_is_kept_too() {
    let (folder, path) = file_with("nld text, and more");
    let mut recovery = fs::File::create(folder.path().join("a.pgn.spielmann-recovery")).unwrap();
    append_whole(&mut recovery, b"new").unwrap();
    recovery.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    SharedFile::open(&path).unwrap();
    assert_eq!(
        [read(&path), read(folder.path().join("a.damaged-1.pgn"))],
        ["new", "nld text, and more"]
    );
}

#[test]
fn a_reader_waits_for_the_writer_that_holds_the_lock() {
    let (_folder, path) = file_with("half");
    let (mut writer, reader) = (Locked::open(&path).unwrap(), SharedFile::open(&path).unwrap());
    let reading = std::thread::spawn(|| std::io::read_to_string(reader).unwrap());
    (0..20).for_each(|_| writer.append(b".").unwrap());
    drop(writer);
    assert_eq!(reading.join().unwrap().len(), 24);
}

#[test]
fn of_two_outputs_under_one_new_name_the_second_refuses() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new.pgn");
    let [mut first, mut second] = [(); 2].map(|()| IncrementalFile::new(&path).unwrap());
    first.append(b"one").unwrap();
    assert!(second.append(b"two").unwrap_err().to_string().contains("another program"));
    assert!(second.close(true).is_err() && first.close(true).is_ok());
    assert_eq!(read(&path), "one");
}

#[test]
fn a_hard_link_is_the_same_file_and_stays_so() {
    let (folder, path) = file_with("a longer text");
    let [link, other] = ["link", "other"].map(|name| folder.path().join(name));
    fs::hard_link(&path, &link).unwrap();
    fs::copy(&path, &other).unwrap();
    write_atomically(&path, b"new").unwrap();
    assert!(is_same(&path, &link) && !is_same(&path, &other));
    assert_eq!((read(&link), fs::read_dir(&folder).unwrap().count()), ("new".to_owned(), 3));
}

#[cfg(unix)]
#[test]
fn a_dangling_link_the_owner_and_the_mode_stay() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, path] = ["link", "file"].map(|name| folder.path().join(name));
    symlink("file", &link).unwrap();
    assert!(is_same(&link, &path));
    write_atomically(&link, b"first").unwrap();
    // Only root can give a file away.
    let _ = chown(&path, Some(1234), Some(1234));
    fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    let rights = || fs::metadata(&path).map(|it| (it.uid(), it.gid(), it.mode())).unwrap();
    let before = rights();
    write_atomically(&link, b"second").unwrap();
    assert!(link.is_symlink());
    assert_eq!((read(&path), rights()), ("second".to_owned(), before));
}

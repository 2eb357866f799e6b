use std::fs;

use super::data::DataReader;
use super::*;
use crate::chess::Position;
use crate::nnue::tests::frozen;
use crate::nnue::{ACTIVATION_ONE, Architecture, Tensor};
use crate::support::files::Replacement;
use crate::support::progress::Silent;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn play(path: &Path, games: u64, threads: usize) -> Vec<u8> {
    let self_play = SelfPlay { network: frozen(), soft_nodes: Some(30), seed: 5, threads };
    self_play.extend(path, |total| total.games < games).unwrap();
    fs::read(path).unwrap()
}

pub fn count_games(path: &Path) -> Result<usize, TrainError> {
    let mut reader = DataReader::open(path)?;
    std::iter::from_fn(|| reader.next_game().transpose())
        .collect::<Result<Vec<_>, _>>()
        .map(|games| games.len())
}

#[test]
fn neither_threads_nor_a_cut_off_end_change_the_data() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, cut) = (play(&folder.path().join("whole"), 6, 1), folder.path().join("cut"));
    fs::write(&cut, &whole[..whole.len() - 9]).unwrap();
    assert_eq!(count_games(&cut).unwrap(), 5);
    assert_eq!(play(&cut, 6, 3), whole);
}

#[test]
fn a_file_goes_on_with_its_own_node_limit_unless_told_another() {
    let folder = tempfile::tempdir().unwrap();
    let (whole, path) = (play(&folder.path().join("whole"), 3, 1), folder.path().join("begun"));
    play(&path, 1, 1);
    let go_on = |soft_nodes| {
        SelfPlay { network: frozen(), soft_nodes, seed: 5, threads: 1 }
            .extend(&path, |total| total.games < 3)
    };
    assert!(go_on(Some(31)).unwrap_err().to_string().contains("node limit"));
    go_on(None).unwrap();
    assert_eq!(fs::read(&path).unwrap(), whole);
}

#[test]
fn damage_is_reported_and_a_foreign_file_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) =
        (folder.path().join("games"), fs::read(fixture("version-1.data")).unwrap());
    bytes[60] ^= 1;
    fs::write(&path, &bytes).unwrap();
    assert!(count_games(&path).unwrap_err().to_string().contains("game 1 is damaged"));
    let self_play = SelfPlay { network: frozen(), soft_nodes: Some(30), seed: 99, threads: 1 };
    assert!(self_play.extend(&path, |_| true).is_err());
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn data_of_version_1_opens_whole() {
    let data = [fixture("version-1.data")];
    let positions = Source::index(&data, Blend::DEFAULT, &Silent).unwrap().positions();
    assert_eq!((count_games(&data[0]).unwrap(), positions), (4, 161));
}

#[test]
fn widening_changes_no_evaluation_and_narrowing_is_refused() {
    let network = load_network(&fixture("version-2.nnue")).unwrap();
    let larger = Architecture { width: 96, output_buckets: 8, king_buckets: 8, has_threats: true };
    let wide = Model::from_network(&network).widened(larger, 1).unwrap();
    for fen in ["r3k2r/pp3ppp/2n5/8/3P4/5N2/PP3PPP/R4RK1 b", "8/5k2/8/8/1P6/8/2K5/8 w"] {
        let position: Position = fen.parse().unwrap();
        assert_eq!(wide.quantised().evaluate(&position), network.evaluate(&position));
    }
    let without_threats = Architecture { has_threats: false, ..larger };
    assert!(matches!(wide.widened(without_threats, 1), Err(TrainError::Narrowing)));
}

#[test]
fn weights_keep_their_precision_beside_their_own_network_only() {
    let folder = tempfile::tempdir().unwrap();
    let (path, model) =
        (folder.path().join("a.nnue"), Model::untrained(Architecture::plain(32, 1), 1));
    assert!(Model::from_network(&model.save(Replacement::new(&path).unwrap()).unwrap()) != model);
    assert!(Model::load(&path, &Silent).unwrap() == model);
    fs::copy(fixture("version-1.nnue"), &path).unwrap();
    let copied = load_network(&path).unwrap();
    assert!(Model::load(&path, &Silent).unwrap() == Model::dithered(&copied));
}

#[test]
fn a_change_of_a_fifth_of_a_step_moves_a_fifth_of_the_weights() {
    let (network, tensor) = (frozen(), Tensor::PieceWeights);
    let mut model = Model::dithered(&network);
    assert!(model.quantised() == *network);
    model[tensor].iter_mut().for_each(|weight| *weight += 0.2 / ACTIVATION_ONE as f32);
    let sum = |network: &Network| network.integers(tensor).iter().sum::<i32>();
    let share = (sum(&model.quantised()) - sum(&network)) as f32 / model[tensor].len() as f32;
    assert!((0.18..0.21).contains(&share), "{share}");
}

#[test]
fn weights_of_version_1_open_whole() {
    let model = Model::load(&fixture("exact.nnue"), &Silent).unwrap();
    let network = load_network(&fixture("exact.nnue")).unwrap();
    assert!(model.quantised() == network && model != Model::dithered(&network));
}

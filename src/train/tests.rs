use std::cell::Cell;
use std::fs;
use std::time::Duration;

use super::data::DataReader;
use super::gradient::Gradient;
use super::samples::{Sample, Samples, sigmoid};
use super::*;
use crate::chess::Position;
use crate::nnue::{SCALE, Shape};
use crate::progress::{Progress, Silent};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

fn play(path: &Path, games: u64, threads: usize) -> Vec<u8> {
    let self_play = SelfPlay { network: Network::embedded(), soft_nodes: 30, seed: 5, threads };
    self_play.extend(path, |total| total.games < games).unwrap();
    fs::read(path).unwrap()
}

fn count_games(path: &Path) -> Result<usize, TrainError> {
    let mut reader = DataReader::open(path)?;
    std::iter::from_fn(|| reader.next_game().transpose())
        .collect::<Result<Vec<_>, _>>()
        .map(|games| games.len())
}

fn fit(threads: usize) -> Fit {
    Fit { epochs: 4, learning_rate: 0.004, blend: Blend::DEFAULT, anchor: None, seed: 1, threads }
}

fn untrained() -> Model {
    Model::untrained(Shape::new(32, 1).unwrap(), 1)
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
fn damage_is_reported_and_a_foreign_file_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut bytes) =
        (folder.path().join("games"), fs::read(fixture("version-1.data")).unwrap());
    bytes[60] ^= 1;
    fs::write(&path, &bytes).unwrap();
    assert!(count_games(&path).unwrap_err().to_string().contains("game 1 is damaged"));
    let self_play = SelfPlay { network: Network::embedded(), soft_nodes: 30, seed: 99, threads: 1 };
    assert!(self_play.extend(&path, |_| true).is_err());
    assert_eq!(fs::read(&path).unwrap(), bytes);
}

#[test]
fn data_of_version_1_opens_whole() {
    let samples = Samples::load(&[fixture("version-1.data")], Blend::DEFAULT, &Silent).unwrap();
    assert_eq!(
        (count_games(&fixture("version-1.data")).unwrap(), samples.training.len()),
        (4, 161)
    );
}

#[test]
fn a_run_of_version_1_goes_on_where_it_stopped() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(fixture("version-1-run.json"), folder.path().join("run.json")).unwrap();
    fs::copy(fixture("version-1.nnue"), folder.path().join("generation-000.nnue")).unwrap();
    let run = Run {
        folder: folder.path().to_owned(),
        duration: Duration::from_millis(60_500),
        start: None,
        soft_nodes: 20,
        seed: 1,
        threads: 2,
    };
    assert!(load_network(&run.learn(&Silent).unwrap()).is_ok());
    assert!(count_games(&folder.path().join("generation-001.data")).unwrap() > 0);
    assert!(
        Run { seed: 2, ..run }.learn(&Silent).unwrap_err().to_string().contains("another seed")
    );
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let model = Model::from_network(&load_network(&fixture("version-1.nnue")).unwrap());
    let samples =
        Samples::load(&[fixture("version-1.data")], Blend::DEFAULT, &Silent).unwrap().training;
    let (mut gradient, mut slopes) = (Gradient::new(&model), vec![0.0; model.parameters.len()]);
    gradient.pass::<true>(&model, &samples);
    gradient.move_into(&mut slopes);
    let steepest = |indices: std::ops::Range<usize>| {
        indices.max_by(|&a, &b| slopes[a].abs().total_cmp(&slopes[b].abs())).unwrap()
    };
    for index in
        [steepest(0..768 * 32), steepest(model.output_weights()), model.output_bias_index(0)]
    {
        let mut loss_at = |step: f32| {
            let mut moved = model.clone();
            moved.parameters[index] += step;
            gradient.pass::<false>(&moved, &samples)
        };
        let measured = (loss_at(0.001) - loss_at(-0.001)) / 0.002;
        assert!(
            (measured / f64::from(slopes[index]) - 1.0).abs() < 0.05,
            "{measured} against {}",
            slopes[index]
        );
    }
}

#[test]
fn trainer_and_engine_evaluate_alike_and_widening_changes_nothing() {
    let network = load_network(&fixture("version-1.nnue")).unwrap();
    let wide = Model::from_network(&network).widened(Shape::new(96, 4).unwrap(), 1).unwrap();
    for fen in ["r3k2r/pp3ppp/2n5/8/3P4/5N2/PP3PPP/R4RK1 b", "8/5k2/8/8/1P6/8/2K5/8 w"] {
        let position: Position = fen.parse().unwrap();
        let sample =
            Sample::new(&position, sigmoid(network.evaluate(&position) as f32 / SCALE as f32));
        assert!(Gradient::new(&wide).pass::<false>(&wide, &[sample]) < 1e-5);
        assert_eq!(wide.quantised().evaluate(&position), network.evaluate(&position));
    }
}

#[test]
fn an_anchor_keeps_a_fit_near_what_its_network_knew() {
    let folder = tempfile::tempdir().unwrap();
    let (data, known) = ([folder.path().join("games")], Model::from_network(&Network::embedded()));
    play(&data[0], 30, 2);
    let mut opinions = Samples::load(&data, Blend::DEFAULT, &Silent).unwrap().training;
    Gradient::new(&known).pull_targets(&known, &mut opinions, 1.0);
    let drift = |anchor| {
        let fit = Fit { anchor, learning_rate: 0.001, ..fit(1) };
        let fitted = fit.run(known.clone(), &data, &folder.path().join("out"), &Silent).unwrap();
        Gradient::new(&known).pass::<false>(&Model::from_network(&fitted), &opinions)
    };
    assert!(drift(Some(fit::Anchor { model: known.clone(), share: 0.8 })) < drift(None) / 2.0);
}

/// Dies, as a killed process would, at the note with this number.
struct Killer(Cell<u64>);

impl Progress for Killer {
    fn begin(&self, _: &str, _: u64) {}
    fn advance(&self, _: u64) {}
    fn note(&self, _: &str) {
        assert!(self.0.replace(self.0.get().saturating_sub(1)) > 1, "killed");
    }
}

#[test]
fn a_fit_lowers_the_loss_and_a_killed_one_ends_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (data, output) = ([folder.path().join("games")], folder.path().join("fitted.nnue"));
    play(&data[0], 30, 2);
    let fitted = fit(2).run(untrained(), &data, &output, &Silent).unwrap();
    let samples = Samples::load(&data, Blend::DEFAULT, &Silent).unwrap().training;
    let loss = |model: &Model| Gradient::new(model).pass::<false>(model, &samples);
    assert!(loss(&Model::from_network(&fitted)) < 0.8 * loss(&untrained()));

    assert!(
        std::panic::catch_unwind(|| fit(2).run(untrained(), &data, &output, &Killer(Cell::new(2))))
            .is_err()
    );
    // Starting over would take four notes, and going on takes one and then two.
    assert!(fit(2).run(untrained(), &data, &output, &Killer(Cell::new(4))).unwrap() == fitted);
}

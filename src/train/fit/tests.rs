use std::cell::Cell;
use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};

use tempfile::TempDir;

use super::layout::Layout;
use super::*;
use crate::nnue::Tensor;
use crate::nnue::tests::frozen;
use crate::support::progress::Silent;
use crate::train::load_network;
use crate::train::targets::expected_result;
use crate::train::tests::{fixture, play};

/// Wider than one slice, with every kind of input.
const RICH: Architecture =
    Architecture { width: 96, output_buckets: 4, king_buckets: 4, has_threats: true };
const SHORT: Fit = Fit { epochs: 4, ..Fit::DEFAULT };

struct Games {
    folder: TempDir,
    data: [PathBuf; 1],
}

impl Games {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let data = [folder.path().join("games")];
        play(&data[0], 30, 2);
        Self { folder, data }
    }

    fn fit(&self, fit: &Fit, model: &Model, progress: &dyn Progress) -> Network {
        fit.run(model, &self.data, &self.folder.path().join("fitted.nnue"), progress).unwrap()
    }
}

fn stretches(data: &[PathBuf]) -> Vec<Stretch> {
    let (source, mut random) =
        (Source::index(data, Blend::DEFAULT, &Silent).unwrap(), random_stream(1, 1));
    source.load(&source.windows(u64::MAX, &mut random)[0], &mut random).unwrap()
}

fn mean_loss(stretches: &[Stretch], network: &Network) -> f64 {
    Trainer::new(&Model::from_network(network)).mean_loss(stretches).unwrap()
}

/// How far a network's opinions are from a teacher's, on positions that no fit has seen.
fn distance(network: &Network, teacher: Arc<Network>) -> f64 {
    let mut stretches = Vec::new();
    Rehearsal::new(teacher).unwrap().extend(&mut stretches, 3000, &mut random_stream(77, 0));
    mean_loss(&stretches, network)
}

fn rich_model() -> Model {
    let network = load_network(&fixture("version-2.nnue")).unwrap();
    Model::from_network(&Model::from_network(&network).widened(RICH, 1).unwrap().quantised())
}

#[test]
fn trainer_and_engine_evaluate_alike() {
    let model = rich_model();
    let network = Arc::new(model.quantised());
    // The engine rounds its evaluation down to whole units.
    let one_unit = f64::from(expected_result(1) - 0.5);
    assert!(distance(&network, Arc::clone(&network)) < one_unit * one_unit);
    assert!(Trainer::new(&model).model().quantised() == *network);
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let (model, layout) = (rich_model(), Layout(RICH));
    let mut batch = Batch::default();
    batch.fill(&stretches(&[fixture("version-1.data")]), RICH);
    let gradients = Trainer::new(&model).gradients(&batch);
    for tensor in Layout::TENSORS {
        let first = layout.rows(tensor).start;
        let places = layout.rows(tensor).flat_map(|row| (0..32).map(move |lane| (row, lane)));
        let steepness = |&(row, lane): &(usize, usize)| gradients[row].0[lane].abs().to_bits();
        let (row, lane) = places.max_by_key(steepness).unwrap();
        // The forward pass rounds the inputs' weights, so step by one whole unit.
        let step = 1.0 / Tensor::PieceWeights.one() as f32;
        let loss_at = |step: f32| {
            let mut moved = model.clone();
            moved[tensor][(row - first) * RICH.width + lane] += step;
            Trainer::new(&moved).loss(&batch)
        };
        let measured = (loss_at(step) - loss_at(-step)) as f32 / (2.0 * step);
        assert!((measured / gradients[row].0[lane] - 1.0).abs() < 0.05, "{tensor:?}: {measured}");
    }
}

#[test]
fn an_epoch_in_small_windows_holds_each_position_once() {
    let games = Games::new();
    let data = [games.data[0].clone(), fixture("version-1.data"), games.data[0].clone()];
    let (source, mut random) =
        (Source::index(&data, Blend::DEFAULT, &Silent).unwrap(), random_stream(2, 1));
    let targets = |stretches: Vec<Stretch>| {
        let plies = stretches.into_iter().flat_map(|stretch| stretch.plies);
        let mut targets: Vec<_> = plies.filter_map(|(_, it)| it.map(f32::to_bits)).collect();
        targets.sort_unstable();
        targets
    };
    let windows = source.windows(1, &mut random);
    let streamed = windows.iter().flat_map(|window| source.load(window, &mut random).unwrap());
    let streamed = targets(streamed.collect());
    assert_eq!((windows.len(), streamed.len() as u64), (3, source.positions()));
    assert_eq!(streamed, targets(stretches(&data)));
}

#[test]
fn a_fit_that_holds_its_start_learns_but_forgets_less() {
    let (games, known) = (Games::new(), Model::from_network(&frozen()));
    let fit = Fit { epochs: 20, learning_rate: Some(0.004), ..Fit::DEFAULT };
    let [held, free] =
        [Some(frozen()), None].map(|teacher| games.fit(&Fit { teacher, ..fit }, &known, &Silent));
    assert!(distance(&held, frozen()) < distance(&free, frozen()) / 2.0);
    let stretches = stretches(&games.data);
    assert!(mean_loss(&stretches, &held) < mean_loss(&stretches, &frozen()));
}

#[test]
fn rehearsal_alone_carries_a_network_into_random_weights() {
    let (folder, teacher) = (tempfile::tempdir().unwrap(), frozen());
    let start = Model::untrained(Architecture::plain(32, 2), 1);
    let fit = Fit { epochs: 1, teacher: Some(frozen()), threads: 2, ..Fit::DEFAULT };
    let pupil = fit.run(&start, &[], &folder.path().join("pupil"), &Silent).unwrap();
    let [before, after] = [&start.quantised(), &pupil].map(|it| distance(it, Arc::clone(&teacher)));
    assert!(after < before / 3.0, "{before} to {after}");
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
fn a_fit_lowers_the_loss_and_ends_the_same_if_killed_or_on_more_threads() {
    let (games, start) = (Games::new(), Model::untrained(RICH, 1));
    let fitted = games.fit(&SHORT, &start, &Silent);
    let loss = |network: &Network| mean_loss(&stretches(&games.data), network);
    let longer = games.fit(&Fit { epochs: 30, ..SHORT }, &start, &Silent);
    let (before, after) = (loss(&start.quantised()), loss(&longer));
    assert!(after < 0.7 * before, "{before} to {after}");

    let killed = || games.fit(&SHORT, &start, &Killer(Cell::new(2)));
    assert!(catch_unwind(AssertUnwindSafe(killed)).is_err());
    // Starting over would take four notes, and going on takes one and then two.
    assert!(games.fit(&Fit { threads: 3, ..SHORT }, &start, &Killer(Cell::new(4))) == fitted);
}

#[test]
fn a_fit_replaces_neither_its_data_nor_a_file_in_the_way_of_its_weights() {
    let (games, start) = (Games::new(), Model::from_network(&frozen()));
    let (output, before) = (games.folder.path().join("out"), fs::read(&games.data[0]).unwrap());
    fs::write(Model::weights_path(&output), "my own notes").unwrap();
    let refusal =
        |output| SHORT.run(&start, &games.data, output, &Silent).err().unwrap().to_string();
    assert!(refusal(&games.data[0]).contains("it is one of the data files"));
    assert!(refusal(&output).contains("out.weights: the fit needs this name"));
    assert_eq!(fs::read(&games.data[0]).unwrap(), before);
    assert_eq!(fs::read(Model::weights_path(&output)).unwrap(), b"my own notes");
}

//! The float model against transformers and PyTorch, whose results `tests/fixtures/encoders/make.py` stored.

mod adam;
mod checkpoint;
mod cuda;
mod dropout;
mod emulator;
mod layers;

use std::collections::BTreeSet;
use std::path::Path;

use candle_core::Tensor;
use checkpoint::{Checkpoint, all_kernels, families, gap, learning, values};
use claimsift::train::network::layer_of;
use claimsift_core::backend::candle::{Kernels, Mode, Pass, Precision, Stage};
use claimsift_core::text::PLACEHOLDERS;

/// What f32 arithmetic in another order may change, as a share of a tensor's largest value.
const ROUNDING: f32 = 1e-4;

fn half() -> Mode {
    Mode { precision: Precision::Half, ..learning(Kernels::Fused) }
}

fn assert_ids_match(checkpoint: &Checkpoint) {
    for (case, sequence) in checkpoint.cases.iter().zip(checkpoint.sequences()) {
        assert_eq!(sequence.ids, case.ids, "{}: {:?}", checkpoint.name, case.text);
    }
}

fn assert_numbers_match(checkpoint: &Checkpoint, mode: Mode, limit: f32) {
    let model = checkpoint.model(|_| true);
    let logits = gap(&model.learn(Stage::Whole, mode), &checkpoint.expected["logits"]);
    let (name, gradient) = checkpoint.worst_gradient(&model);
    let summary = format!(
        "{} {:?} {:?}: logits {logits:.1e}, gradients {gradient:.1e} ({name})",
        checkpoint.name, mode.kernels, mode.precision
    );
    println!("{summary}");
    assert!(logits < limit && gradient < limit, "{summary}");
}

#[test]
fn token_ids_match_transformers_with_and_without_context() {
    families().for_each(|checkpoint| assert_ids_match(&checkpoint));
}

#[test]
fn logits_and_every_gradient_match_pytorch() {
    for checkpoint in families() {
        for kernels in all_kernels() {
            assert_numbers_match(&checkpoint, learning(kernels), ROUNDING);
        }
    }
}

#[test]
fn exactly_the_tensors_that_pytorch_trains_are_trained() {
    for checkpoint in families() {
        let model = checkpoint.model(|_| true);
        let ours: BTreeSet<&str> = model.gradients().map(|(name, _)| name).collect();
        let is_gradient = |name: &&str| !["logits", ".rows", ".value"].iter().any(|end| name.ends_with(end));
        assert_eq!(ours, checkpoint.expected.keys().map(String::as_str).filter(is_gradient).collect());
    }
}

#[test]
fn half_precision_stays_close_to_pytorch() {
    families().for_each(|checkpoint| assert_numbers_match(&checkpoint, half(), 2e-3));
}

#[test]
fn gradients_add_up_over_passes() {
    let checkpoint = Checkpoint::family("electra");
    for kernels in all_kernels() {
        let model = checkpoint.model(|_| true);
        model.learn(Stage::Whole, learning(kernels));
        let once: Vec<Tensor> = model.gradients().map(|(_, gradient)| gradient).collect();
        model.learn(Stage::Whole, learning(kernels));
        for ((name, twice), once) in model.gradients().zip(once) {
            assert!(gap(&twice, &(once * 2.0).unwrap()) < ROUNDING, "{kernels:?} {name}");
        }
    }
}

#[test]
fn freezing_some_parameters_leaves_the_gradients_of_the_others() {
    let checkpoints = ["electra", "modernbert"].map(Checkpoint::family);
    for (checkpoint, kernels) in
        checkpoints.iter().flat_map(|one| all_kernels().map(|kernels| (one, kernels)))
    {
        for part in ["words", "positions", "norm", "bias", "0.expand.weight", "layers.1", "nothing"] {
            let model = checkpoint.model(|name| name.contains(part));
            model.learn(Stage::Whole, learning(kernels));
            let (name, gap) = checkpoint.worst_gradient(&model);
            assert!(gap < ROUNDING, "{kernels:?}, training {part}: {name} is off by {gap}");
        }
    }
}

#[test]
fn resuming_from_a_cached_layer_equals_the_whole_pass() {
    for checkpoint in families() {
        for (kernels, layer) in
            all_kernels().into_iter().flat_map(|kernels| [0, 1, 2].map(|at| (kernels, at)))
        {
            let layers = checkpoint.pretrained.description.config.layers;
            let model = checkpoint.model(|name| layer_of(name, layers).is_some_and(|at| at >= layer));
            let frozen = Mode::inference(kernels, Precision::F32);
            let below = Pass::run(&model.encoder, &model.batch, Stage::Below(layer), frozen).unwrap();
            let resumed = model.learn(Stage::From(layer, below.output), learning(kernels));
            assert_eq!(values(&resumed), values(&model.logits(Stage::Whole, frozen).1));
            let (name, gap) = checkpoint.worst_gradient(&model);
            assert!(gap < ROUNDING, "{} {kernels:?} from {layer}: {name} is off by {gap}", checkpoint.name);
        }
    }
}

fn assert_placeholders_become_tokens(Checkpoint { name, mut pretrained, .. }: Checkpoint) {
    let (before, old) = (pretrained.description.tokeniser().unwrap(), pretrained.tensors["words"].clone());
    pretrained.add_placeholders().unwrap();
    let (after, words) = (pretrained.description.tokeniser().unwrap(), &pretrained.tensors["words"]);
    let size = old.dim(0).unwrap();
    assert_eq!([pretrained.description.config.vocabulary, words.dim(0).unwrap()], [size + 3; 2], "{name}");
    assert!(values(&words.narrow(0, 0, size).unwrap()) == values(&old), "{name}");
    for (id, placeholder) in (size as u32..).zip(PLACEHOLDERS) {
        assert_eq!(after.ids(placeholder).unwrap(), [id], "{name} {placeholder}");
        assert!(values(&words.get(id as usize).unwrap()).iter().any(|&value| value != 0.0));
        let mut expected = before.ids("see this now").unwrap();
        expected.insert(before.ids("see this").unwrap().len(), id);
        assert_eq!(after.ids(&format!("see this {placeholder} now")).unwrap(), expected, "{name}");
    }
}

#[test]
fn each_placeholder_becomes_one_new_token() {
    families().for_each(assert_placeholders_become_tokens);
}

#[test]
#[ignore = "needs a folder written by `make.py CHECKPOINT OUT`, named in CLAIMSIFT_PARITY"]
fn a_published_checkpoint_matches_transformers() {
    let checkpoint = Checkpoint::load(Path::new(&std::env::var_os("CLAIMSIFT_PARITY").unwrap()));
    assert_ids_match(&checkpoint);
    for kernels in [Kernels::Stock, Kernels::Fused] {
        assert_numbers_match(&checkpoint, learning(kernels), 10.0 * ROUNDING);
    }
    // ModernBERT-base magnifies any rounding: the worst gradient moves by 0.15 when PyTorch's own products are
    // rounded in this way, and by 0.68 in bf16.
    let limit = if checkpoint.pretrained.description.config.design.pre_norm { 0.2 } else { 0.1 };
    assert_numbers_match(&checkpoint, half(), limit);
    assert_placeholders_become_tokens(checkpoint);
}

//! What is peculiar to the CUDA kernels. The other tests here run them in f32, beside the CPU's.

use candle_core::Device;
use claimsift_core::Error;
use claimsift_core::backend::candle::cuda::Card;
use claimsift_core::backend::candle::{Dropout, Kernels, Mode, Pass, Precision, Rehearsal, Stage};
use claimsift_core::model::{Batch, Design, EncoderConfig, Pooling, Rotary};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::assert_numbers_match;
use crate::checkpoint::{Checkpoint, Model, families, learning, values};
use crate::emulator::Emulator;

fn config_of(family: &str) -> EncoderConfig {
    Checkpoint::family(family).pretrained.description.config
}

fn in_16_bits(capability: i32) -> Mode {
    Mode { precision: Precision::Half, ..learning(Emulator::new(capability).kernels()) }
}

#[test]
fn bf16_and_f16_stay_close_to_pytorch() {
    for checkpoint in families() {
        assert_numbers_match(&checkpoint, in_16_bits(8), 0.03);
        assert_numbers_match(&checkpoint, in_16_bits(7), 0.004);
    }
}

/// With the gradients of `factor` times the loss, divided by that again.
fn learned_in_f16(checkpoint: &Checkpoint, factor: f64) -> Model {
    let model = checkpoint.model(|_| true);
    let (pass, logits) = model.logits(Stage::Whole, in_16_bits(7));
    pass.backward(&(model.loss(&logits) * factor).unwrap(), &model.parameters).unwrap();
    for gradient in model.parameters.iter().filter_map(|parameter| parameter.gradient()) {
        gradient.set(&(gradient.detach() / factor).unwrap()).unwrap();
    }
    model
}

#[test]
fn f16_keeps_gradients_that_are_too_small_for_it() {
    let checkpoint = Checkpoint::family("bert");
    let model = learned_in_f16(&checkpoint, 1e-4);
    let (name, gap) = checkpoint.worst_gradient(&model);
    assert!(gap < 0.01, "{name} is off by {gap}");
}

#[test]
fn gradients_that_are_too_large_for_f16_stay_finite() {
    for (name, gradient) in learned_in_f16(&Checkpoint::family("bert"), 1e6).gradients() {
        assert!(values(&gradient).iter().all(|value| value.is_finite()), "{name}");
    }
}

/// The CPU's kernels draw the same masks, so even a step with dropout must agree.
fn assert_steps_match_the_cpu(config: EncoderConfig, lengths: &[usize], mode: Mode) {
    let outcome = |mode| {
        let dropout = Dropout { hidden: 0.1, attention: 0.2, seed: 3 };
        let mut rehearsal = Rehearsal::new(config, lengths, &Device::Cpu, Mode { dropout, ..mode }).unwrap();
        rehearsal.outcome().unwrap()
    };
    let (found, expected) = (outcome(mode), outcome(learning(Kernels::Fused)));
    let (part, gap) = found.worst_gap(&expected);
    assert!(gap < mode.precision.allowed_gap(), "{part} is off by {gap}: {mode:?} {lengths:?} {config:?}");
}

#[test]
fn steps_with_dropout_match_the_cpu_at_random_sizes_in_every_format() {
    let (mut random, bert) = (ChaCha8Rng::seed_from_u64(0), config_of("bert"));
    for mode in [learning(Emulator::new(8).kernels()), in_16_bits(8), in_16_bits(7)].repeat(4) {
        let (heads, is_modern) = (random.random_range(1..4), random.random());
        let width = heads * 2 * random.random_range(3..12);
        let local_reach = random.random_range(0..40);
        let rotary = Rotary { global_theta: 900.0, local_theta: 50.0, local_reach, local_layers: 0b01 };
        let config = EncoderConfig {
            vocabulary: 30,
            positions: 70,
            embedding_width: if random.random() { width } else { random.random_range(5..40) },
            width,
            inner_width: random.random_range(1..140),
            heads,
            pooling: if random.random() { Pooling::Mean } else { Pooling::First },
            design: Design { pre_norm: is_modern, gated: is_modern, rotary: is_modern.then_some(rotary) },
            ..bert
        };
        let lengths: Vec<_> = (0..random.random_range(1..4)).map(|_| random.random_range(2..=70)).collect();
        assert_steps_match_the_cpu(config, &lengths, mode);
    }
}

/// Rows take several warps or the largest block, and tensors several chunks of the optimiser's.
#[test]
fn steps_match_the_cpu_with_wide_rows_and_odd_heads() {
    for (embedding_width, width, heads) in [(2048, 15, 3), (133, 133, 7)] {
        let small = EncoderConfig { vocabulary: 5, positions: 9, layers: 1, ..config_of("bert") };
        let config = EncoderConfig { embedding_width, width, heads, ..small };
        assert_steps_match_the_cpu(config, &[9, 1, 8], learning(Emulator::new(8).kernels()));
    }
}

#[test]
fn weights_that_are_restored_replace_their_16_bit_copies() {
    let (checkpoint, mode) = (Checkpoint::family("electra"), in_16_bits(8));
    let (used, fresh) = (checkpoint.model(|_| true), checkpoint.model(|_| true));
    used.logits(Stage::Whole, mode);
    for parameter in used.parameters.iter().chain(&fresh.parameters) {
        parameter.set(&(parameter.value().detach() * 0.5).unwrap()).unwrap();
    }
    assert_eq!(values(&used.logits(Stage::Whole, mode).1), values(&fresh.logits(Stage::Whole, mode).1));
}

#[test]
fn a_token_outside_the_embeddings_is_refused_before_any_kernel_reads_it() {
    let encoder = Checkpoint::family("bert").model(|_| true).encoder;
    let batch = Batch::pack([&vec![encoder.config.vocabulary as u32].into()]);
    let error = Pass::run(&encoder, &batch, Stage::Whole, in_16_bits(8)).err().unwrap();
    assert!(error.to_string().contains("outside the encoder's embeddings"), "{error}");
}

/// The count does not depend on the widths. A head and its loss add candle's launches.
#[test]
fn a_step_of_twelve_layers_takes_under_400_launches() {
    let card = Emulator::new(8);
    let (config, mode) = (
        EncoderConfig { layers: 12, ..config_of("roberta") },
        Mode::inference(card.kernels(), Precision::Half),
    );
    let mut rehearsal = Rehearsal::new(config, &[3, 2], &Device::Cpu, mode).unwrap();
    let [_, launches] = [(); 2].map(|()| rehearsal.step().map(|_| card.take_launches()).unwrap());
    assert!(launches < 400, "{launches} launches");
}

/// What a run is told, if the guard chooses candle's operations.
fn warning(card: Result<&'static dyn Card, Error>, family: &str) -> Option<String> {
    let mut warning = None;
    let kernels =
        Kernels::checked(&Device::Cpu, card, config_of(family), Precision::Half, |text| warning = Some(text))
            .unwrap();
    assert_eq!(matches!(kernels, Kernels::Stock), warning.is_some());
    warning
}

#[test]
fn the_guard_passes_sound_kernels_on_every_kind_of_card() {
    for (capability, family) in [(6, "bert"), (7, "electra"), (8, "modernbert")] {
        assert_eq!(warning(Ok(Emulator::new(capability)), family), None);
    }
}

#[test]
fn the_guard_turns_to_stock_operations_and_says_why_when_a_kernel_is_wrong() {
    for (kernel, reason) in [
        ("softmax", "differed by"),
        ("add_parts", "differed by 1.0%"),
        ("sum_squares", "the change of"),
        ("round_for_product", "differed by NaN"),
    ] {
        let warning = warning(Ok(Emulator::with_wrong(kernel)), "modernbert").expect(kernel);
        assert!(warning.contains("candle's slower operations") && warning.contains(reason), "{warning}");
    }
}

#[test]
fn the_guard_turns_to_stock_operations_when_the_kernels_do_not_load() {
    // There is no wrong version of this kernel to find.
    assert!(warning(Ok(Emulator::with_wrong("pool")), "bert").unwrap().contains("no such kernel"));
    assert!(warning(Err(Error::Gpu("no pool".into())), "bert").unwrap().contains("no pool"));
}

//! Designs and heads that only bundles of format version 3 hold.

use claimsift_core::backend::plain::PlainHead;
use claimsift_core::bundle::{Bundle, Dense, Norm, SeenTexts, StoredHead, seal};
use claimsift_core::model::{Design, EncoderConfig, HeadStep, PYTORCH_NORM_EPSILON, Rotary};

use crate::generated::Generator;
use crate::narrow;

const ROTARY: Rotary = Rotary { global_theta: 900.0, local_theta: 50.0, local_reach: 3, local_layers: 0b10 };

fn tiny() -> Bundle<'static> {
    let stored = Bundle::parse(include_bytes!("../../../tests/fixtures/tiny.claimsift")).unwrap();
    Bundle { seen: SeenTexts::new([]), ..stored }
}

fn modern(rotary: Rotary) -> Bundle<'static> {
    let (mut bundle, design) = (tiny(), Design { pre_norm: true, gated: true, rotary: Some(rotary) });
    bundle.manifest.encoder = EncoderConfig { design, ..bundle.manifest.encoder };
    bundle.encoder = Generator::new(1).encoder(bundle.manifest.encoder, 8, narrow);
    bundle.encoder.embeddings.positions.fill(0.0);
    bundle
}

fn plain_norm() -> Norm {
    Norm { gain: vec![1.0; 2], bias: vec![0.0; 2] }
}

fn ending_in(step: HeadStep<Dense, Norm>) -> Bundle<'static> {
    let mut bundle = tiny();
    bundle.head.steps.push(step);
    bundle
}

fn refusal(bytes: &[u8]) -> String {
    Bundle::parse(bytes).map(drop).unwrap_err().to_string()
}

#[test]
fn a_bundle_comes_back_whole_in_the_oldest_version_that_holds_it() {
    for (bundle, version) in [
        (ending_in(HeadStep::Norm(plain_norm(), PYTORCH_NORM_EPSILON)), 2),
        (ending_in(HeadStep::Norm(plain_norm(), 1e-12)), 3),
        (ending_in(HeadStep::Tanh), 3),
        (ending_in(HeadStep::Relu), 3),
        (modern(ROTARY), 3),
    ] {
        let bytes = bundle.to_bytes().unwrap();
        assert!(String::from_utf8_lossy(&bytes).contains(&format!(r#""format_version":"{version}""#)));
        assert!(Bundle::parse(&bytes).unwrap() == bundle);
    }
}

#[test]
fn impossible_designs_and_heads_are_refused() {
    for (bundle, cause) in [
        (modern(Rotary { local_theta: -1.0, ..ROTARY }), "theta is -1"),
        (modern(Rotary { local_reach: usize::MAX, ..ROTARY }), "reaches over 2048"),
        (modern(Rotary { local_layers: 0b100, ..ROTARY }), "a layer that it lacks"),
        (ending_in(HeadStep::Norm(plain_norm(), 0.0)), "epsilon 0"),
    ] {
        let message = refusal(&bundle.to_bytes().unwrap());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_bundle_cannot_claim_an_older_version_than_it_needs() {
    let (mut bytes, key) = (modern(ROTARY).to_bytes().unwrap(), br#""format_version":""#);
    let at = bytes.windows(key.len()).position(|window| window == key).unwrap();
    bytes[at + key.len()] = b'2';
    seal(&mut bytes);
    assert!(refusal(&bytes).contains("more than its format version"));
}

#[test]
fn the_steps_of_published_heads_compute_what_they_name() {
    let input = [-0.5f32, 2.0];
    for (step, expected) in [
        (HeadStep::Tanh, input.map(f32::tanh)),
        (HeadStep::Relu, [0.0, 2.0]),
        (HeadStep::Norm(plain_norm(), 0.6875), [-1.25 / 1.5, 1.25 / 1.5]),
    ] {
        let found = StoredHead { steps: vec![step] }.forward(&mut PlainHead, input.to_vec()).unwrap();
        assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6), "{found:?}");
    }
}

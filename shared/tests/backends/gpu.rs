//! Finding a GPU for the suite, and the ways in which only a GPU can fail.

use std::io::Write;

use claimsift_core::Error;
use claimsift_core::backend::Engine;
use claimsift_core::backend::gpu::{GpuAdapter, GpuEngine};
use claimsift_core::bundle::StoredEncoder;
use claimsift_core::model::{EncoderConfig, Sequence};
use pollster::block_on;

use crate::engines::Subject;
use crate::generated::Generator;
use crate::{SMALL, narrow};

fn adapter() -> Option<GpuAdapter> {
    let found = block_on(GpuAdapter::request()).inspect_err(|error| {
        let required = std::env::var("CLAIMSIFT_REQUIRE_GPU").is_ok_and(|value| value == "1");
        assert!(!required, "CLAIMSIFT_REQUIRE_GPU is set, but {error}");
        // The test harness would swallow `eprintln!`.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let notice = format!("{test}: skipped on the GPU, as there is no adapter\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    });
    found.ok()
}

fn engine(adapter: GpuAdapter, encoder: &StoredEncoder) -> GpuEngine {
    block_on(GpuEngine::new(adapter, encoder)).unwrap()
}

pub fn subjects(encoder: &StoredEncoder) -> Vec<Subject> {
    let both =
        || Some([("gpu", adapter()?), ("gpu without the packed dot", adapter()?.without_packed_dot())]);
    both().into_iter().flatten().map(|(name, adapter)| Subject::new(name, engine(adapter, encoder))).collect()
}

fn small_engine() -> Option<GpuEngine> {
    Some(engine(adapter()?, &Generator::new(1).encoder(SMALL, 8, narrow)))
}

#[test]
fn a_lost_device_gives_an_error_and_not_the_last_results() {
    let Some(engine) = small_engine() else { return };
    let sequences = Generator::new(2).sequences(&SMALL, [5, 9]);
    block_on(engine.encode(&sequences)).unwrap();
    engine.lose_device();
    for _ in 0..2 {
        let result = block_on(engine.encode(&sequences));
        assert!(matches!(result, Err(Error::Gpu(_))), "{result:?}");
    }
}

#[test]
fn a_device_lost_during_a_call_never_gives_wrong_results() {
    let Some(engine) = small_engine() else { return };
    let sequences = Generator::new(2).sequences(&SMALL, [30; 150]);
    let expected = block_on(engine.encode(&sequences)).unwrap();
    let (started, wait) = std::sync::mpsc::channel();
    std::thread::scope(|scope| {
        let engine = &engine;
        scope.spawn(move || wait.recv().map(|()| engine.lose_device()));
        started.send(()).unwrap();
        loop {
            match block_on(engine.encode(&sequences)) {
                Ok(vectors) => assert!(vectors == expected),
                Err(error) => break assert!(matches!(error, Error::Gpu(_)), "{error}"),
            }
        }
    });
}

#[test]
fn calls_at_the_same_time_get_their_own_results() {
    let Some(engine) = small_engine() else { return };
    let calls: Vec<_> = (1..=4).map(|seed| Generator::new(seed).sequences(&SMALL, [7, 3, 11])).collect();
    let encode = |sequences: &[Sequence]| block_on(engine.encode(sequences)).unwrap();
    let expected: Vec<_> = calls.iter().map(|sequences| encode(sequences)).collect();
    std::thread::scope(|scope| {
        for (sequences, expected) in calls.iter().zip(&expected) {
            scope.spawn(move || (0..10).for_each(|_| assert_eq!(&encode(sequences), expected)));
        }
    });
}

#[test]
fn a_validation_error_is_reported_at_load() {
    let Some(adapter) = adapter() else { return };
    // No bundle may be this wide: its activations exceed the largest binding.
    let encoder = Generator::new(1).encoder(EncoderConfig { inner_width: 20_000, ..SMALL }, 8, narrow);
    let error = block_on(GpuEngine::new(adapter, &encoder)).err();
    assert!(matches!(&error, Some(Error::Gpu(cause)) if cause.contains("limit")), "{error:?}");
}

#[test]
fn heads_too_wide_for_the_shader_are_refused() {
    let Some(adapter) = adapter() else { return };
    let encoder = Generator::new(1).encoder(EncoderConfig { width: 132, heads: 1, ..SMALL }, 8, narrow);
    let error = block_on(GpuEngine::new(adapter, &encoder)).err();
    assert!(matches!(&error, Some(Error::Gpu(cause)) if cause.contains("132 wide")), "{error:?}");
}

#[test]
fn sequences_outside_the_tables_are_refused() {
    let Some(engine) = small_engine() else { return };
    for ids in [vec![], vec![SMALL.vocabulary as u32], vec![0; SMALL.positions + 1]] {
        let result = block_on(engine.encode(&[ids.into()]));
        assert!(matches!(result, Err(Error::Input(_))), "{result:?}");
    }
}

//! Any bytes are refused, or give a model that labels a text with a probability.
#![no_main]

use claimsift_core::{Classifier, Rules, Post, bundle};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    bundle::seal(&mut bytes);
    let Ok(classifier) = Classifier::from_bytes(&bytes) else { return };
    let post =
        Post { text: "Secret labs 🌍 spread the virus, says @ana #wakeup", context: Some("A title") };
    for verdict in classifier.label(&[post], &Rules::default()).unwrap_or_default() {
        assert!((0.0..=1.0).contains(&verdict.score), "{verdict:?}");
    }
});

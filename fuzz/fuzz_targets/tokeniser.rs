//! A bundle's tokeniser on its own, since few changes to a whole bundle leave its JSON valid.
#![no_main]

use claimsift_core::text::{Template, Tokeniser};

const TEXT: &str = "The moons, A `` [URL] [UNK] ﷺ é 中文 🌍 aaaaaaaaaaaaaaaaaaaa the the 12 the moon the";

libfuzzer_sys::fuzz_target!(|json: &str| {
    let template =
        Template { start: 0, end: 1, doubled_separator: true, second_segment: false, max_tokens: 16 };
    let Ok(tokeniser) = Tokeniser::new(json, template) else { return };
    for text in [TEXT, ""] {
        for window in tokeniser.windows(text, "a title").unwrap_or_default() {
            assert!(window.sequence.ids.len() <= 16);
        }
    }
});

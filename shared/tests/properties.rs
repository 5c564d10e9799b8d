//! Seeded properties of the normaliser, the word table and the bundle.

use claimsift_core::bundle::{Bundle, WordTable};
use claimsift_core::text::Normaliser;
use claimsift_core::{Classifier, Rules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const TINY: &[u8] = include_bytes!("../../tests/fixtures/tiny.claimsift");
const POST: &str =
    "([a-zİıя]{1,8}|[ \n]|[#@][a-z]{1,5}|https://t\\.co/[a-z]{3}|&amp;|&nbsp;|[!?.]{1,3}|🙂|\\PC){0,40}";

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn normalised_words_map_back_to_whole_words_in_order(text in POST) {
        let normalised = Normaliser::default().normalise(&text);
        prop_assert!(normalised.words.is_sorted_by(|a, b| a.original.end < b.original.start && a.normalised.end <= b.normalised.start));
        for word in normalised.words {
            prop_assert!(text.replace("&nbsp;", " ").split_whitespace().any(|whole| whole == &text[word.original.clone()]));
            prop_assert!(!normalised.text[word.normalised].trim().is_empty());
        }
    }

    #[test]
    fn a_verdict_does_not_depend_on_its_neighbours(texts in prop::collection::vec(POST, 1..6)) {
        let model = Classifier::from_bytes(TINY).unwrap();
        let posts: Vec<_> = texts.iter().map(|text| text.as_str().into()).collect();
        let together = model.label(&posts, &Rules::default()).unwrap();
        let alone = model.label(&posts[posts.len() - 1..], &Rules::default()).unwrap();
        prop_assert_eq!(&together[posts.len() - 1].scores, &alone[0].scores);
        prop_assert!((alone[0].scores.iter().map(|(_, p)| p).sum::<f32>() - 1.0).abs() < 1e-5);
    }

    #[test]
    fn rounded_words_are_near_and_stay_put(row in prop::collection::vec(-2f32..2.0, 1..70), bits in prop::sample::select(vec![4u8, 8])) {
        let round = |row: &[f32]| {
            let mut rounded = vec![0.0; row.len()];
            WordTable::quantise(row, row.len(), bits).row(0, &mut rounded);
            rounded
        };
        let (once, step) = (round(&row), 2.01 / f32::from(1u8 << (bits - 1)));
        prop_assert!(row.iter().zip(&once).all(|(a, b)| (a - b).abs() <= step));
        prop_assert_eq!(round(&once), once);
    }

    #[test]
    fn a_bundle_that_is_cut_or_altered_anywhere_is_refused(at in prop_oneof![0..6000usize, 0..TINY.len()], flip in 1u8..) {
        let mut altered = TINY.to_vec();
        altered[at] ^= flip;
        prop_assert!(Bundle::parse(&altered).is_err() && Bundle::parse(&TINY[..at]).is_err());
    }
}

#[test]
fn a_bundle_reads_back_as_it_was_written() {
    let bundle = Bundle::parse(TINY).unwrap();
    assert!(Bundle::parse(&bundle.to_bytes().unwrap()).unwrap() == bundle);
}

#[test]
fn a_newer_format_asks_for_an_update() {
    let key = b"\"format_version\":\"";
    let mut newer = TINY.to_vec();
    newer[TINY.windows(key.len()).position(|window| window == key).unwrap() + key.len()] = b'9';
    assert!(Bundle::parse(&newer).unwrap_err().to_string().contains("update"));
}

//! One suite for every backend, against the plain loops of `backend::reference`.

mod designs;
mod engines;
#[cfg(feature = "train")]
mod float;
mod gap;
mod generated;
#[cfg(feature = "gpu")]
mod gpu;
mod stored;

use claimsift_core::backend::reference;
use claimsift_core::bundle::StoredEncoder;
use claimsift_core::model::{Design, EncoderConfig, Pooling, Sequence, Vectors};
use gap::Gap;
use generated::Generator;

const SMALL: EncoderConfig = EncoderConfig {
    vocabulary: 101,
    positions: 70,
    segments: 2,
    embedding_width: 32,
    width: 32,
    inner_width: 64,
    layers: 2,
    heads: 2,
    norm_epsilon: 1e-5,
    pooling: Pooling::Mean,
    design: Design::BERT,
};

/// On both sides of every kernel's tile.
const LENGTHS: [usize; 16] = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 9, 15, 17, 31, 33, 65];

fn narrow(_: &str) -> bool {
    false
}

fn wide(_: &str) -> bool {
    true
}

fn sized(width: usize, heads: usize, inner_width: usize) -> EncoderConfig {
    EncoderConfig { embedding_width: width, width, heads, inner_width, ..SMALL }
}

fn assert_matches_reference(encoder: &StoredEncoder, sequences: &[Sequence]) {
    let expected = reference::encode(encoder, sequences).unwrap();
    for subject in engines::all(encoder) {
        let gap = Gap::between(&subject.encode(sequences), &expected);
        assert!(gap.is_rounding(encoder), "{}: {gap:?} for {:?}", subject.name, encoder.config);
    }
}

fn assert_generated_model_matches(config: EncoderConfig, word_bits: u8, is_wide: fn(&str) -> bool) {
    let generator = Generator::new(config.width as u64);
    let encoder = generator.encoder(config, word_bits, is_wide);
    assert_matches_reference(&encoder, &generator.sequences(&config, LENGTHS));
}

/// Width, heads and inner width.
const AWKWARD: [(usize, usize, usize); 5] = [(5, 5, 1), (15, 3, 49), (36, 3, 63), (78, 3, 130), (128, 1, 65)];

#[test]
fn narrow_layers_match_the_reference_at_awkward_sizes() {
    for (width, heads, inner_width) in AWKWARD {
        assert_generated_model_matches(sized(width, heads, inner_width), 8, narrow);
    }
}

#[test]
fn wide_layers_match_the_reference_at_awkward_sizes() {
    for (width, heads, inner_width) in AWKWARD {
        assert_generated_model_matches(sized(width, heads, inner_width), 8, wide);
    }
}

#[test]
fn wide_and_narrow_layers_mix() {
    assert_generated_model_matches(sized(36, 3, 41), 8, |name| {
        name.ends_with("contract") || name.ends_with("1.qkv")
    });
}

#[test]
fn narrower_embeddings_are_projected() {
    assert_generated_model_matches(EncoderConfig { embedding_width: 19, ..SMALL }, 8, narrow);
}

#[test]
fn four_bit_words_are_read_at_odd_widths() {
    assert_generated_model_matches(EncoderConfig { embedding_width: 67, ..SMALL }, 4, wide);
}

#[test]
fn first_token_pooling_leaves_the_probe_a_mean_of_the_middle_layer() {
    for layers in [1, 3] {
        let config = EncoderConfig { pooling: Pooling::First, layers, segments: 1, ..SMALL };
        assert_generated_model_matches(config, 8, narrow);
    }
}

#[test]
fn every_part_of_a_large_vocabulary_is_reached() {
    let config = EncoderConfig { vocabulary: 70_001, embedding_width: 5, ..SMALL };
    let sequences = [0, 32_767, 32_768, 65_535, 65_536, 70_000].map(|id| vec![id, 70_000 - id].into());
    for word_bits in [4, 8] {
        assert_matches_reference(&Generator::new(1).encoder(config, word_bits, wide), &sequences);
    }
}

#[test]
fn the_longest_sequence_is_attended_to_in_full() {
    let config = EncoderConfig { positions: 2048, layers: 1, ..sized(64, 1, 8) };
    let generator = Generator::new(1);
    assert_matches_reference(
        &generator.encoder(config, 8, wide),
        &generator.sequences(&config, [3, 2048, 1]),
    );
}

#[test]
fn roberta_sized_and_the_widest_layers_match_the_reference() {
    for config in [sized(768, 12, 3072), sized(32, 2, 8192)] {
        let (config, generator) = (EncoderConfig { layers: 1, ..config }, Generator::new(1));
        assert_matches_reference(
            &generator.encoder(config, 8, narrow),
            &generator.sequences(&config, [1, 1, 1, 1, 1, 1, 2, 5]),
        );
    }
}

#[test]
fn long_lists_come_back_whole_and_in_order() {
    let generator = Generator::new(1);
    let lengths = std::iter::repeat_n(1, 2100).chain((1..=70).cycle().take(80));
    assert_matches_reference(&generator.encoder(SMALL, 8, narrow), &generator.sequences(&SMALL, lengths));
}

#[test]
fn an_empty_list_gives_no_vectors() {
    for subject in engines::all(&Generator::new(1).encoder(SMALL, 8, narrow)) {
        assert_eq!(subject.encode(&[]), [], "{}", subject.name);
    }
}

#[test]
fn score_does_not_depend_on_batch_neighbours() {
    assert_neighbours_do_not_matter(sized(36, 3, 63));
}

fn assert_neighbours_do_not_matter(config: EncoderConfig) {
    let generator = Generator::new(1);
    let encoder = generator.encoder(config, 8, |name| name.ends_with("1.expand"));
    let sequences = generator.sequences(&config, LENGTHS);
    let reversed: Vec<Sequence> = sequences.iter().rev().cloned().collect();
    for subject in engines::all(&encoder) {
        let alone: Vec<Vectors> = sequences.chunks(1).flat_map(|one| subject.encode(one)).collect();
        assert!(subject.encode(&sequences) == alone, "{}", subject.name);
        assert!(subject.encode(&reversed).iter().rev().eq(&alone), "{}", subject.name);
    }
}

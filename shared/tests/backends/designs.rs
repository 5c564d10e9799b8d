//! Pre-norm, rotary positions, local attention and the gated feed-forward.

use claimsift_core::model::{Design, EncoderConfig, Pooling, Rotary};

use crate::{assert_generated_model_matches, assert_neighbours_do_not_matter, narrow, sized, wide};

/// Its second layer is local.
fn rotary(local_reach: usize) -> Option<Rotary> {
    Some(Rotary { global_theta: 900.0, local_theta: 50.0, local_reach, local_layers: 0b10 })
}

fn modern(config: EncoderConfig, reach: usize) -> EncoderConfig {
    EncoderConfig { design: Design { pre_norm: true, gated: true, rotary: rotary(reach) }, ..config }
}

#[test]
fn all_options_together_match_the_reference_at_awkward_sizes() {
    assert_generated_model_matches(modern(sized(10, 5, 1), 0), 8, wide);
    assert_generated_model_matches(modern(sized(78, 3, 65), 16), 8, wide);
    assert_generated_model_matches(modern(sized(36, 3, 49), 3), 8, narrow);
}

#[test]
fn each_option_works_without_the_others() {
    let alone = [
        Design { pre_norm: true, ..Design::BERT },
        Design { gated: true, ..Design::BERT },
        Design { rotary: rotary(63), ..Design::BERT },
    ];
    for design in alone {
        assert_generated_model_matches(EncoderConfig { design, ..sized(36, 3, 49) }, 8, wide);
    }
}

#[test]
fn a_lone_pre_norm_layer_is_probed_through_the_final_norm() {
    let design = Design { pre_norm: true, ..Design::BERT };
    let config = EncoderConfig { design, layers: 1, pooling: Pooling::First, ..sized(36, 3, 49) };
    assert_generated_model_matches(config, 8, wide);
}

#[test]
fn local_attention_does_not_depend_on_batch_neighbours() {
    assert_neighbours_do_not_matter(modern(sized(36, 3, 49), 3));
}

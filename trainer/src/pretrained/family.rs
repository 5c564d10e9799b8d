//! What each family of encoders calls its settings and tensors in Python's transformers.
//!
//! Each table pairs our name with theirs, so it serves for reading a checkpoint and for writing one.

use anyhow::{Context, Result};
use claimsift_core::model::Design;

use HeadPart::{Hidden, HiddenWithSetting, Norm, Output};

pub struct Family {
    pub name: &'static str,
    /// As in `config.json`.
    pub model_type: &'static str,
    /// Its sequence classifier's class, and that one's head.
    pub classifier: &'static str,
    pub(super) head: &'static [HeadPart],
    /// What stands before the encoder's tensor names in a checkpoint that has a head.
    pub prefix: &'static str,
    /// Fields of [`EncoderConfig`](claimsift_core::model::EncoderConfig), with their keys in `config.json`.
    pub keys: &'static [(&'static str, &'static str)],
    /// Keys of `config.json` that may have only one value, with that value in JSON.
    pub fixed: &'static [(&'static str, &'static str)],
    /// Where `config.json` gives none.
    pub norm_epsilon: f32,
    /// Without its rotary positions, which `config.json` describes.
    pub design: Design,
    /// Whether the rows of the position table up to `pad_token_id` are never used.
    pub positions_follow_padding: bool,
    pub(super) has_biases: bool,
    /// Our tables and parts outside the layers, each with its published module.
    modules: &'static [(&'static str, &'static str)],
    /// What stands before a layer's number.
    layers: &'static str,
    /// Our parts of a layer. Several modules for one part are stacked by their outputs, in this order.
    layer_modules: &'static [(&'static str, &'static str)],
}

/// A module of a published head, by its name.
pub(super) enum HeadPart {
    /// With the name of its activation.
    Hidden(&'static str, &'static str),
    /// With the key of `config.json` that names its activation.
    HiddenWithSetting(&'static str, &'static str),
    Norm(&'static str),
    Output(&'static str),
}

const BERT: Family = Family {
    name: "BERT",
    model_type: "bert",
    classifier: "BertForSequenceClassification",
    head: &[Hidden("pooler.dense", "tanh"), Output("classifier")],
    prefix: "bert.",
    keys: &[
        ("vocabulary", "vocab_size"),
        ("positions", "max_position_embeddings"),
        ("segments", "type_vocab_size"),
        ("embedding_width", "embedding_size"),
        ("width", "hidden_size"),
        ("inner_width", "intermediate_size"),
        ("layers", "num_hidden_layers"),
        ("heads", "num_attention_heads"),
        ("norm_epsilon", "layer_norm_eps"),
    ],
    fixed: &[
        ("hidden_act", r#""gelu""#),
        ("position_embedding_type", r#""absolute""#),
        ("is_decoder", "false"),
    ],
    norm_epsilon: 1e-12,
    design: Design::BERT,
    positions_follow_padding: false,
    has_biases: true,
    modules: &[
        ("words", "embeddings.word_embeddings"),
        ("positions", "embeddings.position_embeddings"),
        ("segments", "embeddings.token_type_embeddings"),
        ("embedding_norm", "embeddings.LayerNorm"),
        ("projection", "embeddings_project"),
    ],
    layers: "encoder.layer",
    layer_modules: &[
        ("qkv", "attention.self.query"),
        ("qkv", "attention.self.key"),
        ("qkv", "attention.self.value"),
        ("attention_out", "attention.output.dense"),
        ("attention_norm", "attention.output.LayerNorm"),
        ("expand", "intermediate.dense"),
        ("contract", "output.dense"),
        ("output_norm", "output.LayerNorm"),
    ],
};

const ROBERTA: Family = Family {
    name: "RoBERTa",
    model_type: "roberta",
    classifier: "RobertaForSequenceClassification",
    head: &[Hidden("classifier.dense", "tanh"), Output("classifier.out_proj")],
    prefix: "roberta.",
    positions_follow_padding: true,
    ..BERT
};

const DISTILBERT: Family = Family {
    name: "DistilBERT",
    model_type: "distilbert",
    classifier: "DistilBertForSequenceClassification",
    head: &[Hidden("pre_classifier", "relu"), Output("classifier")],
    prefix: "distilbert.",
    keys: &[
        ("vocabulary", "vocab_size"),
        ("positions", "max_position_embeddings"),
        ("width", "dim"),
        ("inner_width", "hidden_dim"),
        ("layers", "n_layers"),
        ("heads", "n_heads"),
    ],
    fixed: &[("activation", r#""gelu""#)],
    modules: &[
        ("words", "embeddings.word_embeddings"),
        ("positions", "embeddings.position_embeddings"),
        ("embedding_norm", "embeddings.LayerNorm"),
    ],
    layers: "transformer.layer",
    layer_modules: &[
        ("qkv", "attention.q_lin"),
        ("qkv", "attention.k_lin"),
        ("qkv", "attention.v_lin"),
        ("attention_out", "attention.out_lin"),
        ("attention_norm", "sa_layer_norm"),
        ("expand", "ffn.lin1"),
        ("contract", "ffn.lin2"),
        ("output_norm", "output_layer_norm"),
    ],
    ..BERT
};

const MODERNBERT: Family = Family {
    name: "ModernBERT",
    model_type: "modernbert",
    classifier: "ModernBertForSequenceClassification",
    head: &[
        HiddenWithSetting("head.dense", "classifier_activation"),
        Norm("head.norm"),
        Output("classifier"),
    ],
    prefix: "model.",
    keys: &[
        ("vocabulary", "vocab_size"),
        ("positions", "max_position_embeddings"),
        ("width", "hidden_size"),
        ("inner_width", "intermediate_size"),
        ("layers", "num_hidden_layers"),
        ("heads", "num_attention_heads"),
        ("norm_epsilon", "norm_eps"),
    ],
    fixed: &[
        ("hidden_activation", r#""gelu""#),
        ("attention_bias", "false"),
        ("mlp_bias", "false"),
        ("norm_bias", "false"),
        ("rope_scaling", "null"),
    ],
    norm_epsilon: 1e-5,
    design: Design { pre_norm: true, gated: true, rotary: None },
    positions_follow_padding: false,
    has_biases: false,
    modules: &[
        ("words", "embeddings.tok_embeddings"),
        ("embedding_norm", "embeddings.norm"),
        ("final_norm", "final_norm"),
    ],
    layers: "layers",
    layer_modules: &[
        ("qkv", "attn.Wqkv"),
        ("attention_out", "attn.Wo"),
        ("attention_norm", "attn_norm"),
        ("expand", "mlp.Wi"),
        ("contract", "mlp.Wo"),
        ("output_norm", "mlp_norm"),
    ],
};

static FAMILIES: [Family; 7] = [
    BERT,
    DISTILBERT,
    ROBERTA,
    Family {
        name: "XLM-R",
        model_type: "xlm-roberta",
        classifier: "XLMRobertaForSequenceClassification",
        ..ROBERTA
    },
    Family {
        name: "CamemBERT",
        model_type: "camembert",
        classifier: "CamembertForSequenceClassification",
        ..ROBERTA
    },
    Family {
        name: "ELECTRA",
        model_type: "electra",
        classifier: "ElectraForSequenceClassification",
        head: &[Hidden("classifier.dense", "gelu"), Output("classifier.out_proj")],
        prefix: "electra.",
        ..BERT
    },
    MODERNBERT,
];

impl Family {
    pub fn all() -> &'static [Self] {
        &FAMILIES
    }

    pub fn of(model_type: &str) -> Result<&'static Self> {
        FAMILIES.iter().find(|family| family.model_type == model_type).with_context(|| {
            let known = FAMILIES.each_ref().map(|family| family.name).join(", ");
            format!("it is a {model_type:?} model; claimsift knows these encoders: {known}")
        })
    }

    /// The key in `config.json` of one of our fields.
    pub fn key(&self, field: &str) -> Option<&'static str> {
        theirs(self.keys, field).next()
    }

    /// The published tensors, without the prefix, that one of ours is stacked from. If the family has none, ours is
    /// all zeros and never trained.
    pub fn tensor_names(&self, ours: &str) -> Vec<String> {
        let (part, kind) = ours.rsplit_once('.').unwrap_or((ours, "weight"));
        if kind == "bias" && !self.has_biases {
            return Vec::new();
        }
        match part.strip_prefix("layers.").and_then(|rest| rest.split_once('.')) {
            Some((layer, part)) => theirs(self.layer_modules, part)
                .map(|module| format!("{}.{layer}.{module}.{kind}", self.layers))
                .collect(),
            None => theirs(self.modules, part).map(|module| format!("{module}.{kind}")).collect(),
        }
    }

    pub fn has_tensor(&self, ours: &str) -> bool {
        !self.tensor_names(ours).is_empty()
    }
}

fn theirs(table: &'static [(&str, &str)], ours: &str) -> impl Iterator<Item = &'static str> {
    table.iter().filter(move |pair| pair.0 == ours).map(|pair| pair.1)
}

//! The families that claimsift knows.

use claimsift_core::model::Design;

use super::Family;
use super::HeadPart::{Hidden, HiddenWithSetting, Norm, Output};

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

pub static FAMILIES: [Family; 7] = [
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

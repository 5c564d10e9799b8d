use anyhow::{Context, Result};
use claimsift_core::bundle::{Bundle, Manifest, Weights};

use crate::terminal::{one_line, safe_json};

/// Show what a model holds
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  claimsift inspect climate\n  claimsift inspect runs/mine/model.claimsift --json"
)]
pub struct Args {
    /// tweets, climate, or the path of a .claimsift file
    #[arg(default_value = "tweets", conflicts_with = "named")]
    model: String,
    /// The same, as other commands take it
    #[arg(long = "model", short = 'm', value_name = "MODEL")]
    named: Option<String>,
    /// Print all of its settings as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let model = args.named.unwrap_or(args.model);
    let bytes = crate::models::bytes(&model)?;
    let bundle = Bundle::parse(&bytes).context(model)?;
    if args.json {
        println!("{}", safe_json(&serde_json::to_string_pretty(&bundle.manifest)?));
        return Ok(());
    }
    let Manifest {
        about, labels, benign, encoder, template, thresholds, calibration, tested_languages, ..
    } = &bundle.manifest;
    let wide = bundle.encoder.linears().filter(|layer| matches!(layer.weights, Weights::Wide(_))).count();
    let mut lines = vec![
        ("name", about.name.clone()),
        ("description", about.description.clone()),
        ("terms", about.terms.clone()),
        (
            "file",
            format!(
                "{:.1} MiB, format version {}, checksum verified",
                bytes.len() as f64 / f64::from(1 << 20),
                bundle.format_version()
            ),
        ),
        ("base model", about.base_model.clone()),
        (
            "encoder",
            format!(
                "{} layers × {}, a window of {} tokens",
                encoder.layers, encoder.width, template.max_tokens
            ),
        ),
        (
            "vocabulary",
            format!("{} pieces in {} bits", encoder.vocabulary, bundle.encoder.embeddings.words.bits),
        ),
        ("linear layers", format!("{}, of which {wide} are kept wide", bundle.encoder.linears().count())),
        ("n-gram term", if bundle.ngrams.has_weights() { "yes" } else { "no" }.into()),
        ("subject test", if bundle.subject.is_some() { "yes" } else { "no" }.into()),
        ("trained on", format!("{} distinct texts", bundle.seen.count())),
        ("tested in", tested_languages.join(", ")),
        ("prevalence", format!("{:.3}", calibration.prevalence)),
        ("scores", format!("review from {:.3}, flag from {:.3}", thresholds.review, thresholds.flag)),
    ];
    for (id, label) in labels.iter().enumerate() {
        let role = if id == *benign { "benign label" } else { "label" };
        lines.push((
            role,
            if label.display == label.name {
                label.name.clone()
            } else {
                format!("{} ({})", label.name, label.display)
            },
        ));
    }
    for (name, value) in lines.iter().filter(|(_, value)| !value.is_empty()) {
        println!("{name:<15}{}", one_line(value));
    }
    Ok(())
}

//! `claimsift inspect`: what a model or an index of claims holds.

use anyhow::{Context, Result};
use claimsift_core::bundle::{Bundle, Manifest, Weights};
use claimsift_core::matching::{ClaimIndex, INDEX_FORMAT_VERSION};
use claimsift_core::model::Design;

use crate::claim_lists;
use crate::files::has_index_extension;
use crate::models;
use crate::terminal::{one_line, safe_json};

const EXAMPLES: &str = "\
Examples:
  claimsift inspect climate
  claimsift inspect runs/mine/model.claimsift --json
  claimsift inspect ours.claims";

/// Show what a model or an index of claims holds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// tweets, climate, builtin for the built-in claims, or the path of a .claimsift or .claims file
    #[arg(default_value = models::TWEETS, conflicts_with = "named")]
    model: String,
    /// The same, as other commands take it
    #[arg(long = "model", short = 'm', value_name = "MODEL")]
    named: Option<String>,
    /// Print all of a model's settings, or all of an index's claims, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> Result<()> {
    let name = args.named.unwrap_or(args.model);
    let bytes = if name == "builtin" { claim_lists::built_in().into() } else { models::bytes(&name)? };
    let index = ClaimIndex::parse(&bytes);
    if index.is_ok() || has_index_extension(name.as_ref()) {
        return show_index(&index.context(name)?, bytes.len(), args.json);
    }
    show_bundle(&Bundle::parse(&bytes).context(name)?, bytes.len(), args.json)
}

fn show_index(index: &ClaimIndex, size: usize, as_json: bool) -> Result<()> {
    if as_json {
        println!("{}", safe_json(&serde_json::to_string_pretty(index.claims())?));
        return Ok(());
    }
    let is_of_tweets = models::load(models::TWEETS)?.matcher().is_some_and(|matcher| index.fits(matcher));
    let linked = index.claims().iter().filter(|claim| claim.link.is_some()).count();
    print(&[
        ("index of", claim_lists::describe(index.claims())),
        ("with a link", linked.to_string()),
        ("file", describe_file(size, INDEX_FORMAT_VERSION)),
        ("matcher", if is_of_tweets { "that of tweets" } else { "not that of tweets" }.into()),
    ]);
    Ok(())
}

fn describe_file(size: usize, version: u32) -> String {
    format!("{:.1} MiB, format version {version}, checksum verified", size as f64 / f64::from(1 << 20))
}

/// What departs from BERT.
fn describe_design(Design { pre_norm, gated, rotary }: Design) -> String {
    let local = rotary.filter(|rotary| rotary.local_layers != 0).map(|rotary| {
        let layers = rotary.local_layers.count_ones();
        format!("local attention (±{} tokens) in {layers} of the layers", rotary.local_reach)
    });
    let parts = [
        pre_norm.then_some("pre-norm"),
        gated.then_some("gated feed-forward"),
        rotary.map(|_| "rotary positions"),
        local.as_deref(),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn print(lines: &[(&str, String)]) {
    for (name, value) in lines.iter().filter(|(_, value)| !value.is_empty()) {
        println!("{name:<15}{}", one_line(value));
    }
}

fn show_bundle(bundle: &Bundle, size: usize, as_json: bool) -> Result<()> {
    if as_json {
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
        ("file", describe_file(size, bundle.format_version())),
        ("base model", about.base_model.clone()),
        (
            "encoder",
            format!(
                "{} layers × {}, a window of {} tokens",
                encoder.layers, encoder.width, template.max_tokens
            ),
        ),
        ("design", describe_design(encoder.design)),
        (
            "vocabulary",
            format!("{} pieces in {} bits", encoder.vocabulary, bundle.encoder.embeddings.words.bits),
        ),
        ("linear layers", format!("{}, of which {wide} are kept wide", bundle.encoder.linears().count())),
        ("n-gram term", if bundle.ngrams.has_weights() { "yes" } else { "no" }.into()),
        ("shortcut", if bundle.shortcut.is_some() { "yes" } else { "no" }.into()),
        ("subject test", if bundle.subject.is_some() { "yes" } else { "no" }.into()),
        ("matcher", if bundle.matcher.is_some() { "yes" } else { "no" }.into()),
        (
            "trained on",
            match bundle.manifest.is_imported() {
                true => "unknown texts: it was imported, and reads a text as it is written".into(),
                false => format!("{} distinct texts", bundle.seen.count()),
            },
        ),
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
    print(&lines);
    Ok(())
}

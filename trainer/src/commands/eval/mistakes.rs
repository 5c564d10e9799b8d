//! Every text that got a wrong label, as a table that `eval` and `train` can read again.

use anyhow::Result;
use claimsift_core::table::{CsvWriter, variant_name};

use super::Args;
use super::examples::Examples;
use super::results::Results;
use crate::files::Input;

/// Each model's in turn, the most confident first.
pub fn csv(args: &Args, examples: &Examples, models: &[Results]) -> Result<Vec<u8>> {
    let has_contexts = examples.all.iter().any(|example| example.row.context.is_some());
    let optional = [("context", has_contexts), ("group", examples.group_column.is_some())];
    let always =
        ["id", "text", "label", "predicted", "confidence", "decision", "reasons", "model", "file", "line"];
    let mut out = CsvWriter::new(Vec::new());
    out.write_row(
        always.into_iter().chain(optional.iter().filter_map(|&(name, is_used)| is_used.then_some(name))),
    )?;
    for model in models {
        let labels = &model.classifier.manifest().labels;
        let mut wrong = Vec::from_iter(examples.all.iter().zip(&model.judged));
        wrong.retain(|(_, text)| text.verdict.label != labels[text.truth].name);
        wrong.sort_by(|(_, a), (_, b)| b.confidence().total_cmp(&a.confidence()));
        for (example, text) in wrong {
            let cells = [
                example.row.id.clone(),
                text.text.clone(),
                labels[text.truth].name.clone(),
                text.verdict.label.clone(),
                format!("{:.4}", text.confidence()),
                variant_name(&text.verdict.decision),
                Vec::from_iter(text.verdict.reasons.iter().map(variant_name)).join(" "),
                model.args.model.clone(),
                Input::name(&args.input[example.file].path),
                example.row.line.to_string(),
            ];
            let more = [example.row.context.clone(), example.group.clone().map(String::from)]
                .into_iter()
                .zip(optional);
            let more = more.filter_map(|(cell, (_, is_used))| is_used.then(|| cell.unwrap_or_default()));
            out.write_row(cells.into_iter().chain(more))?;
        }
    }
    Ok(out.finish()?)
}

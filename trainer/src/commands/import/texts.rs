//! The rows of `--texts`, whose labels count only if all are the model's.

use anyhow::{Result, ensure};
use claimsift_core::bundle::{Label, LabelId, find_label};

use crate::data::Example;
use crate::export::OwnTexts;
use crate::files::Row;
use crate::terminal;

pub fn own_texts(rows: &[Row], labels: &[String], benign: LabelId) -> Result<OwnTexts> {
    let rows = Vec::from_iter(rows.iter().filter(|row| !row.text.trim().is_empty()));
    ensure!(!rows.is_empty(), "the file of --texts has no texts");
    let plain =
        |name: &String| Label { name: name.clone(), display: String::new(), description: String::new() };
    let labels = Vec::from_iter(labels.iter().map(plain));
    let label_of = |row: &Row| find_label(&labels, row.label.as_deref()?).ok();
    let odd = rows.iter().find(|row| label_of(row).is_none());
    match odd.map(|row| (row.line, &row.label)) {
        Some((line, Some(label))) => terminal::warn(format!(
            "the labels of --texts are not used, since the model has no label {label:?} (line {line}); \
             --label-map renames them"
        )),
        Some((line, None)) if rows.iter().any(|row| row.label.is_some()) => {
            terminal::warn(format!("the labels of --texts are not used, since line {line} has none"));
        }
        _ => {}
    }
    let example = |row: &&Row| Example {
        text: row.text.clone(),
        context: row.context.clone(),
        label: label_of(row).filter(|_| odd.is_none()).unwrap_or(benign),
        ..Example::default()
    };
    Ok(OwnTexts { examples: rows.iter().map(example).collect(), are_labelled: odd.is_none() })
}

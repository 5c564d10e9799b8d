//! What a published checkpoint predicts, and whether a bundle can say the same.

use anyhow::{Context, Result, bail, ensure};
use claimsift_core::bundle::{MAX_LABELS, label_key};
use serde_json::Value;

use super::Family;
use super::config::optional;

/// The ends of transformers' class names, with what such a model is.
const OTHER_TASKS: [(&str, &str); 6] = [
    ("ForTokenClassification", "does token classification: it labels each word, and not the text"),
    ("ForQuestionAnswering", "answers questions"),
    ("ForMultipleChoice", "chooses among several texts"),
    ("ForMaskedLM", UNTRAINED),
    ("ForPreTraining", UNTRAINED),
    ("Model", UNTRAINED),
];
pub const UNTRAINED: &str = "has no trained classification head; `claimsift train --encoder` can give it one";

pub struct Labels {
    pub names: Vec<String>,
    /// Whether the head has one output, the log-odds of the second name.
    pub is_sigmoid: bool,
}

impl Labels {
    /// From `config.json`.
    pub fn parse(config: &Value) -> Result<Self> {
        optional::<Vec<String>>(config, "architectures")?
            .iter()
            .flatten()
            .try_for_each(|c| check_class(c))?;
        let names = names(config)?;
        match (optional::<String>(config, "problem_type")?.as_deref(), &names[..]) {
            (Some("regression"), _) => bail!("it is a regression model, which gives numbers and not labels"),
            (Some("multi_label_classification"), [only]) => {
                return Ok(Self { names: vec![format!("not {only}"), only.clone()], is_sigmoid: true });
            }
            (Some("multi_label_classification"), _) => {
                bail!("it is a multi-label model, which can give a text several labels; a bundle gives one")
            }
            (_, [_]) => bail!(
                "it has a single output, which may be a regression or a ranking score; if that is a sigmoid's \
                 logit, set problem_type to \"multi_label_classification\" in its config.json"
            ),
            _ => {}
        }
        for (at, name) in names.iter().enumerate() {
            ensure!(!name.trim().is_empty(), "its label {at} has no name in config.json");
            let is_repeated = names[..at].iter().any(|other| label_key(other) == label_key(name));
            ensure!(!is_repeated, "its config.json has the label {name:?} twice");
        }
        Ok(Self { names, is_sigmoid: false })
    }
}

fn check_class(class: &str) -> Result<()> {
    if Family::all().iter().any(|family| family.classifier == class) {
        return Ok(());
    }
    let task = OTHER_TASKS.iter().find(|(end, _)| class.ends_with(end)).map(|(_, task)| *task);
    bail!("it is a {class}, which {}", task.unwrap_or("is not one of transformers' own sequence classifiers"))
}

/// transformers leaves out the names that are its defaults.
fn names(config: &Value) -> Result<Vec<String>> {
    let named = config["id2label"].as_object();
    let count = named.map(|names| names.len()).or(optional(config, "num_labels")?).unwrap_or(2);
    ensure!((1..=MAX_LABELS).contains(&count), "it has {count} labels, and a bundle holds 2 to {MAX_LABELS}");
    let name = |id: usize| match named.map(|names| names.get(&id.to_string())) {
        None => Ok(format!("LABEL_{id}")),
        Some(Some(Value::String(name))) => Ok(name.clone()),
        Some(other) => other.map(Value::to_string).with_context(|| format!("its id2label lacks {id}")),
    };
    (0..count).map(name).collect()
}

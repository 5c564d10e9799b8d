//! What was run, on what.

use serde::Serialize;
use serde_json::{Value, json};

/// The JSON has its exact value. The page, which people pass on, has it rounded and without folders.
pub struct Fact {
    pub(super) name: String,
    value: Value,
    pub(super) shown: String,
}

impl Fact {
    pub fn new(name: &str, value: impl Serialize + ToString) -> Self {
        Self::shown_as(name, &value, value.to_string())
    }

    pub fn shown_as(name: &str, value: impl Serialize, shown: String) -> Self {
        Self { name: name.to_owned(), value: json!(value), shown }
    }

    /// `items` are each a value, and how to show it.
    pub fn list(name: &str, items: impl Iterator<Item = (String, String)>) -> Self {
        let (values, shown): (Vec<_>, Vec<_>) = items.unzip();
        Self::shown_as(name, values, shown.join(", "))
    }
}

pub(super) fn as_map<S: serde::Serializer>(facts: &[Fact], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|Fact { name, value, .. }| (name, value)))
}

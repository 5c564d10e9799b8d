use std::collections::BTreeSet;

use serde::Serialize;

use crate::files::Group;

/// Intervals from fewer groups than this hold the truth well under 95% of the time.
const FEW_GROUPS: usize = 10;

/// Says that intervals come from redrawing whole groups, and not texts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Grouping {
    pub column: String,
    /// A text without a group counts as one.
    pub groups: usize,
}

impl Grouping {
    /// `groups` has an item for each text. None where the texts are all in one group, or none is in any.
    pub fn new<'a>(column: &str, groups: impl Iterator<Item = Option<&'a Group>>) -> Option<Self> {
        let (named, alone): (Vec<_>, Vec<_>) = groups.partition(Option::is_some);
        let named = BTreeSet::from_iter(named).len();
        let groups = named + alone.len();
        (named > 0 && groups > 1).then(|| Self { column: column.to_owned(), groups })
    }

    /// What was resampled, for a sentence.
    pub fn describe(grouping: Option<&Self>) -> String {
        grouping.map_or("the texts".into(), |Self { column, groups }| {
            format!("the {groups} groups of {column:?}")
        })
    }

    pub fn warning(&self) -> Option<String> {
        (self.groups < FEW_GROUPS).then(|| {
            format!(
                "with only {} groups, the scores depend on which they are, and by more than the intervals show",
                self.groups
            )
        })
    }
}

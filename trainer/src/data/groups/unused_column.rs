//! Notices a column that a split should have gone by.

use std::collections::BTreeMap;

use crate::files::{Group, Table};

const USUAL_NAMES: [&str; 16] = [
    "event",
    "event_id",
    "story",
    "story_id",
    "rumour_id",
    "claim_id",
    "thread",
    "thread_id",
    "conversation_id",
    "author",
    "author_id",
    "user",
    "user_id",
    "username",
    "screen_name",
    "group",
];
/// A column matters once this share of the texts to validate on has its group in training too.
const SHARED: f64 = 0.25;

/// The first column with a usual name whose groups would lie on both sides. `validation` may be empty.
pub fn unused_column(training: &[Table], validation: &[Table]) -> Option<String> {
    let groups = |tables: &[Table], name: &str| {
        let with_column = tables.iter().filter_map(|table| Some((table, table.column(name)?)));
        Vec::from_iter(
            with_column.flat_map(|(table, at)| table.rows.iter().map(move |row| Group::of(row, Some(at)))),
        )
    };
    // A text that is drawn from the training files has its own row there.
    let (scored, own_rows) = if validation.is_empty() { (training, 1) } else { (validation, 0) };
    let name = USUAL_NAMES.into_iter().find(|name| {
        let mut sizes = BTreeMap::<_, usize>::new();
        groups(training, name).into_iter().flatten().for_each(|group| *sizes.entry(group).or_default() += 1);
        let scored = groups(scored, name);
        let shared =
            scored.iter().flatten().filter(|group| sizes.get(group).is_some_and(|&size| size > own_rows));
        sizes.len() > 1 && shared.count() as f64 > SHARED * scored.len() as f64
    })?;
    training.iter().find_map(|table| Some(table.header[table.column(name)?].clone()))
}

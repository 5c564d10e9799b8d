//! Keeps each event, thread or author on one side of a split.
//!
//! Groups are never merged, since a few viral texts would chain them all into one. Where a text has copies on both
//! sides, those on the side that is learned from are left out.

mod balance;
mod folds;
mod unused_column;

use std::collections::BTreeSet;

use super::corpus::CorpusRow;
use super::example::Example;
use super::split::families;
use crate::files::Group;
pub(super) use balance::held_out_groups;
pub(super) use unused_column::unused_column;

pub type Groups = BTreeSet<Group>;

/// More groups than this are counted, and not named.
const GROUPS_NAMED: usize = 8;

/// None if they are too many for a sentence.
pub fn name_groups(groups: &Groups) -> Option<String> {
    (groups.len() <= GROUPS_NAMED).then(|| Vec::from_iter(groups.iter().map(ToString::to_string)).join(", "))
}

pub(super) fn groups_of<'a>(examples: impl IntoIterator<Item = &'a Example>) -> Groups {
    examples.into_iter().filter_map(|example| example.group.clone()).collect()
}

/// Gives a row without a group that of its copy, retweet or translation.
pub(super) fn inherit_groups(mut rows: Vec<&mut CorpusRow>) {
    for family in families(&Vec::from_iter(rows.iter().map(|row| &**row))) {
        let group = family.iter().find_map(|&row| rows[row].example.group.clone());
        for row in family {
            let own = &mut rows[row].example.group;
            *own = own.take().or_else(|| group.clone());
        }
    }
}

/// Says of each row whether it is held out, or is a copy, retweet or translation of one that is.
pub(super) fn related_to_held(rows: &[&CorpusRow], is_held: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut related = vec![false; rows.len()];
    let held_families = families(rows).filter(|family| family.iter().any(|&row| is_held(row)));
    held_families.flatten().for_each(|row| related[row] = true);
    related
}

#[cfg(test)]
mod tests;

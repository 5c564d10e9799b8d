//! Tells a cell that lists several labels from one label that has punctuation in its name.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, bail};
use claimsift_core::bundle::label_key;

use super::table::Table;

/// The parts of a cell, each as its [`label_key`].
type Parts = BTreeSet<String>;

/// Refuses the first row whose label is a list. Each table comes with its name for messages.
/// `known` are labels beyond doubt, such as a model's or those that the user typed.
pub fn refuse_several_labels<'a>(
    tables: &[(String, &Table)],
    known: impl IntoIterator<Item = &'a str>,
) -> Result<()> {
    let cells = || {
        let rows = tables.iter().flat_map(|(name, table)| table.rows.iter().map(move |row| (name, row)));
        rows.filter_map(|(name, row)| Some((name, row.line, row.label.as_deref()?)))
    };
    let lists = lists_among(cells().map(|(.., cell)| cell), known);
    if let Some((name, line, cell)) = cells().find(|(.., cell)| lists.contains(&label_key(cell))) {
        bail!(
            "{name}, line {line}: {cell:?} holds several labels, and a text can have only one; keep one in each \
             row, or say which label such a cell stands for with --label-map 'CELL=LABEL'"
        );
    }
    Ok(())
}

/// The keys of the cells that are lists.
fn lists_among<'a, 'b>(
    cells: impl IntoIterator<Item = &'a str>,
    known: impl IntoIterator<Item = &'b str>,
) -> BTreeSet<String> {
    let known: BTreeSet<_> = known.into_iter().map(label_key).collect();
    let column = Column::of(cells.into_iter().map(label_key).chain(known.clone()).collect());
    column.labels.difference(&known).filter(|cell| column.is_list(cell)).cloned().collect()
}

/// What the other cells say about a cell.
struct Column {
    labels: BTreeSet<String>,
    /// How many labels have each part, or consist of it.
    uses: HashMap<String, usize>,
    /// The orders in which each set of words is written.
    orders: HashMap<BTreeSet<String>, BTreeSet<Vec<String>>>,
}

impl Column {
    fn of(labels: BTreeSet<String>) -> Self {
        let (mut uses, mut orders) = (HashMap::new(), HashMap::<_, BTreeSet<_>>::new());
        for label in &labels {
            parts(label, &[';', '|', ',']).into_iter().for_each(|part| *uses.entry(part).or_default() += 1);
            orders.entry(BTreeSet::from_iter(words(label))).or_default().insert(words(label));
        }
        Self { labels, uses, orders }
    }

    fn is_list(&self, cell: &str) -> bool {
        let all_stand_alone = |parts: Parts| parts.len() > 1 && parts.is_subset(&self.labels);
        if is_bracketed_list(cell) || all_stand_alone(parts(cell, &[';', '|', ',', '/', '+', '&'])) {
            return true;
        }
        // These are weaker signs, which "0,5" and "2.1" would show too.
        if cell.split_once([',', '.']).is_some_and(|(whole, rest)| is_digits(whole) && is_digits(rest)) {
            return false;
        }
        let is_reordered = self.orders[&BTreeSet::from_iter(words(cell))].len() > 1;
        let parts = parts(cell, &[';', '|', ',']);
        let one_recurs = parts.iter().any(|part| self.uses[part] > 1);
        // A phrase may have a comma, and rarely a semicolon, but it has a space after either.
        let is_joined = cell.split([';', '|', ',']).skip(1).any(|rest| rest.starts_with(|c| c != ' '));
        let are_tags = cell.contains([';', '|']) || parts.iter().all(|part| !part.contains(' '));
        is_reordered || (parts.len() > 1 && (is_joined || (are_tags && one_recurs)))
    }
}

/// `["a", "b"]` as JSON and Python write it, a tuple or a set, or `['a' 'b']` as NumPy writes it.
fn is_bracketed_list(cell: &str) -> bool {
    let inside = |(open, close)| cell.strip_prefix::<char>(open)?.strip_suffix::<char>(close);
    let items = [('[', ']'), ('(', ')'), ('{', '}')].into_iter().find_map(inside);
    items.is_some_and(|items| parts(&items.replace("' '", ","), &[',']).len() > 1)
}

fn parts(cell: &str, separators: &[char]) -> Parts {
    cell.split(separators).map(label_key).filter(|part| !part.is_empty()).collect()
}

/// Dashes and underscores join the words of one name, as in `half-true`.
fn words(cell: &str) -> Vec<String> {
    let words = cell.split([';', '|', ',', '/', '+', '&', ' ']);
    words.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

fn is_digits(text: &str) -> bool {
    text.trim_start_matches('-').chars().all(|c| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use rand::seq::{IndexedRandom, SliceRandom};
    use rand::{Rng, SeedableRng};

    use super::*;

    fn lists(cells: &[&str]) -> Vec<String> {
        Vec::from_iter(lists_among(cells.iter().copied(), []))
    }

    #[test]
    fn a_list_that_a_program_wrote_needs_no_other_evidence() {
        for cell in [
            "misinfo;political",
            "misinfo|political",
            "misinfo,political",
            "false claim;war crime",
            r#"["misinfo", "political"]"#,
            "['misinfo', 'political']",
            "['misinfo' 'political']",
            "('misinfo', 'political')",
            "{misinfo, political}",
            "[3, 7]",
            "1;2",
            "1,2,5",
        ] {
            assert_eq!(lists(&["benign", cell]), [cell]);
        }
    }

    #[test]
    fn other_lists_are_told_by_the_rest_of_the_column() {
        for column in [
            &["misinfo; political", "misinfo"][..],
            &["false claim | war crime", "war crime"],
            &["misinfo, political", "misinfo"],
            &["false claim, war crime", "false claim", "war crime"],
            &["misinfo/political", "political", "misinfo"],
            &["misinfo + political", "political", "misinfo"],
            &["3,7", "3", "7"],
            &["0,1", "0", "1"],
        ] {
            assert_eq!(lists(column), column[..1]);
        }
        for pair in [["misinfo political", "political misinfo"], ["false claim, war", "war, false claim"]] {
            assert_eq!(lists(&pair), pair);
        }
    }

    #[test]
    fn one_label_may_have_punctuation() {
        for column in [
            &["Pants on Fire", "half-true", "mostly true", "true", "false", "n/a", "Q&A"][..],
            &["mostly false, needs context", "mostly false", "true, needs context", "true"],
            &["1,0", "0,0", "1", "0"],
            &["0,5", "1,0", "0", "1.2", "2.1", "-0,5"],
            &["0,1", "1,0"],
            &["satire/parody", "satire", "real"],
            &["False; the photo is old", "True"],
            &["Washington, DC", "elsewhere"],
            &["['misinfo']", "['benign']", "[]", "(none)", "false (edited)"],
            &["misinfo;", "benign;", ";", ""],
        ] {
            assert_eq!(lists(column), [""; 0], "{column:?}");
        }
    }

    #[test]
    fn a_known_label_is_no_list_and_is_evidence_for_others() {
        let found = lists_among(["a;b", "Fake / Satire"], ["A;B", "fake", "satire"]);
        assert_eq!(Vec::from_iter(found), ["fake / satire"]);
    }

    #[test]
    fn in_a_column_of_tags_exactly_the_cells_with_several_are_found() {
        let mut tags = ["misinfo", "political", "health scare", "half-true", "7", "yanlış bilgi"];
        for seed in 0..200 {
            let random = &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed);
            let separator = *[";", "; ", "|", " | ", ",", ", ", "/", " & "].choose(random).unwrap();
            let several = (0..random.random_range(0..5)).map(|_| {
                tags.shuffle(random);
                tags[..random.random_range(2..5)].join(separator)
            });
            let several: BTreeSet<String> = several.collect();
            assert_eq!(lists_among(several.iter().map(String::as_str).chain(tags), []), several);
        }
    }
}

//! Built-in harmless posts. A model that has seen only its user's subjects takes most other posts for suspect.

use std::collections::{HashMap, HashSet};

use claimsift_core::text::detect_language;
use rayon::prelude::*;

use super::example::{Dataset, Example, Ordinary};
use super::split::random_rank;
use crate::recipe::Recipe;

macro_rules! posts {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../../ordinary/", $file, ".txt"))),+) };
}

/// By language, a post on each line.
const POSTS: [(&str, &str); 10] = [
    ("tr", posts!("tr")),
    ("de", posts!("de")),
    ("fr", posts!("fr")),
    ("es", posts!("es")),
    ("pt", posts!("pt")),
    ("it", posts!("it")),
    ("ru", posts!("ru")),
    ("uk", posts!("uk")),
    ("ar", posts!("ar")),
    ("en", posts!("en-life", "en-news")),
];
/// A language's posts are used if it has this share of the labelled texts. English ones always are.
const LANGUAGE_SHARE: f64 = 0.05;
/// One post in this many is kept out of training, to measure the bundle on.
const HELD_OUT_EVERY: usize = 8;

/// Appends built-in posts to the training texts, as far as `data.background` leaves room beside the user's
/// own `background_rows`, and holds others out.
pub fn add_ordinary_posts(data: &mut Dataset, recipe: &Recipe, background_rows: usize, seed: u64) {
    let own: HashSet<_> = data.train.iter().chain(&data.validation).map(Example::key).collect();
    // With no context of their own, they would teach a model that a post without one is benign.
    let benign_rows = data.labelled().iter().filter(|example| example.label == data.benign);
    let mut contexts = benign_rows.map(|example| example.context.clone()).cycle();
    let (mut learned, mut held_out) = (Vec::new(), Vec::new());
    for posts in posts_for(data.labelled(), recipe) {
        let example = |text: &str| Example {
            text: text.to_owned(),
            context: None,
            label: data.benign,
            extra: None,
            target: None,
        };
        let mut examples: Vec<_> =
            posts.lines().map(example).filter(|new| !own.contains(&new.key())).collect();
        examples.sort_by_cached_key(|example| random_rank(example.key(), seed));
        for (index, example) in examples.into_iter().enumerate() {
            let side = if index % HELD_OUT_EVERY == 0 { &mut held_out } else { &mut learned };
            side.push(Example { context: contexts.next().flatten(), ..example });
        }
    }
    match (recipe.data.ordinary, recipe.data.background) {
        (false, _) => learned.clear(),
        (true, 0) => {}
        (true, most) => learned.truncate(most.saturating_sub(background_rows)),
    }
    data.ordinary = Some(Ordinary { learned: learned.len(), held_out });
    data.train.extend(learned);
}

/// The posts in the examples' languages, English last.
fn posts_for(examples: &[Example], recipe: &Recipe) -> Vec<&'static str> {
    let languages: Vec<_> = examples
        .par_iter()
        .map(|example| detect_language(&recipe.text.normalise(&example.text).prose))
        .collect();
    let mut counts = HashMap::<_, f64>::new();
    languages.into_iter().for_each(|language| *counts.entry(language).or_default() += 1.0);
    let is_common =
        |language| counts.get(language).is_some_and(|count| *count >= LANGUAGE_SHARE * examples.len() as f64);
    POSTS
        .into_iter()
        .filter(|(language, _)| *language == "en" || is_common(*language))
        .map(|(_, posts)| posts)
        .collect()
}

#[cfg(test)]
mod tests {
    use claimsift_core::text::TextKey;

    use super::*;

    fn dataset(text: &str, context: Option<&str>) -> Dataset {
        let example = |label| Example {
            text: text.into(),
            context: context.map(Into::into),
            label,
            extra: None,
            target: None,
        };
        Dataset {
            labels: vec!["fake".into(), "real".into()],
            benign: 1,
            extra_classes: 0,
            train: vec![example(0), example(1)],
            validation: Vec::new(),
            added: 0,
            ordinary: None,
        }
    }

    fn filled(mut data: Dataset, settings: &[&str], background_rows: usize) -> Dataset {
        let settings: Vec<_> = settings.iter().map(|&setting| setting.to_owned()).collect();
        add_ordinary_posts(&mut data, &Recipe::resolve("default", &settings).unwrap(), background_rows, 0);
        data
    }

    #[test]
    fn no_post_is_a_copy_of_another() {
        let mut keys = HashSet::new();
        let copies: Vec<_> = POSTS
            .iter()
            .flat_map(|(_, posts)| posts.lines())
            .filter(|post| !keys.insert(TextKey::of(post)))
            .collect();
        assert_eq!(copies, [""; 0]);
    }

    #[test]
    fn posts_fill_the_room_that_the_users_background_leaves() {
        let english = || dataset("The moon landing was staged in a studio", None);
        let added = |settings, rows| filled(english(), settings, rows).train.len() - 2;
        assert_eq!(added(&["data.background=300"], 0), 300);
        assert_eq!(added(&["data.background=300"], 280), 20);
        assert_eq!(added(&["data.ordinary=false"], 0), 0);
        let data = filled(english(), &[], 0);
        assert_eq!(data.labelled().len(), 2);
        assert!(data.train[2..].iter().all(|example| example.label == data.benign));
        assert!(data.held_out_ordinary().len() > 200);
        assert!(data.held_out_ordinary().iter().all(|example| !data.train.contains(example)));
    }

    #[test]
    fn posts_are_in_the_users_language_first_and_borrow_contexts() {
        let data = filled(
            dataset("Aşılar hakkında gerçeği bizden saklıyorlar", Some("a title")),
            &["data.background=100"],
            0,
        );
        assert!(data.train[2..].iter().all(|example| POSTS[0].1.contains(&example.text)));
        assert!(data.train.iter().all(|example| example.context.as_deref() == Some("a title")));
    }
}

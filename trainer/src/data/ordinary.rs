//! Built-in harmless posts. A model that has seen only its user's subjects takes most of them for suspect.

use std::collections::HashSet;

use claimsift_core::text::{Normaliser, detect_language};
use rayon::prelude::*;

use super::example::{Dataset, Example};

macro_rules! posts {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../../ordinary/", $file, ".txt"))),+) };
}

/// By language, a post on each line.
const POSTS: [(&str, &str); 10] = [
    ("en", posts!("en-life", "en-news", "en-topics", "en-us", "en-world")),
    ("tr", posts!("tr")),
    ("de", posts!("de")),
    ("fr", posts!("fr")),
    ("es", posts!("es")),
    ("pt", posts!("pt")),
    ("it", posts!("it")),
    ("ru", posts!("ru")),
    ("uk", posts!("uk")),
    ("ar", posts!("ar")),
];
/// A language's posts are used if it has this share of the labelled texts. English ones always are.
const LANGUAGE_SHARE: f64 = 0.05;
/// One post in this many is kept back, to measure the bundle on.
const HELD_OUT_EVERY: usize = 16;

pub(super) fn every_post<'a>() -> impl Iterator<Item = &'a str> {
    POSTS.into_iter().flat_map(|(_, posts)| posts.lines())
}

/// The built-in posts that suit a run, labelled benign.
pub struct OrdinaryPosts {
    /// To fit on: a list for each language, English first.
    pub languages: Vec<Vec<Example>>,
    pub held_out: Vec<Example>,
    /// Whether most of the run's texts are in those languages.
    pub cover_the_run: bool,
}

impl OrdinaryPosts {
    pub fn for_run(data: &Dataset) -> Self {
        let language =
            |example: &Example| detect_language(&Normaliser::default().normalise(&example.text).prose);
        let found: Vec<_> = data.labelled().par_iter().map(language).collect();
        let share =
            |code: &str| found.iter().filter(|&&found| found == code).count() as f64 / found.len() as f64;
        let used: Vec<_> =
            POSTS.into_iter().filter(|&(code, _)| code == "en" || share(code) >= LANGUAGE_SHARE).collect();
        let own: HashSet<_> = data.train.iter().chain(&data.validation).map(Example::key).collect();
        let example = |text: &str| Example {
            text: text.to_owned(),
            context: None,
            label: data.benign,
            extra: None,
            target: None,
            group: None,
        };

        let (mut languages, mut held_out) = (Vec::new(), Vec::new());
        for (_, posts) in &used {
            let mut fitted = Vec::new();
            for (index, example) in
                posts.lines().map(example).filter(|new| !own.contains(&new.key())).enumerate()
            {
                if index % HELD_OUT_EVERY == 0 { &mut held_out } else { &mut fitted }.push(example);
            }
            languages.push(fitted);
        }
        Self {
            languages,
            held_out,
            cover_the_run: used.iter().map(|(code, _)| share(code)).sum::<f64>() > 0.5,
        }
    }
}

#[cfg(test)]
mod tests {
    use claimsift_core::text::TextKey;

    use super::*;

    fn posts_for(text: &str) -> OrdinaryPosts {
        let example = |label| Example { text: text.into(), label, ..Example::default() };
        OrdinaryPosts::for_run(&Dataset {
            labels: vec!["fake".into(), "real".into()],
            benign: 1,
            extra_classes: 0,
            train: vec![example(0), example(1)],
            validation: Vec::new(),
            added: 0,
            matching: None,
            split: None,
        })
    }

    #[test]
    fn no_post_is_a_copy_of_another() {
        let (mut keys, posts) = (HashSet::new(), POSTS.iter().flat_map(|(_, posts)| posts.lines()));
        assert_eq!(Vec::from_iter(posts.filter(|post| !keys.insert(TextKey::of(post)))), [""; 0]);
    }

    #[test]
    fn a_run_gets_english_posts_and_those_of_its_own_language() {
        let turkish = posts_for("Aşılar hakkında gerçeği bizden saklıyorlar");
        assert!(turkish.cover_the_run && turkish.languages.len() == 2);
        assert!(turkish.languages[1].iter().all(|post| POSTS[1].1.contains(&post.text) && post.label == 1));
        let greek = posts_for("Η κυβέρνηση μάς κρύβει την αλήθεια για τα εμβόλια");
        assert!(!greek.cover_the_run && greek.languages.len() == 1);
    }

    #[test]
    fn a_post_that_the_user_has_labelled_is_left_out() {
        let own = POSTS[0].1.lines().nth(1).unwrap();
        let posts = posts_for(own);
        assert!(posts.languages.concat().iter().chain(&posts.held_out).all(|post| post.text != own));
    }
}

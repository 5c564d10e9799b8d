use std::collections::HashSet;
use std::path::Path;

use candle_core::Device;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;
use crate::data::Corpus;
use crate::recipe::Recipe;

fn example(text: usize, label: usize, group: Option<usize>) -> Example {
    let word: String = text.to_string().bytes().map(|digit| char::from(digit - b'0' + b'a')).collect();
    let (text, group) =
        (format!("this post is about {word}x"), group.map(|group| format!("e{group}").into()));
    Example { text, label, group, ..Example::default() }
}

/// Three labels in two files and twelve groups, with rows in none, copies and translations.
fn random_corpus(seed: u64) -> Corpus {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut row = |index: usize| {
        let (text, group) =
            (random.random_range(0..1500), Some(random.random_range(0..14)).filter(|&group| group < 12));
        let source = if random.random_bool(0.05) { index / 2 } else { index };
        CorpusRow { example: example(text, text % 3, group), file: index % 2, source: source.to_string() }
    };
    let mut rows = Vec::from_iter((0..240).map(&mut row));
    inherit_groups(rows.iter_mut().collect());
    Corpus { labels: ["a", "b", "c"].map(String::from).into(), rows, ..Corpus::default() }
}

/// That no group, text or source of the corpus is on both sides.
fn assert_apart(corpus: &Corpus, learned: &[Example], held: &[Example]) {
    assert!(groups_of(learned).is_disjoint(&groups_of(held)));
    let sources = |side: &[Example]| {
        let keys: HashSet<_> = side.iter().map(Example::key).collect();
        HashSet::<&str>::from_iter(
            corpus.rows.iter().filter(|row| keys.contains(&row.example.key())).map(|row| &*row.source),
        )
    };
    assert!(sources(learned).is_disjoint(&sources(held)));
}

#[test]
fn no_group_copy_or_translation_is_on_both_sides_of_a_split() {
    let recipe = Recipe::resolve("default", &[]).unwrap();
    for seed in 0..10 {
        let corpus = random_corpus(seed);
        let data = corpus.dataset(&recipe, seed, None, &Device::Cpu, Path::new("")).unwrap();
        assert_apart(&corpus, &data.train, &data.validation);
        assert!((20..55).contains(&data.validation.len()), "{}", data.validation.len());
    }
}

#[test]
fn each_group_is_in_one_fold_and_nothing_of_a_fold_is_learned() {
    for seed in 0..5 {
        let corpus = random_corpus(seed);
        let folds = corpus.folds(4).unwrap();
        assert_eq!(folds.iter().map(Groups::len).sum::<usize>(), 12);
        assert_eq!(Groups::from_iter(folds.iter().flatten().cloned()).len(), 12);
        for fold in &folds {
            let (rest, held) = corpus.without_fold(fold);
            assert_eq!(&groups_of(&held), fold);
            assert_apart(&corpus, &Vec::from_iter(rest.rows.into_iter().map(|row| row.example)), &held);
        }
    }
    assert_eq!(random_corpus(0).folds(100).unwrap().len(), 12);
}

fn held(examples: &[Example], taught: &Groups, seed: u64) -> Groups {
    held_out_groups(&Vec::from_iter(examples), taught, 0.2, seed)
}

#[test]
fn a_giant_group_is_learned_from_and_a_rare_label_still_gets_a_group() {
    let giant = (0..200).map(|text| example(text, text % 2, Some(0)));
    let small = (200..240).map(|text| example(text, text % 2, Some(1 + text / 10)));
    let rare = (240..244).map(|text| example(text, 2, Some(50 + text % 2)));
    let examples = Vec::from_iter(giant.chain(small).chain(rare));
    for seed in 0..10 {
        let held = held(&examples, &Groups::new(), seed);
        assert!(!examples[0].is_in(&held) && examples[240].is_in(&held) != examples[241].is_in(&held));
    }
}

#[test]
fn a_student_holds_out_only_groups_that_its_teacher_did() {
    let examples = Vec::from_iter((0..200).map(|text| example(text, text % 2, Some(text / 10))));
    let teachers = held(&examples, &Groups::new(), 0);
    let taught = &groups_of(&examples) - &teachers;
    assert_ne!(held(&examples, &Groups::new(), 1), teachers);
    assert!((0..10).all(|seed| held(&examples, &taught, seed) == teachers));
}

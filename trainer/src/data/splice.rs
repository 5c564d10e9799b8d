//! New texts for a teacher to label: the start of one text, and the end of another from a word they share.

use std::collections::HashMap;

use rand::Rng;
use rand::seq::IndexedRandom;

/// Up to `count` splices for each text, with the index of the text that each starts like.
pub fn splices(texts: &[&str], count: usize, random: &mut impl Rng) -> Vec<(usize, String)> {
    let words: Vec<Vec<&str>> = texts.iter().map(|text| text.split_whitespace().collect()).collect();
    // Links, mentions and hashtags are no joints, and nor is a first word, which would copy a whole text.
    let joints = |text: usize| {
        let plain =
            words[text].iter().enumerate().skip(1).filter(|(_, word)| word.chars().all(char::is_alphabetic));
        plain.map(|(at, word)| (at, word.to_lowercase()))
    };
    let mut places = HashMap::<_, Vec<_>>::new();
    for text in 0..texts.len() {
        joints(text).for_each(|(at, word)| places.entry(word).or_default().push((text, at)));
    }
    let mut made = Vec::new();
    for text in 0..texts.len() {
        let shared: Vec<_> = joints(text).filter(|(_, word)| places[word].len() > 1).collect();
        for _ in 0..count {
            let Some((at, word)) = shared.choose(random) else { break };
            if let Some(&(other, from)) = places[word].choose(random).filter(|(other, _)| *other != text) {
                made.push((text, [&words[text][..*at], &words[other][from..]].concat().join(" ")));
            }
        }
    }
    made
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;

    #[test]
    fn a_splice_joins_two_texts_at_a_plain_word_of_both() {
        let texts =
            ["ice melts in spring @ann today", "taxes rise In autumn @ann again", "nothing shared here", ""];
        for seed in 0..20 {
            let made = splices(&texts, 8, &mut rand_chacha::ChaCha8Rng::seed_from_u64(seed));
            let expected = [(0, "ice melts In autumn @ann again"), (1, "taxes rise in spring @ann today")];
            assert!((1..=16).contains(&made.len()));
            assert!(made.iter().all(|(first, text)| expected.contains(&(*first, text))), "{made:?}");
        }
    }
}

//! Under any settings, each word of any text maps back into the original, in order, and the text's key is the same.
#![no_main]

use claimsift_core::text::{Emoji, Hashtags, Normaliser, Replace, TextKey, ngrams};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&[a, b], text)) = bytes.split_first_chunk() else { return };
    let (a, b, text) = (usize::from(a), usize::from(b), String::from_utf8_lossy(text));
    let replace = [Replace::Keep, Replace::Drop, Replace::Placeholder];
    let normaliser = Normaliser {
        links: replace[a % 3],
        mentions: replace[a / 3 % 3],
        emoji: [Emoji::Keep, Emoji::Drop, Emoji::Name][a / 9 % 3],
        hashtags: [Hashtags::Keep, Hashtags::Word, Hashtags::DropTrailing, Hashtags::Placeholder][b % 4],
        collapse_punctuation: b & 4 != 0,
        decode_entities: b & 8 != 0,
        as_written: b & 16 != 0,
    };
    let normalised = normaliser.normalise(&text);
    assert!(normalised.text.len() <= 16 * text.len());
    assert_eq!(
        (normalised.key, normalised.key_with_hashtags),
        (TextKey::of(&text), TextKey::with_hashtags(&text))
    );
    for word in &normalised.words {
        assert!(!text[word.original.clone()].is_empty());
        assert!(!normalised.text[word.normalised.clone()].is_empty());
    }
    assert!(normalised.words.is_sorted_by(|a, b| a.original.end <= b.original.start));
    assert!(normalised.words.is_sorted_by(|a, b| a.normalised.end <= b.normalised.start));
    assert!(ngrams::buckets(&normalised.text).iter().all(|&bucket| (bucket as usize) < ngrams::BUCKETS));
});

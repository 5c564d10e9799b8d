//! The one definition of "the same text". It depends on no model's settings.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::case::fold_case;
use super::pieces::{self, Kind, Piece};
use super::{Post, denial};

/// Keys of words and keys of wordless originals are hashed apart.
const WORDS_SEED: u64 = 0;
const ORIGINAL_SEED: u64 = 1;

/// Equal for copies of a text: those that differ only in links, mentions, trailing hashtags, letter case,
/// punctuation, a retweet's mark, markup or the style of their letters.
///
/// A trailing hashtag that denies, such as `#fake`, makes another text. Texts without words, such as bare links,
/// are the same only if they are written the same. Bundles store these values, so they must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TextKey(u64);

impl TextKey {
    pub fn of(text: &str) -> Self {
        Identity::of(text).key
    }

    /// Includes the context. With none, or a blank one, it is the text's own key.
    pub fn of_post(post: Post) -> Self {
        Self::of(post.text).with_context(post.context)
    }

    /// As [`of_post`](Self::of_post), for a text whose key is known.
    pub fn with_context(self, context: Option<&str>) -> Self {
        match context.filter(|context| !context.trim().is_empty()) {
            Some(context) => Self(xxh3_64_with_seed(&Self::of(context).0.to_le_bytes(), self.0)),
            None => self,
        }
    }

    pub fn bits(self) -> u64 {
        self.0
    }
}

/// A bit for each word of denial in a post as it was written, hashtags included, links and mentions not.
pub fn denials(original: &str) -> u64 {
    Identity::of(original).denials
}

pub(super) struct Identity {
    pub key: TextKey,
    pub denials: u64,
    pub key_without_denials: TextKey,
}

impl Identity {
    pub fn of(original: &str) -> Self {
        Self::of_pieces(original, &pieces::split(original, true))
    }

    /// `pieces` are the original's, with entities decoded.
    pub fn of_pieces(original: &str, pieces: &[Piece]) -> Self {
        let pieces = without_retweet_mark(pieces);
        let trailing_from = pieces::trailing_from(pieces);
        let mut said = String::with_capacity(original.len());
        let (mut denials, mut trailing_denials, mut has_compound_denial) = (0, 0, false);
        for (index, Piece { kind, text, .. }) in pieces.iter().enumerate() {
            match kind {
                Kind::Link | Kind::Mention => {}
                Kind::Hashtag if index >= trailing_from => {
                    let found = denial::in_hashtag(&text[1..]);
                    trailing_denials |= found;
                    // `#MoonHoax` says more than `#hoax`, and is as likely to back a rumour as to deny it.
                    has_compound_denial |= found != 0 && !denial::is_denial(&fold_case(&text[1..]));
                }
                Kind::Hashtag => {
                    denials |= denial::in_hashtag(&text[1..]);
                    push_words(&mut said, &fold_case(text));
                }
                // With or without the selector that asks for colour.
                Kind::Emoji(_) => said.extend(text.chars().filter(|&c| c != '\u{fe0f}').chain([' '])),
                Kind::Plain => {
                    let folded = fold_case(text).replace(['ʼ', '´', '`', '′'], "'");
                    denials |= denial::in_words(&folded);
                    push_words(&mut said, &folded);
                }
            }
        }
        denial::words(trailing_denials).for_each(|word| push_words(&mut said, word));
        let hash = match said.contains(char::is_alphanumeric) {
            true => xxh3_64_with_seed(said.as_bytes(), WORDS_SEED),
            false => xxh3_64_with_seed(original.trim().as_bytes(), ORIGINAL_SEED),
        };
        let rest = said
            .split_inclusive(' ')
            .filter(|word| has_compound_denial || !denial::is_denial(word.trim_end()));
        let key_without_denials = TextKey(xxh3_64_with_seed(String::from_iter(rest).as_bytes(), WORDS_SEED));
        Self { key: TextKey(hash), denials: denials | trailing_denials, key_without_denials }
    }
}

/// What follows a leading "RT @name:", however many there are.
fn without_retweet_mark(pieces: &[Piece]) -> &[Piece] {
    let is_mark = |piece: &&Piece| match piece.kind {
        Kind::Link | Kind::Mention => true,
        Kind::Plain => {
            let word = piece.text.trim_matches(|c: char| !c.is_alphanumeric());
            word.is_empty() || word.eq_ignore_ascii_case("rt")
        }
        Kind::Hashtag | Kind::Emoji(_) => false,
    };
    &pieces[pieces.iter().take_while(is_mark).count()..]
}

/// Appends each word and a space. Any punctuation but an apostrophe ends a word.
fn push_words(said: &mut String, folded: &str) {
    let words = folded.split(|c: char| !c.is_alphanumeric() && c != '\'');
    for word in words.filter(|word| word.contains(char::is_alphanumeric)) {
        said.extend(word.split('\'').chain([" "]));
    }
}

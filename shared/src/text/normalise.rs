//! Cleans a post word by word, so that each word of the result maps back to the original.
//!
//! Accents, and case unless a whole post is in capitals, are left to the tokeniser.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::identity::{Identity, TextKey};
use super::pieces::{self, Kind, Piece};
use super::shouting;

/// What stands in for a link, a mention and a hashtag's `#`.
pub const PLACEHOLDERS: [&str; 3] = [LINK, MENTION, HASHTAG];
const LINK: &str = "[URL]";
const MENTION: &str = "[USER]";
const HASHTAG: &str = "[HASHTAG]";

/// A text with fewer letters and digits, or fewer words, makes no claim to judge.
const MIN_LETTERS: usize = 10;
const MIN_WORDS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Replace {
    Keep,
    Drop,
    Placeholder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Hashtags {
    Keep,
    /// `#tag` becomes `tag`.
    Word,
    /// As `Word` inside a sentence; the run of hashtags that ends a post is dropped.
    DropTrailing,
    /// `#tag` becomes `[HASHTAG] tag`.
    Placeholder,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Emoji {
    Keep,
    Drop,
    Name,
}

/// How texts are cleaned. The settings travel in the bundle.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Normaliser {
    pub links: Replace,
    pub mentions: Replace,
    pub hashtags: Hashtags,
    pub emoji: Emoji,
    pub collapse_punctuation: bool,
    pub decode_entities: bool,
    /// The text stays as it is, byte for byte, as an imported model was trained to read it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub as_written: bool,
}

impl Default for Normaliser {
    fn default() -> Self {
        Self {
            links: Replace::Drop,
            mentions: Replace::Drop,
            hashtags: Hashtags::DropTrailing,
            emoji: Emoji::Name,
            collapse_punctuation: true,
            decode_entities: true,
            as_written: false,
        }
    }
}

/// How much of a text is left to judge once links, mentions and symbols are set aside.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Substance {
    Empty,
    LinkOnly,
    TooShort,
    Enough,
}

impl Substance {
    /// A bare link has something to judge once its context is known, though too little to flag.
    pub fn with_context(self, context: &str) -> Self {
        if self == Self::LinkOnly && !context.trim().is_empty() { Self::TooShort } else { self }
    }
}

/// One word of the original and what became of it, as byte ranges. Spaces, `\n` and tags such as `<br>` end a word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    pub original: Range<usize>,
    pub normalised: Range<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Normalised {
    pub text: String,
    /// The words that left something in `text`, in order.
    pub words: Vec<Word>,
    /// The text without links, mentions, hashtags and emoji, whatever the settings.
    pub prose: String,
    /// The hashtags that end the post, as words, whatever the settings: `#FakeNews` gives `Fake News`.
    pub trailing_hashtags: String,
    /// How many of them run several words together.
    pub compound_hashtags: usize,
    pub substance: Substance,
    /// [`TextKey::of`] the original, whatever the settings.
    pub key: TextKey,
    /// [`TextKey::with_hashtags`] of the original, whatever the settings.
    pub key_with_hashtags: TextKey,
    /// [`TextKey::as_written`] of the original.
    pub key_as_written: TextKey,
}

impl Normaliser {
    pub const AS_WRITTEN: Self = Self {
        links: Replace::Keep,
        mentions: Replace::Keep,
        hashtags: Hashtags::Keep,
        emoji: Emoji::Keep,
        collapse_punctuation: false,
        decode_entities: true,
        as_written: true,
    };

    pub fn uses_placeholders(&self) -> bool {
        self.links == Replace::Placeholder
            || self.mentions == Replace::Placeholder
            || self.hashtags == Hashtags::Placeholder
    }

    pub fn normalise(&self, text: &str) -> Normalised {
        let mut normalised = self.rewrite(text);
        if self.as_written {
            text.clone_into(&mut normalised.text);
            normalised.words.iter_mut().for_each(|word| word.normalised = word.original.clone());
            // The model reads links and markup too, so they get its label.
            if normalised.substance != Substance::Enough && !text.trim().is_empty() {
                normalised.substance = Substance::TooShort;
            }
        }
        normalised
    }

    fn rewrite(&self, text: &str) -> Normalised {
        let mut pieces = pieces::split(text, self.decode_entities);
        let Identity { key, key_with_hashtags } =
            if self.decode_entities { Identity::of_pieces(text, &pieces) } else { Identity::of(text) };
        if self.mentions == Replace::Drop {
            // What is left of the mark, "RT :", reads like a fact-checker's "FALSE:" before a claim.
            pieces.drain(..pieces::retweet_marks(&pieces));
        }
        shouting::to_sentence_case(&mut pieces);
        let trailing_from = pieces::trailing_from(&pieces);
        let mut out = String::with_capacity(text.len());
        let mut words: Vec<Word> = Vec::new();
        let mut previous_stands_alone = false;
        for (index, piece) in pieces.iter().enumerate() {
            let Some((prefix, body)) = self.render(piece, index >= trailing_from) else {
                previous_stands_alone = true;
                continue;
            };
            let stands_alone = !matches!(piece.kind, Kind::Plain | Kind::Hashtag);
            let same_word = words.last().is_some_and(|word| word.original == piece.original);
            let joins = same_word && piece.is_attached && !previous_stands_alone && piece.kind == Kind::Plain;
            if !out.is_empty() && !joins {
                out.push(' ');
            }
            if !same_word {
                let original = piece.original.clone();
                words.push(Word { original, normalised: out.len()..out.len() });
            }
            if let Some(prefix) = prefix {
                out.push_str(prefix);
                out.push(' ');
            }
            self.push(&mut out, body, piece.kind);
            if let Some(word) = words.last_mut() {
                word.normalised.end = out.len();
            }
            previous_stands_alone = stands_alone;
        }
        let plain = pieces.iter().filter(|piece| piece.kind == Kind::Plain);
        let prose = plain.map(|piece| piece.text.as_str()).collect::<Vec<_>>().join(" ");
        let substance = self.substance(&pieces, trailing_from);
        let tags = pieces[trailing_from..].iter().filter(|piece| piece.kind == Kind::Hashtag);
        let tags = Vec::from_iter(tags.map(|tag| spaced(&tag.text[1..])));
        let compound_hashtags = tags.iter().filter(|words| words.contains(' ')).count();
        Normalised {
            text: out,
            words,
            prose,
            trailing_hashtags: tags.join(" "),
            compound_hashtags,
            substance,
            key,
            key_with_hashtags,
            key_as_written: TextKey::as_written(text),
        }
    }

    /// A piece's optional placeholder prefix and its body, or nothing if it is dropped.
    fn render<'a>(&self, piece: &'a Piece, trailing: bool) -> Option<(Option<&str>, &'a str)> {
        let text = piece.text.as_str();
        let replace = |setting, placeholder| match setting {
            Replace::Keep => Some((None, text)),
            Replace::Drop => None,
            Replace::Placeholder => Some((None, placeholder)),
        };
        match piece.kind {
            Kind::Link => replace(self.links, LINK),
            Kind::Mention => replace(self.mentions, MENTION),
            Kind::Hashtag => match self.hashtags {
                Hashtags::Keep => Some((None, text)),
                Hashtags::DropTrailing if trailing => None,
                Hashtags::Word | Hashtags::DropTrailing => Some((None, &text[1..])),
                Hashtags::Placeholder => Some((Some(HASHTAG), &text[1..])),
            },
            Kind::Emoji(name) => match self.emoji {
                Emoji::Keep => Some((None, text)),
                Emoji::Drop => None,
                Emoji::Name => Some((None, name)),
            },
            Kind::Plain => Some((None, text)),
        }
    }

    fn push(&self, out: &mut String, body: &str, kind: Kind) {
        if kind != Kind::Plain || !self.collapse_punctuation {
            return out.push_str(body);
        }
        let mut previous = None;
        for c in body.chars() {
            if previous != Some(c) || !is_punctuation(c) {
                out.push(c);
            }
            previous = Some(c);
        }
    }

    fn substance(&self, pieces: &[Piece], trailing_from: usize) -> Substance {
        let (mut letters, mut words) = (0, 0);
        for (index, piece) in pieces.iter().enumerate() {
            let read = self.render(piece, index >= trailing_from).is_some();
            if read && matches!(piece.kind, Kind::Plain | Kind::Hashtag) {
                letters += piece.text.chars().filter(|c| c.is_alphanumeric()).count();
                // Counts each ideograph, in scripts that are written without spaces.
                words += piece.text.unicode_words().count();
            }
        }
        if pieces.is_empty() {
            Substance::Empty
        } else if letters == 0 && pieces.iter().any(|piece| piece.kind == Kind::Link) {
            Substance::LinkOnly
        } else if letters < MIN_LETTERS || words < MIN_WORDS {
            Substance::TooShort
        } else {
            Substance::Enough
        }
    }
}

/// Parts the words of a hashtag's name where their case or an underscore shows them.
fn spaced(name: &str) -> String {
    let (mut words, mut previous) = (String::new(), ' ');
    for c in name.chars() {
        if c.is_uppercase() && previous.is_lowercase() {
            words.push(' ');
        }
        words.push(if c == '_' { ' ' } else { c });
        previous = c;
    }
    words
}

fn is_punctuation(c: char) -> bool {
    c.is_ascii_punctuation() || matches!(c, '¡' | '¿' | '؟' | '،' | '—' | '–' | '…' | '。' | '！' | '？')
}

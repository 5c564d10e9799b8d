//! From a user's text to what the model reads. The trainer and the browser share all of it.

mod case;
mod identity;
mod language;
mod look_alikes;
mod markup;
pub mod ngrams;
mod normalise;
mod pieces;
mod shouting;
mod styles;
mod subwords;
mod tokenise;
mod vetting;

pub use identity::TextKey;
pub use language::{LanguageGuess, UNKNOWN_LANGUAGE, detect_language, guess_language};
#[cfg(feature = "table")]
pub(crate) use markup::without_markup;
pub use normalise::{Emoji, Hashtags, Normalised, Normaliser, PLACEHOLDERS, Replace, Substance, Word};
pub use tokenise::{Template, Tokeniser, Window};

/// The longest text, and the longest context, that is accepted.
pub const MAX_TEXT_BYTES: usize = 200_000;

/// A text to label, with what it links to or quotes where that is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Post<'a> {
    pub text: &'a str,
    /// Read as the encoder's second segment.
    pub context: Option<&'a str>,
}

impl<'a> From<&'a str> for Post<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, context: None }
    }
}

impl Post<'_> {
    /// Refuses a post past [`MAX_TEXT_BYTES`]; `index` is its place in the caller's list.
    pub fn check_length(&self, index: usize) -> crate::Result<()> {
        let bytes = self.text.len().max(self.context.map_or(0, str::len));
        if bytes > MAX_TEXT_BYTES {
            return Err(crate::Error::TextTooLong { index, bytes });
        }
        Ok(())
    }
}

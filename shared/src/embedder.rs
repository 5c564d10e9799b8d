//! From a post to the encoder's vectors, one pair for each window of its text.

use crate::backend::Engine;
use crate::bundle::Manifest;
use crate::distinct::distinct;
use crate::model::{Sequence, Vectors};
use crate::text::{Normalised, Normaliser, Tokeniser, Window};
use crate::{Error, Post, Result, parallel};

/// Cleans texts, cuts them into windows and has an [`Engine`] encode those. It never changes.
pub struct Embedder {
    normaliser: Normaliser,
    tokeniser: Tokeniser,
    reads_context: bool,
    vocabulary: usize,
}

/// A post as the model reads it.
pub struct Cleaned {
    pub text: Normalised,
    /// Empty where there is none, or the model reads none.
    pub context: String,
}

/// A normalised text and context.
pub type Segments<'a> = (&'a str, &'a str);

impl Cleaned {
    pub fn segments(&self) -> Segments<'_> {
        (&self.text.text, &self.context)
    }
}

/// A window of a normalised text, and what the encoder made of it.
#[derive(Debug, Clone)]
pub struct Embedded<'a> {
    pub text: &'a str,
    pub context: &'a str,
    pub vectors: Vectors,
}

impl Embedder {
    /// `tokeniser` is a `tokenizer.json` in canonical form.
    pub fn new(model: &Manifest, tokeniser: &str) -> Result<Self> {
        Ok(Self {
            normaliser: model.normaliser,
            tokeniser: Tokeniser::new(tokeniser, model.template.clone())?,
            reads_context: model.reads_context,
            vocabulary: model.encoder.vocabulary,
        })
    }

    pub fn clean(&self, post: Post) -> Cleaned {
        let context = post.context.filter(|_| self.reads_context);
        let context = context.map(|context| self.normaliser.normalise(context).text).unwrap_or_default();
        let mut text = self.normaliser.normalise(post.text);
        text.substance = text.substance.with_context(&context);
        Cleaned { text, context }
    }

    /// At least one window, whose ids all have an embedding. A text that is read as written has just its start
    /// read, as in transformers.
    pub fn windows<'a>(&self, (text, context): Segments<'a>) -> Result<Vec<Window<'a>>> {
        let windows = match self.normaliser.as_written {
            true => vec![Window { text, sequence: self.tokeniser.truncated(text, context)? }],
            false => self.tokeniser.windows(text, context)?,
        };
        if windows.is_empty() {
            return Err(Error::Bundle("its tokeniser loses text".into()));
        }
        windows.iter().try_for_each(|window| self.check_ids(&window.sequence))?;
        Ok(windows)
    }

    pub(crate) fn tokeniser(&self) -> &Tokeniser {
        &self.tokeniser
    }

    pub(crate) fn check_ids(&self, sequence: &Sequence) -> Result<()> {
        if sequence.ids.iter().any(|&id| id as usize >= self.vocabulary) {
            return Err(Error::Bundle("its tokeniser does not fit its embeddings".into()));
        }
        Ok(())
    }

    /// Each text's windows, in order. Those with the same tokens, as retweets have, are encoded once.
    pub async fn embed<'a>(
        &self,
        engine: &impl Engine,
        texts: &[Segments<'a>],
    ) -> Result<Vec<Vec<Embedded<'a>>>> {
        let (mut stretches, mut sequences) = (Vec::new(), Vec::new());
        for windows in parallel::map(texts, |&segments| self.windows(segments)) {
            let (texts, own): (Vec<_>, Vec<_>) = windows?.into_iter().map(|w| (w.text, w.sequence)).unzip();
            stretches.push(texts);
            sequences.extend(own);
        }
        let (sequences, places) = distinct(&sequences);
        let vectors = engine.encode(&sequences).await?;
        let mut encoded = places.into_iter().map(|place| vectors[place].clone());
        let join = |(texts, &(_, context)): (Vec<&'a str>, &Segments<'a>)| {
            texts
                .into_iter()
                .zip(encoded.by_ref())
                .map(|(text, vectors)| Embedded { text, context, vectors })
                .collect()
        };
        Ok(stretches.into_iter().zip(texts).map(join).collect())
    }
}

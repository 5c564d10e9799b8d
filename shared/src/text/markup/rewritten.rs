//! A text with parts replaced, which still knows where each of its bytes was written.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone)]
pub(super) struct Rewritten<'a> {
    pub text: Cow<'a, str>,
    /// The original's bytes behind each byte of `text`. Empty until something is replaced.
    origins: Vec<Range<usize>>,
}

impl<'a> Rewritten<'a> {
    pub fn new(original: &'a str) -> Self {
        Self { text: original.into(), origins: Vec::new() }
    }

    /// `bytes` must not be empty.
    pub fn origin(&self, bytes: Range<usize>) -> Range<usize> {
        if self.origins.is_empty() {
            return bytes;
        }
        self.origins[bytes.start].start..self.origins[bytes.end - 1].end
    }

    pub fn slice(&self, bytes: Range<usize>) -> Cow<'a, str> {
        match &self.text {
            Cow::Borrowed(original) => original[bytes].into(),
            Cow::Owned(text) => text[bytes].to_owned().into(),
        }
    }

    /// The ranges are in order, and neither empty nor overlapping.
    pub fn replace(&mut self, replacements: Vec<(Range<usize>, impl AsRef<str>)>) {
        if replacements.is_empty() {
            return;
        }
        let (mut text, mut origins, mut from) = (String::new(), Vec::new(), 0);
        for (bytes, replacement) in replacements {
            text.push_str(&self.text[from..bytes.start]);
            origins.extend((from..bytes.start).map(|at| self.origin(at..at + 1)));
            text.push_str(replacement.as_ref());
            from = bytes.end;
            origins.resize(text.len(), self.origin(bytes));
        }
        text.push_str(&self.text[from..]);
        origins.extend((from..self.text.len()).map(|at| self.origin(at..at + 1)));
        *self = Self { text: text.into(), origins };
    }

    /// Decodes the entities whose meaning is `wanted`.
    pub fn decode_entities(&mut self, wanted: fn(&str) -> bool) {
        let entities = self.text.match_indices('&').filter_map(|(start, _)| {
            let name = &self.text[start + 1..];
            let end = start + 1 + name.find(|c: char| !c.is_ascii_alphanumeric() && c != '#')? + ";".len();
            let entity = self.text.get(start..end).filter(|entity| entity.ends_with(';'))?;
            let meaning = html_escape::decode_html_entities(entity);
            (meaning != entity && wanted(&meaning)).then(|| (start..end, meaning.into_owned()))
        });
        self.replace(entities.collect());
    }
}

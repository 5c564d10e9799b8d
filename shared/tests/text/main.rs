//! How a text is cleaned, what counts as the same text, and how its language is told.

mod identity;
mod language;
mod markup;
mod spellings;

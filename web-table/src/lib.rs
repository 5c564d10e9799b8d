//! The table reader and CSV writer for the page. They are a module of their own, so that the engine
//! that every embedding site loads stays small. Values cross as JSON, in the shapes of
//! `www/src/page/table/protocol.ts`.

mod read;
mod write;

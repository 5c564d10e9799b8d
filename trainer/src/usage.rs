//! Errors that the user mends by typing another command.

use std::fmt;

/// A mistake in the command line rather than in a file. It ends the command with status 2.
#[derive(Debug)]
pub struct Usage(pub String);

impl Usage {
    pub fn error(message: impl Into<String>) -> anyhow::Error {
        Self(message.into()).into()
    }
}

impl fmt::Display for Usage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

//! How a command ends: its last message and its exit status.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use crate::terminal;
use crate::usage::Usage;

pub(super) fn status(outcome: anyhow::Result<()>) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Only the outermost cause counts: deeper down, a broken pipe may be a failed download.
    if error.chain().next().and_then(|cause| cause.downcast_ref()).is_some_and(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    terminal::tell(format_args!("error: {error:#}"));
    if error.is::<Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == ErrorKind::BrokenPipe
}

/// `println!` panics when its reader has gone, as after `| head`.
pub(super) fn end_quietly_when_printing_fails() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        match panic.payload_as_str().and_then(|message| message.strip_prefix("failed printing to stdout: ")) {
            Some(cause) if cause.contains("pipe") => std::process::exit(0),
            Some(cause) => {
                terminal::tell(format_args!("error: cannot write to standard output: {cause}"));
                std::process::exit(1)
            }
            None => report(panic),
        }
    }));
}

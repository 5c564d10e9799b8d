//! Copies a bundle without its tests of familiarity, to measure what they cost: `unguarded MODEL COPY`.

use anyhow::{Result, bail};
use claimsift_core::bundle::Bundle;

fn main() -> Result<()> {
    let [_, model, copy] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("give a model and a name for its copy")
    };
    let bytes = claimsift::models::bytes(model)?;
    let mut bundle = Bundle { subject: None, shortcut: None, ..Bundle::parse(&bytes)? };
    bundle.familiarity.limit = f32::MAX;
    Ok(std::fs::write(copy, bundle.to_bytes()?)?)
}

//! How long a model takes to learn 1,000 corrections that it has already read: `teaching_time MODEL FILE`.

use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use claimsift::files::{LabelledFile, Row};
use claimsift_core::{Correction, Corrections, Post};

fn main() -> Result<()> {
    let [_, model, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("give a model and a labelled file")
    };
    let classifier = claimsift::models::load(model)?;
    let table = file.parse::<LabelledFile>().map_err(|cause| anyhow!(cause))?.read(&Default::default())?;
    let correction = |row: Row| Correction {
        text: row.text,
        label: row.label.unwrap_or_default(),
        note: None,
        link: None,
    };
    let corrections: Vec<_> = table.rows.into_iter().take(1000).map(correction).collect();
    let posts: Vec<Post> = corrections.iter().map(|correction| correction.text.as_str().into()).collect();
    let readings = classifier.read(&posts)?;
    let (count, began) = (readings.len(), Instant::now());
    Corrections::fit(corrections.into_iter().zip(readings).collect(), classifier.manifest())?;
    println!("{count} corrections in {:.0?}", began.elapsed());
    Ok(())
}

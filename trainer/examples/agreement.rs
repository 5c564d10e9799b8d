//! How often a run's bundle gives its float model's label on any file: `agreement RUN_DIR FILE`.

use std::path::Path;

use anyhow::{Result, bail};
use candle_core::Device;
use claimsift::data::read_unlabelled;
use claimsift::export::float_network;
use claimsift::train::checkpoint::Checkpoint;
use claimsift::train::engine::FloatEngine;
use claimsift_core::bundle::Bundle;
use claimsift_core::scoring::Familiarity;
use claimsift_core::{Classifier, Rules};

fn main() -> Result<()> {
    let [_, run, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("give a run's folder and a file of texts")
    };
    let (checkpoint, bytes) =
        (Checkpoint::of(Path::new(run)), std::fs::read(Path::new(run).join("model.claimsift"))?);
    let (plan, pretrained) = checkpoint.load_start()?;
    let network = float_network(&plan, &pretrained, &checkpoint.load_state()?.best, &Device::Cpu)?;
    // The float network cannot tell which texts are familiar, so neither side asks.
    let classifier = Classifier::new(Bundle {
        familiarity: Familiarity::default(),
        subject: None,
        shortcut: None,
        ..Bundle::parse(&bytes)?
    })?;
    let texts = read_unlabelled(Path::new(file), &Default::default(), 0)?;
    let posts: Vec<_> = texts.iter().map(|example| example.post()).collect();
    let float = pollster::block_on(classifier.read_on(&FloatEngine::new(&network, None), &posts))?;
    let label = |reading| classifier.judge(reading, &Rules::default()).ok().map(|verdict| verdict.label);
    let quantised = classifier.read(&posts)?;
    let agreeing = float.iter().zip(&quantised).filter(|(a, b)| label(a) == label(b)).count();
    println!("{agreeing} of {} labels agree", texts.len());
    Ok(())
}

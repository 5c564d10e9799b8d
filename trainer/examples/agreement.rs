//! How often a run's bundle gives its float model's label on any file: `agreement RUN_DIR FILE`.

use std::path::Path;

use anyhow::{Result, bail};
use candle_core::Device;
use claimsift::data::{Example, read_unlabelled, sequences};
use claimsift::export::float_network;
use claimsift::train::checkpoint::Checkpoint;
use claimsift_core::bundle::Bundle;
use claimsift_core::maths::softmax;
use claimsift_core::verdict::choose_label;
use claimsift_core::{Classifier, Rules};

fn main() -> Result<()> {
    let [_, run, file] = &std::env::args().collect::<Vec<_>>()[..] else {
        bail!("give a run's folder and a file of texts")
    };
    let (checkpoint, bytes) =
        (Checkpoint::of(Path::new(run)), std::fs::read(Path::new(run).join("model.claimsift"))?);
    let ((plan, pretrained), Bundle { manifest, ngrams, .. }) =
        (checkpoint.load_start()?, Bundle::parse(&bytes)?);
    let network = float_network(&plan, &pretrained, &checkpoint.load_state()?.best, &Device::Cpu)?;
    let texts = read_unlabelled(Path::new(file), &Default::default(), 0)?;
    let logits = network
        .logits(&sequences(&texts, &manifest.normaliser, &pretrained.description.tokeniser()?)?.into())?;
    let posts: Vec<_> = texts.iter().map(Example::post).collect();
    let verdicts = Classifier::from_bytes(&bytes)?.label(&posts, &Rules::default())?;
    let mut agreeing = 0;
    for ((example, logits), verdict) in texts.iter().zip(logits).zip(verdicts) {
        let term = ngrams.term(&manifest.normaliser.normalise(&example.text).text);
        let probabilities = softmax(&manifest.calibration.apply(&logits, term.as_deref()));
        let label = choose_label(&probabilities, manifest.benign, manifest.thresholds.label);
        agreeing += usize::from(manifest.labels[label].name == verdict.label);
    }
    println!(
        "{agreeing} of {} labels agree, counting the rules for long and unfamiliar texts against the bundle",
        texts.len()
    );
    Ok(())
}

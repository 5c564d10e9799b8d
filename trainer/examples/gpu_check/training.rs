//! Training on CUDA beside the CPU's fused kernels, and its speed.

use std::time::Instant;

use anyhow::{Result, ensure};
use candle_core::Device;
use claimsift_core::backend::candle::{Dropout, Kernels, Mode, Precision, Rehearsal, cuda};
use claimsift_core::model::EncoderConfig;

use crate::{MINI_LM, models};

const DROPOUT: Dropout = Dropout { hidden: 0.1, attention: 0.1, seed: 1 };
/// Of each timed text. `pytorch_steps.py` has the same, and the same batch.
const TOKENS: usize = 64;

/// `device` is CUDA, or the CPU standing in for it with candle's operations alone.
pub fn check(device: &Device, quick: bool) -> Result<()> {
    let mut all_kernels = vec![("stock", Kernels::Stock)];
    if device.is_cuda() {
        let card = cuda::open(device)?;
        let format = Precision::Half.fused_format(card.capability());
        println!(
            "  compute capability {}.x: the fused kernels' products are in {format:?}",
            card.capability()
        );
        all_kernels.insert(0, ("fused", Kernels::Cuda(card)));
    }
    let mut all_agree = true;
    for (name, kernels) in all_kernels {
        for (model, config) in models(quick) {
            // A small card may lack the memory for one of them.
            all_agree &= check_one([model, name], config, device, kernels, quick)
                .inspect_err(|error| println!("  {model}, {name}: FAILED: {error:#}"))
                .unwrap_or(false);
        }
    }
    ensure!(all_agree, "training on this card failed, or does not give the CPU's results");
    Ok(())
}

/// Prints the gaps and the time of a step, and returns whether all agrees.
fn check_one(
    [model, name]: [&str; 2],
    config: EncoderConfig,
    device: &Device,
    kernels: Kernels,
    quick: bool,
) -> Result<bool> {
    let mut all_agree = true;
    for precision in [Precision::F32, Precision::Half] {
        let (part, gap) = worst_gap(config, device, Mode::inference(kernels, precision))?;
        let agrees = gap < precision.allowed_gap();
        let verdict = if agrees { "agrees with" } else { "DIFFERS FROM" };
        println!("  {model}, {name}, {precision:?}: {verdict} the CPU; {part} is furthest, by {gap:.1e}");
        all_agree &= agrees;
    }
    let (config, texts, steps) = if quick { (two_layers(MINI_LM), 2, 2) } else { (config, 32, 30) };
    let mode = Mode { dropout: DROPOUT, ..Mode::inference(kernels, Precision::Half) };
    let seconds = step_seconds(Rehearsal::new(config, &vec![TOKENS; texts], device, mode)?, device, steps)?;
    let (layers, milliseconds) = (config.layers, 1e3 * seconds);
    println!(
        "step time: {model}, {layers} layers, {texts} x {TOKENS} tokens: {milliseconds:.1} ms, claimsift {name}"
    );
    Ok(all_agree)
}

fn two_layers(config: EncoderConfig) -> EncoderConfig {
    EncoderConfig { layers: 2, vocabulary: 1000, ..config }
}

/// Over the output, every gradient and every weight's change, in two steps.
fn worst_gap(config: EncoderConfig, device: &Device, mode: Mode) -> Result<(String, f64)> {
    // Only the fused kernels draw the CPU's masks.
    let dropout = if matches!(mode.kernels, Kernels::Stock) { Dropout::OFF } else { DROPOUT };
    let start = |device, mode| {
        Rehearsal::new(two_layers(config), &[5, 17, 133, 1, 64], device, Mode { dropout, ..mode })
    };
    let (mut cpu, mut other) =
        (start(&Device::Cpu, Mode::inference(Kernels::Fused, Precision::F32))?, start(device, mode)?);
    let mut worst = (String::new(), 0.0);
    for step in 1..=2 {
        let (expected, found) = (cpu.outcome()?, other.outcome()?);
        let (part, gap) = found.worst_gap(&expected);
        if gap.total_cmp(&worst.1).is_ge() {
            worst = (format!("{part} in step {step}"), gap);
        }
    }
    Ok(worst)
}

/// The mean of steps that follow each other without a wait, as in training, after as many to warm up.
fn step_seconds(mut rehearsal: Rehearsal, device: &Device, steps: usize) -> Result<f64> {
    let mut round = || -> Result<f64> {
        let start = Instant::now();
        (0..steps).try_for_each(|_| rehearsal.step().map(drop))?;
        device.synchronize()?;
        Ok(start.elapsed().as_secs_f64() / steps as f64)
    };
    round()?;
    round()
}

//! Checks a machine's GPU on generated weights and tokens, with no download. See `docs/gpu.md`.

#[path = "../../../shared/tests/backends/gap.rs"]
mod gap;
#[path = "../../../shared/tests/backends/generated.rs"]
mod generated;
mod training;

use std::time::Instant;

use anyhow::{Result, ensure};
use candle_core::Device;
use claimsift_core::backend::cpu::CpuEngine;
use claimsift_core::backend::gpu::{GpuAdapter, GpuEngine};
use claimsift_core::backend::{Engine, reference};
use claimsift_core::bundle::StoredEncoder;
use claimsift_core::model::{Design, EncoderConfig, Pooling, Rotary, Sequence};
use clap::Parser;
use gap::Gap;
use generated::Generator;
use pollster::block_on;

const MINI_LM: EncoderConfig = EncoderConfig {
    vocabulary: 30_522,
    positions: 512,
    segments: 2,
    embedding_width: 384,
    width: 384,
    inner_width: 1536,
    layers: 6,
    heads: 12,
    norm_epsilon: 1e-12,
    pooling: Pooling::Mean,
    design: Design::BERT,
};

const ROBERTA_BASE: EncoderConfig = EncoderConfig {
    vocabulary: 50_265,
    segments: 1,
    embedding_width: 768,
    width: 768,
    inner_width: 3072,
    layers: 12,
    norm_epsilon: 1e-5,
    ..MINI_LM
};

const MODERNBERT_BASE: EncoderConfig = EncoderConfig {
    vocabulary: 50_368,
    inner_width: 1152,
    layers: 22,
    design: Design {
        pre_norm: true,
        gated: true,
        rotary: Some(Rotary {
            global_theta: 160_000.0,
            local_theta: 10_000.0,
            local_reach: 64,
            local_layers: 0b0_110_110_110_110_110_110_110,
        }),
    },
    ..ROBERTA_BASE
};

/// Checks this machine's GPU against its CPU, and times both
#[derive(Parser)]
struct Arguments {
    /// Time only a few texts, and leave out the base-sized models: for a machine without a GPU
    #[arg(long)]
    quick: bool,
}

fn models(quick: bool) -> impl Iterator<Item = (&'static str, EncoderConfig)> {
    let all = [("MiniLM", MINI_LM), ("roberta-base", ROBERTA_BASE), ("ModernBERT-base", MODERNBERT_BASE)];
    all.into_iter().take(if quick { 1 } else { all.len() })
}

fn main() -> Result<()> {
    let Arguments { quick } = Arguments::parse();
    if quick {
        println!("SKIPPED the base-sized models: --quick");
    }
    let training = match Device::new_cuda(0) {
        Ok(device) => {
            println!("training on CUDA");
            training::check(&device, quick)
        }
        Err(_) if quick => {
            println!("SKIPPED CUDA; training with candle's operations on the CPU instead");
            training::check(&Device::Cpu, quick)
        }
        Err(error) => {
            println!("SKIPPED CUDA: {error}");
            Ok(())
        }
    };
    // One run should tell all that it can.
    let labelling = check_wgpu(quick);
    training.and(labelling)
}

fn check_wgpu(quick: bool) -> Result<()> {
    let adapter = match block_on(GpuAdapter::request()) {
        Ok(adapter) => adapter,
        Err(error) => {
            println!("SKIPPED wgpu: {error}");
            return Ok(());
        }
    };
    let software = if adapter.is_software() { ", a software adapter whose speed says nothing" } else { "" };
    println!("wgpu on {}{software}", adapter.name());
    for (name, config) in models(quick) {
        println!("{name}");
        check_results(config)?;
        time_inference(config, if quick { 2 } else { 1000 })?;
    }
    Ok(())
}

fn gpu_engines(encoder: &StoredEncoder) -> Result<[(&'static str, GpuEngine); 2]> {
    let (adapter, engine) = (|| block_on(GpuAdapter::request()), |on| block_on(GpuEngine::new(on, encoder)));
    Ok([("packed dot", engine(adapter()?)?), ("float dot", engine(adapter()?.without_packed_dot())?)])
}

/// On one layer, since a stack of random ones magnifies rounding until it would hide a fault.
fn check_results(config: EncoderConfig) -> Result<()> {
    let (config, generator) = (EncoderConfig { layers: 1, ..config }, Generator::new(1));
    let sequences = generator.sequences(&config, [1; 12].into_iter().chain([2, 3, 5, 33]));
    for (weights, wide) in [("int8", false), ("f16", true)] {
        let encoder = generator.encoder(config, 8, |_| wide);
        let expected = reference::encode(&encoder, &sequences)?;
        for (name, engine) in gpu_engines(&encoder)? {
            let gap = Gap::between(&block_on(engine.encode(&sequences))?, &expected);
            ensure!(gap.is_rounding(&encoder), "{name}, {weights} weights: not the CPU's results ({gap:?})");
            println!("  {name}, {weights} weights: within {:.1e} of the reference", gap.worst);
        }
    }
    Ok(())
}

fn time_inference(config: EncoderConfig, tweets: usize) -> Result<()> {
    let generator = Generator::new(2);
    let encoder = generator.encoder(config, 8, |_| false);
    let tweets = generator.sequences(&config, (0..tweets).map(|index| 16 + (32 + 7 * index) % 65));
    for (name, engine) in gpu_engines(&encoder)? {
        print_speed(name, &engine, &tweets)?;
    }
    let cpu = CpuEngine::new(encoder);
    print_speed(&format!("CPU ({})", cpu.kernel()), &cpu, &tweets)
}

fn print_speed(name: &str, engine: &impl Engine, tweets: &[Sequence]) -> Result<()> {
    let seconds = |tweets| median_seconds(|| Ok(block_on(engine.encode(tweets)).map(drop)?));
    let (one, all) = (seconds(&tweets[..1])?, seconds(tweets)?);
    println!("  {name}: {:.2} ms for one tweet, {:.1} tweets a second", 1e3 * one, tweets.len() as f64 / all);
    Ok(())
}

/// The median leaves out the first run's warming up.
fn median_seconds(mut work: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut seconds = [0.0; 5];
    for taken in &mut seconds {
        let start = Instant::now();
        work()?;
        *taken = start.elapsed().as_secs_f64();
    }
    seconds.sort_by(f64::total_cmp);
    Ok(seconds[seconds.len() / 2])
}

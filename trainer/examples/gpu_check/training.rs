//! Training on CUDA beside the CPU's fused kernels, and its speed.

use std::time::Instant;

use anyhow::{Result, ensure};
use candle_core::{Device, Tensor};
use claimsift::pretrained::parameters;
use claimsift_core::backend::candle::{
    Adam, AdamSettings, Affine, Dropout, FloatEncoder, Kernels, Mode, Parameter, Pass, Precision, Stage,
    Tables,
};
use claimsift_core::model::{Batch, Encoder, EncoderConfig};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::generated::Generator;
use crate::{MINI_LM, ROBERTA_BASE};

struct Run {
    encoder: FloatEncoder,
    parameters: Vec<Parameter>,
    adam: Adam,
    mode: Mode,
    batch: Batch,
    labels: Tensor,
}

impl Run {
    /// The same weights and texts on any device.
    fn new(config: EncoderConfig, lengths: &[usize], device: &Device, mode: Mode) -> Result<Self> {
        let random = std::cell::RefCell::new(ChaCha8Rng::seed_from_u64(0));
        let tensor = |shape: &[usize], centre: f32| -> Result<Parameter> {
            let draw = |_| centre + random.borrow_mut().random_range(-0.04..0.04);
            Ok(Parameter::trained(
                "",
                &Tensor::from_vec(
                    (0..shape.iter().product()).map(draw).collect::<Vec<f32>>(),
                    shape,
                    device,
                )?,
            )?)
        };
        let affine = |shape: &[usize], centre| {
            anyhow::Ok(Affine { weight: tensor(shape, centre)?, bias: tensor(&shape[..1], 0.0)? })
        };
        let table = |rows| tensor(&[rows, config.embedding_width], 0.0);
        let tables = Tables {
            words: table(config.vocabulary)?,
            positions: table(config.positions)?,
            segments: table(config.segments)?,
        };
        let encoder = Encoder::build(
            config,
            tables,
            |_, shape| affine(&[shape.outputs, shape.inputs], 0.0),
            |_, width| affine(&[width], 1.0),
        )?;
        let parameters = parameters(&encoder);
        let settings =
            AdamSettings { betas: [0.9, 0.999], epsilon: 1e-8, weight_decay: 0.01, clip: Some(1.0) };
        Ok(Self {
            adam: Adam::new(&parameters, settings, mode.kernels)?,
            batch: Batch::pack(&Generator::new(3).sequences(&config, lengths.iter().copied())),
            labels: Tensor::from_iter((0..lengths.len() as u32).map(|text| text % 2), device)?,
            mode: Mode { learns: true, ..mode },
            encoder,
            parameters,
        })
    }

    /// Gathers gradients, with the first two channels standing for logits, and returns the loss.
    fn learn(&self) -> Result<Tensor> {
        let pass = Pass::run(&self.encoder, &self.batch, Stage::Whole, self.mode)?;
        let loss = candle_nn::loss::cross_entropy(&pass.output.narrow(1, 0, 2)?.contiguous()?, &self.labels)?;
        pass.backward(&loss, &self.parameters)?;
        Ok(loss)
    }

    fn step(&mut self, step: usize) -> Result<f32> {
        let loss = self.learn()?;
        self.adam.step(step, |_| 2e-5)?;
        Ok(loss.to_scalar()?)
    }
}

/// `device` is CUDA, or the CPU standing in for it with the same operations.
pub fn check(device: &Device, quick: bool) -> Result<()> {
    let config = EncoderConfig { layers: 2, vocabulary: 1000, ..MINI_LM };
    for (precision, limit) in [(Precision::F32, 1e-3), (Precision::Half, 0.1)] {
        let run = |device, kernels, precision| {
            Run::new(config, &[5, 17, 33, 9], device, Mode::inference(kernels, precision))
        };
        let (mut cpu, mut other) =
            (run(&Device::Cpu, Kernels::Fused, Precision::F32)?, run(device, Kernels::Stock, precision)?);
        cpu.learn().and(other.learn())?;
        let pairs =
            cpu.parameters.iter().zip(&other.parameters).filter_map(|(a, b)| a.gradient().zip(b.gradient()));
        for (expected, found) in pairs {
            let length = |tensor: &Tensor| tensor.sqr()?.sum_all()?.sqrt()?.to_scalar::<f32>();
            let gap = length(&found.to_device(&Device::Cpu)?.sub(expected)?)? / length(expected)?;
            ensure!(gap < limit, "{precision:?}: a gradient is {gap} away from the CPU's");
        }
        for step in 1..=10 {
            let (expected, found) = (cpu.step(step)?, other.step(step)?);
            ensure!(
                (found - expected).abs() < limit,
                "{precision:?}: the loss of step {step} is {found}, not {expected}"
            );
        }
        println!("  {precision:?}: every gradient and ten steps' losses are within {limit} of the CPU's");
    }

    let (config, texts, steps) = if quick { (config, 2, 3) } else { (ROBERTA_BASE, 32, 31) };
    let dropout = Dropout { hidden: 0.1, attention: 0.1, seed: 1 };
    let mut run = Run::new(
        config,
        &vec![64; texts],
        device,
        Mode { dropout, ..Mode::inference(Kernels::Stock, Precision::Half) },
    )?;
    let mut seconds = Vec::new();
    for step in 1..=steps {
        let start = Instant::now();
        run.step(step)?;
        seconds.push(start.elapsed().as_secs_f64());
    }
    seconds.sort_by(f64::total_cmp);
    let median = seconds[steps / 2];
    println!(
        "  {} layers, {texts} x 64 tokens: {:.1} ms a step, {:.1} texts a second",
        config.layers,
        1e3 * median,
        texts as f64 / median
    );
    Ok(())
}

//! Quantised inference on a GPU through wgpu, natively or in a browser.
//!
//! The forward pass is run once, at load, on a backend that uploads the weights and records each
//! operation as a dispatch. A batch replays that plan, so it creates no pipeline or bind group.
//! Each shader has a file of its own, beside the Rust that records it.

mod attention;
mod batch;
mod device;
mod elementwise;
mod embed;
mod linear;
mod norm;
mod pass;
mod plan;
mod pool;
mod quantise;

use std::sync::{Mutex, MutexGuard, PoisonError};

use wgpu::{Buffer, BufferUsages};

use super::Engine;
use crate::Result;
use crate::bundle::StoredEncoder;
use crate::model::{Batch, EncoderConfig, Sequence, Vectors};
use batch::{BATCH_TOKENS, Stamp};
pub use device::GpuAdapter;
use device::{Gpu, Reading};
use plan::Plan;

/// An encoder whose weights are on a GPU, and nowhere else.
///
/// Once a call has failed with [`Error::Gpu`](crate::Error::Gpu), carry on with another engine.
pub struct GpuEngine {
    gpu: Gpu,
    config: EncoderConfig,
    plan: Plan,
    /// Held from writing a batch to submitting it, since every batch uses the same buffers.
    submissions: Mutex<Submissions>,
}

#[derive(Default)]
struct Submissions {
    stamp: Stamp,
    idle_readbacks: Vec<Buffer>,
}

/// A batch that the GPU has been given.
struct Submitted {
    sequences: usize,
    stamp: Stamp,
    reading: Reading,
}

impl GpuEngine {
    /// Uploads the weights, compiles the shaders, and proves both on one token.
    pub async fn new(adapter: GpuAdapter, encoder: &StoredEncoder<'_>) -> Result<Self> {
        let gpu = adapter.open().await?;
        let plan = Plan::record(&gpu, encoder)?;
        let engine = Self { gpu, config: encoder.config, plan, submissions: Mutex::default() };
        engine.encode(&[vec![0].into()]).await?;
        Ok(engine)
    }

    /// Destroys the device, as a driver's reset would, so that a caller's fallback can be tested.
    pub fn lose_device(&self) {
        self.gpu.device.destroy();
    }

    fn submissions(&self) -> MutexGuard<'_, Submissions> {
        self.submissions.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn submit(&self, sequences: &[Sequence]) -> Result<Submitted> {
        self.gpu.check()?;
        let batch = Batch::pack(sequences);
        batch::check(&batch, &self.config)?;

        let mut submissions = self.submissions();
        let stamp = submissions.stamp.advance();
        self.gpu.queue.write_buffer(&self.plan.batch, 0, bytemuck::cast_slice(&batch::words(&batch, stamp)));
        let mut commands = self.gpu.device.create_command_encoder(&Default::default());
        self.plan.replay(&mut commands, &batch);

        let Vectors { pooled, probe } = &self.plan.results;
        let readback = submissions.idle_readbacks.pop().unwrap_or_else(|| {
            self.gpu.buffer(pooled.size() + probe.size(), BufferUsages::MAP_READ | BufferUsages::COPY_DST)
        });
        let bytes = (sequences.len() * pool::stamped(self.config.width) * size_of::<f32>()) as u64;
        commands.copy_buffer_to_buffer(pooled, 0, &readback, 0, bytes);
        commands.copy_buffer_to_buffer(probe, 0, &readback, bytes, bytes);
        let reading = self.gpu.submit(commands, readback, 2 * bytes);
        Ok(Submitted { sequences: sequences.len(), stamp, reading })
    }

    async fn collect(&self, Submitted { sequences, stamp, reading }: Submitted) -> Result<Vec<Vectors>> {
        let (values, readback) = self.gpu.read(reading).await?;
        self.submissions().idle_readbacks.push(readback);
        let mut pooled = pool::unstamp(&values, self.config.width, stamp)
            .ok_or_else(|| self.gpu.failure("it did not run the model"))?;
        let probes = pooled.split_off(sequences);
        Ok(pooled.into_iter().zip(probes).map(|(pooled, probe)| Vectors { pooled, probe }).collect())
    }
}

impl Engine for GpuEngine {
    async fn encode(&self, sequences: &[Sequence]) -> Result<Vec<Vectors>> {
        let mut vectors = Vec::with_capacity(sequences.len());
        // One batch is queued ahead, so that the GPU works while the last one is read back.
        let mut running = None;
        for group in Batch::groups(sequences, BATCH_TOKENS) {
            if let Some(earlier) = running.replace(self.submit(group)?) {
                vectors.extend(self.collect(earlier).await?);
            }
        }
        if let Some(last) = running {
            vectors.extend(self.collect(last).await?);
        }
        Ok(vectors)
    }
}

//! The adapter and the device, and turning each way in which they fail into [`Error::Gpu`].

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use bytemuck::Pod;
use futures_channel::oneshot;
use wgpu::{Buffer, BufferUsages};

use crate::{Error, Result};

/// Drivers reset a stuck GPU within seconds. This is for one that does not, and it has to leave a
/// software adapter time for the largest batch.
const PATIENCE: Duration = Duration::from_secs(600);

/// A GPU that can be asked what it is before any weights are sent to it.
pub struct GpuAdapter {
    adapter: wgpu::Adapter,
    packed_dot: bool,
}

impl GpuAdapter {
    /// The fastest adapter, which may be a software one.
    pub async fn request() -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await;
        let language = instance.wgsl_language_features();
        Ok(Self {
            adapter: adapter.map_err(|_| Error::Gpu("there is no WebGPU adapter".into()))?,
            packed_dot: language.contains(wgpu::WgslLanguageFeatures::Packed4x8IntegerDotProduct),
        })
    }

    pub fn name(&self) -> String {
        // Browsers withhold the name, against fingerprinting.
        Some(self.adapter.get_info().name).filter(|name| !name.is_empty()).unwrap_or_else(|| "WebGPU".into())
    }

    /// Whether it is emulated on the CPU, and so far slower than the CPU backend.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// Multiplies in f32, as happens wherever WGSL lacks the packed int8 dot product.
    pub fn without_packed_dot(self) -> Self {
        Self { packed_dot: false, ..self }
    }

    /// Asks for WebGPU's default limits only, so that what runs on one adapter runs on all.
    pub(super) async fn open(self) -> Result<Gpu> {
        let opened = self.adapter.request_device(&Default::default()).await;
        let (device, queue) = opened.map_err(|error| Error::Gpu(error.to_string()))?;
        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            on_error.get_or_init(|| error.to_string());
        }));
        device.set_device_lost_callback(move |_, detail| {
            on_loss.get_or_init(|| format!("its device was lost. {detail}").trim_end().to_owned());
        });
        Ok(Gpu { device, queue, packed_dot: self.packed_dot, fault })
    }
}

pub(super) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub packed_dot: bool,
    /// The first failure that wgpu reported. Later ones are its consequences.
    fault: Arc<OnceLock<String>>,
}

/// A buffer on its way back from the GPU.
pub(super) struct Reading {
    buffer: Buffer,
    bytes: u64,
    submission: Option<wgpu::SubmissionIndex>,
    mapped: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Gpu {
    pub fn check(&self) -> Result<()> {
        self.fault.get().map_or(Ok(()), |fault| Err(Error::Gpu(fault.clone())))
    }

    /// The error for a symptom: its cause, where wgpu has reported one.
    pub fn failure(&self, symptom: &str) -> Error {
        Error::Gpu(self.fault.get().map_or(symptom, String::as_str).to_owned())
    }

    pub fn buffer(&self, size: u64, usage: BufferUsages) -> Buffer {
        let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
        self.device.create_buffer(&descriptor)
    }

    /// Goes through the queue, since a buffer mapped at creation is staged in wasm memory.
    pub fn upload<T: Pod>(&self, values: &[T], usage: BufferUsages) -> Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        let buffer = self.buffer(bytes.len().next_multiple_of(16) as u64, usage | BufferUsages::COPY_DST);
        let (words, rest) = bytes.as_chunks::<4>();
        self.queue.write_buffer(&buffer, 0, words.as_flattened());
        if !rest.is_empty() {
            let mut last = [0; 4];
            last[..rest.len()].copy_from_slice(rest);
            self.queue.write_buffer(&buffer, size_of_val(words) as u64, &last);
        }
        buffer
    }

    /// Runs the commands, and then starts to read the first bytes of a buffer.
    pub fn submit(&self, commands: wgpu::CommandEncoder, buffer: Buffer, bytes: u64) -> Reading {
        let submission = self.queue.submit([commands.finish()]);
        let (sender, mapped) = oneshot::channel();
        buffer.map_async(wgpu::MapMode::Read, ..bytes, |result| drop(sender.send(result)));
        Reading { buffer, bytes, submission, mapped }
    }

    /// The values, and the buffer to use again.
    pub async fn read(&self, reading: Reading) -> Result<(Vec<f32>, Buffer)> {
        let Reading { buffer, bytes, submission, mapped } = reading;
        let wait = wgpu::PollType::Wait { submission_index: submission, timeout: Some(PATIENCE) };
        // A browser cannot wait, and maps by itself. Natively, wgpu panics if the device is lost meanwhile.
        let Ok(Ok(_) | Err(wgpu::PollError::CantWait)) =
            catch_unwind(AssertUnwindSafe(|| self.device.poll(wait)))
        else {
            return Err(self.failure("it stopped answering"));
        };
        self.check()?;
        let lost = || self.failure("its device was lost");
        mapped.await.map_err(|_| lost())?.map_err(|_| lost())?;
        let values = bytemuck::pod_collect_to_vec(&buffer.get_mapped_range(..bytes).map_err(|_| lost())?);
        buffer.unmap();
        self.check()?;
        Ok((values, buffer))
    }
}

impl Drop for Gpu {
    /// A browser would otherwise keep the weights until its next garbage collection.
    fn drop(&mut self) {
        self.device.destroy();
    }
}

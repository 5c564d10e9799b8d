//! Recording the forward pass as a list of dispatches, and replaying it.

use std::cell::RefCell;
use std::rc::Rc;

use bytemuck::Pod;
use wgpu::{Buffer, BufferUsages, ComputePipeline};

use super::batch::{BATCH_BYTES, BATCH_TOKENS};
use super::device::Gpu;
use crate::Result;
use crate::bundle::StoredEncoder;
use crate::model::{Batch, EncoderConfig, Vectors};

pub struct Plan {
    /// Where each batch is written before a replay.
    pub batch: Buffer,
    pub results: Vectors<Buffer>,
    steps: Vec<Step>,
}

struct Step {
    pipeline: ComputePipeline,
    bindings: wgpu::BindGroup,
    grid: Grid,
}

/// A dispatch's workgroups: along x as the batch demands, and along y as the model does.
#[derive(Clone, Copy)]
pub enum Grid {
    Tokens { each: usize, across: usize },
    Sequences { across: usize },
}

impl Grid {
    pub const EACH_TOKEN: Self = Self::Tokens { each: 1, across: 1 };
}

impl Plan {
    pub fn record(gpu: &Gpu, encoder: &StoredEncoder) -> Result<Self> {
        let mut recorder = Recorder {
            gpu,
            config: encoder.config,
            batch: gpu.buffer(BATCH_BYTES, BufferUsages::STORAGE | BufferUsages::COPY_DST),
            steps: Vec::new(),
            pipelines: Vec::new(),
            idle: Rc::default(),
        };
        let Vectors { pooled, probe } = encoder.forward(&mut recorder)?;
        let results = Vectors { pooled: pooled.buffer.clone(), probe: probe.buffer.clone() };
        Ok(Self { batch: recorder.batch, results, steps: recorder.steps })
    }

    pub fn replay(&self, commands: &mut wgpu::CommandEncoder, batch: &Batch) {
        let mut pass = commands.begin_compute_pass(&Default::default());
        for step in &self.steps {
            let (x, y) = match step.grid {
                Grid::Tokens { each, across } => (batch.tokens().div_ceil(each), across),
                Grid::Sequences { across } => (batch.spans.len(), across),
            };
            pass.set_pipeline(&step.pipeline);
            pass.set_bind_group(0, &step.bindings, &[]);
            pass.dispatch_workgroups(x as u32, y as u32, 1);
        }
    }
}

/// The distance between rows of this width. With it, the products need no code for ragged edges.
pub fn padded(width: usize) -> usize {
    width.next_multiple_of(16)
}

/// What a row holds. A buffer keeps one layout for life, so that its padding stays zero: integers
/// left there could read as NaN, which a zero weight does not cancel.
#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// This many floats, [`padded`].
    Floats(usize),
    /// This many 32-bit words.
    Words(usize),
}

type IdleBuffers = Rc<RefCell<Vec<(Layout, Buffer)>>>;

/// Room for a full batch of rows. Once it is dropped, later steps reuse its buffer.
pub struct Rows {
    pub buffer: Buffer,
    layout: Layout,
    idle: IdleBuffers,
}

impl Drop for Rows {
    fn drop(&mut self) {
        self.idle.borrow_mut().push((self.layout, self.buffer.clone()));
    }
}

pub struct Recorder<'a> {
    pub gpu: &'a Gpu,
    pub config: EncoderConfig,
    pub batch: Buffer,
    steps: Vec<Step>,
    /// By source. Sizes are uniforms, so a model of any depth compiles each shader once.
    pipelines: Vec<(String, ComputePipeline)>,
    idle: IdleBuffers,
}

impl Recorder<'_> {
    pub fn rows(&mut self, layout: Layout) -> Rows {
        let words = match layout {
            Layout::Floats(width) => padded(width),
            Layout::Words(words) => words,
        };
        let size = (BATCH_TOKENS * words * size_of::<u32>()) as u64;
        let mut idle = self.idle.borrow_mut();
        let buffer = match idle.iter().position(|(other, _)| *other == layout) {
            Some(at) => idle.swap_remove(at).1,
            None => self.gpu.buffer(size, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
        };
        Rows { buffer, layout, idle: self.idle.clone() }
    }

    pub fn weights<T: Pod>(&self, values: &[T]) -> Buffer {
        self.gpu.upload(values, BufferUsages::STORAGE)
    }

    /// A value for each column, and zeros for the padding.
    pub fn columns(&self, values: &[f32]) -> Buffer {
        let mut values = values.to_vec();
        values.resize(padded(values.len()), 0.0);
        self.weights(&values)
    }

    /// Adds a step. The shader finds `params` at binding 0, and then the buffers in order.
    pub fn dispatch(&mut self, shader: &str, params: &[usize], buffers: &[&Buffer], grid: Grid) {
        let pipeline = self.pipeline(shader);
        let params: Vec<u32> = params.iter().map(|&value| value as u32).collect();
        let params = self.gpu.upload(&params, BufferUsages::UNIFORM);
        let entries: Vec<_> = (0..)
            .zip([&params].iter().chain(buffers))
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() })
            .collect();
        let layout = &pipeline.get_bind_group_layout(0);
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout, entries: &entries };
        self.steps.push(Step { bindings: self.gpu.device.create_bind_group(&descriptor), pipeline, grid });
    }

    fn pipeline(&mut self, shader: &str) -> ComputePipeline {
        if let Some((_, pipeline)) = self.pipelines.iter().find(|(source, _)| source == shader) {
            return pipeline.clone();
        }
        let device = &self.gpu.device;
        let source = wgpu::ShaderSource::Wgsl(shader.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: Some("main"),
            compilation_options: Default::default(),
            cache: None,
        });
        self.pipelines.push((shader.to_owned(), pipeline.clone()));
        pipeline
    }
}

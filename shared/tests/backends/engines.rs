//! Every way to run an encoder that this build and this machine have.

use claimsift_core::Result;
use claimsift_core::backend::Engine;
use claimsift_core::backend::cpu::{CpuEngine, Kernel};
use claimsift_core::bundle::StoredEncoder;
use claimsift_core::model::{Sequence, Vectors};

type Encode = Box<dyn Fn(&[Sequence]) -> Result<Vec<Vectors>>>;

pub struct Subject {
    pub name: String,
    encode: Encode,
}

impl Subject {
    pub fn new(name: impl Into<String>, engine: impl Engine + 'static) -> Self {
        let encode = Box::new(move |sequences: &[Sequence]| pollster::block_on(engine.encode(sequences)));
        Self { name: name.into(), encode }
    }

    pub fn encode(&self, sequences: &[Sequence]) -> Vec<Vectors> {
        (self.encode)(sequences).unwrap_or_else(|error| panic!("{}: {error}", self.name))
    }
}

pub fn all(encoder: &StoredEncoder) -> Vec<Subject> {
    let cpu = |kernel: Kernel| Subject::new(kernel.name(), CpuEngine::with_kernel(encoder.clone(), kernel));
    let mut subjects = Vec::new();
    subjects.extend(Kernel::available().into_iter().map(cpu));
    #[cfg(feature = "train")]
    subjects.extend(crate::float::subjects(encoder));
    #[cfg(feature = "gpu")]
    subjects.extend(crate::gpu::subjects(encoder));
    subjects
}

//! NVIDIA GPUs' energy counters, which count millijoules in 64 bits and never wrap.

use nvml_wrapper::Nvml;

pub struct Gpus {
    nvml: Nvml,
    /// The index and first reading of each GPU that has a counter.
    first: Vec<(u32, u64)>,
}

impl Gpus {
    pub fn start() -> Option<Self> {
        let nvml = Nvml::init().ok()?;
        let indices = 0..nvml.device_count().ok()?;
        let first: Vec<_> = indices.filter_map(|index| Some((index, millijoules(&nvml, index)?))).collect();
        (!first.is_empty()).then_some(Self { nvml, first })
    }

    pub fn joules(&self) -> Option<f64> {
        let used = |&(index, first): &(u32, u64)| millijoules(&self.nvml, index)?.checked_sub(first);
        Some(self.first.iter().map(used).sum::<Option<u64>>()? as f64 / 1e3)
    }
}

fn millijoules(nvml: &Nvml, index: u32) -> Option<u64> {
    nvml.device_by_index(index).ok()?.total_energy_consumption().ok()
}

//! Where training runs.

use anyhow::{Context, Result, bail};
use candle_core::Device;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum DeviceChoice {
    /// CUDA if this build and this machine have it, else the CPU
    Auto,
    Cpu,
    Cuda,
}

impl DeviceChoice {
    pub fn open(self) -> Result<Device> {
        match self {
            Self::Cpu => Ok(Device::Cpu),
            Self::Auto => Ok(Device::new_cuda(0).unwrap_or(Device::Cpu)),
            Self::Cuda if cfg!(feature = "cuda") => {
                Device::new_cuda(0).context("no usable CUDA device; check nvidia-smi, or use --device cpu")
            }
            Self::Cuda => bail!(
                "this claimsift was built without CUDA; build it with `--features cuda`, or use --device cpu"
            ),
        }
    }
}

//! Where training runs.

use anyhow::{Context, Result, bail};
use candle_core::Device;

use crate::terminal;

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
            Self::Auto if cfg!(feature = "cuda") => Ok(or_the_cpu(Device::new_cuda(0), terminal::warn)),
            Self::Auto | Self::Cpu => Ok(Device::Cpu),
            Self::Cuda if cfg!(feature = "cuda") => {
                Device::new_cuda(0).context("no usable CUDA device; check nvidia-smi, or use --device cpu")
            }
            Self::Cuda => bail!(
                "this claimsift was built without CUDA; build it with `--features cuda`, or use --device cpu"
            ),
        }
    }
}

fn or_the_cpu(card: candle_core::Result<Device>, warn: impl FnOnce(String)) -> Device {
    card.unwrap_or_else(|error| {
        warn(format!("using the CPU, since the CUDA device did not open: {error}"));
        Device::Cpu
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn auto_says_why_it_could_not_open_the_card() {
        let mut warning = String::new();
        let device = or_the_cpu(Err(candle_core::Error::msg("driver too old")), |text| warning = text);
        assert!(device.is_cpu() && warning.contains("the CPU") && warning.contains("driver too old"));
    }
}

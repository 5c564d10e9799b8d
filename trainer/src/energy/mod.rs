//! The electricity that a piece of work used, measured where the machine allows and else estimated.

mod bill;
mod nvml;
mod rapl;

use std::path::Path;
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;

use bill::WATTS_PER_BUSY_THREAD;
pub use bill::{Energy, Method};
use nvml::Gpus;
use rapl::Rapl;

/// The world average in gCO2eq/kWh that CodeCarbon falls back on, which it takes from the IEA's
/// Global Energy & CO2 Status Report 2019.
const WORLD_CARBON_INTENSITY: f64 = 475.0;

/// A RAPL counter with a range as small as 65 kJ takes two minutes to wrap at 500 W.
const SAMPLE_EVERY: Duration = Duration::from_secs(5);

#[derive(Debug, Clone, clap::Args)]
#[command(about = None, long_about = None)]
pub struct EnergyArgs {
    /// The grid's grams of CO2eq for each kWh; the default is the world average (IEA, 2019)
    #[arg(long, value_name = "GRAMS", default_value_t = WORLD_CARBON_INTENSITY, value_parser = intensity)]
    pub carbon_intensity: f64,
}

impl Default for EnergyArgs {
    fn default() -> Self {
        Self { carbon_intensity: WORLD_CARBON_INTENSITY }
    }
}

fn intensity(argument: &str) -> Result<f64, &'static str> {
    let grams = argument.parse().ok().filter(|grams: &f64| grams.is_finite() && *grams >= 0.0);
    grams.ok_or("give a number of grams for each kWh, 0 or more")
}

pub struct Meter {
    carbon_intensity: f64,
    started: Instant,
    cpu_started: ProcessTime,
    rapl: Option<Rapl>,
    gpus: Option<Gpus>,
}

impl Meter {
    pub fn start(args: &EnergyArgs) -> Self {
        Self::with(args, Rapl::start(Path::new("/sys/class/powercap"), SAMPLE_EVERY), Gpus::start())
    }

    fn with(args: &EnergyArgs, rapl: Option<Rapl>, gpus: Option<Gpus>) -> Self {
        let (started, cpu_started) = (Instant::now(), ProcessTime::now());
        Self { carbon_intensity: args.carbon_intensity, started, cpu_started, rapl, gpus }
    }

    /// What has been used since the start, for a checkpoint to keep. The meter runs on.
    pub fn so_far(&self, texts: usize) -> Energy {
        let cpu_seconds = self.cpu_started.elapsed().as_secs_f64();
        let processor = match self.rapl.as_ref().and_then(Rapl::joules) {
            Some(joules) => (Method::Rapl, joules),
            None => (Method::CpuTime, cpu_seconds * WATTS_PER_BUSY_THREAD),
        };
        let gpus = self.gpus.as_ref().and_then(Gpus::joules).map(|joules| (Method::Nvml, joules));
        let parts = [processor].into_iter().chain(gpus).map(|(method, joules)| (method, joules / 3600.0));
        let seconds = self.started.elapsed().as_secs_f64();
        Energy::new(parts.collect(), self.carbon_intensity, texts, seconds, cpu_seconds)
    }

    pub fn finish(self, texts: usize) -> Energy {
        self.so_far(texts)
    }
}

// The names of powercap's folders hold colons.
#[cfg(all(test, unix))]
mod tests;

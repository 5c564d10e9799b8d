use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Add, AddAssign};

use serde::{Deserialize, Serialize};

/// What a fully busy vCPU draws on AWS, on average, in Cloud Carbon Footprint's methodology.
pub(super) const WATTS_PER_BUSY_THREAD: f64 = 3.5;

/// How a part of the energy was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    Rapl,
    CpuTime,
    Nvml,
}

/// What a piece of work used. The bills of a run's sittings add up to the run's; the default is none.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Energy {
    pub wh: f64,
    pub g_co2eq: f64,
    pub texts: usize,
    pub wh_per_1000_texts: Option<f64>,
    pub g_co2eq_per_1000_texts: Option<f64>,
    /// Whether any part comes from CPU time rather than from a counter.
    pub estimated: bool,
    pub wh_by_method: BTreeMap<Method, f64>,
    /// In gCO2eq/kWh.
    pub carbon_intensity: f64,
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub assumptions: Vec<String>,
}

impl Energy {
    pub(super) fn new(
        wh_by_method: BTreeMap<Method, f64>,
        carbon_intensity: f64,
        texts: usize,
        seconds: f64,
        cpu_seconds: f64,
    ) -> Self {
        let wh: f64 = wh_by_method.values().sum();
        let g_co2eq = wh / 1000.0 * carbon_intensity;
        let per_1000 = |amount: f64| (texts > 0).then(|| amount * 1000.0 / texts as f64);
        let methods = wh_by_method.keys().map(|method| match method {
            Method::Rapl => "processor and memory measured by RAPL, other programs included".to_owned(),
            Method::CpuTime => {
                format!("processor estimated from CPU time at {WATTS_PER_BUSY_THREAD} W for each busy thread")
            }
            Method::Nvml => "NVIDIA GPUs measured by NVML, other programs included".to_owned(),
        });
        Self {
            wh,
            g_co2eq,
            texts,
            wh_per_1000_texts: per_1000(wh),
            g_co2eq_per_1000_texts: per_1000(g_co2eq),
            estimated: wh_by_method.contains_key(&Method::CpuTime),
            assumptions: methods.chain([format!("grid at {carbon_intensity:.0} gCO2eq/kWh")]).collect(),
            wh_by_method,
            carbon_intensity,
            seconds,
            cpu_seconds,
        }
    }
}

impl Add for Energy {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        let wh = self.wh + other.wh;
        let share = if wh > 0.0 { self.wh / wh } else { 0.0 };
        let intensity = other.carbon_intensity + share * (self.carbon_intensity - other.carbon_intensity);
        for (method, wh) in other.wh_by_method {
            *self.wh_by_method.entry(method).or_default() += wh;
        }
        let (seconds, cpu_seconds) = (self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds);
        Self::new(self.wh_by_method, intensity, self.texts + other.texts, seconds, cpu_seconds)
    }
}

impl AddAssign for Energy {
    fn add_assign(&mut self, other: Self) {
        *self = std::mem::take(self) + other;
    }
}

impl fmt::Display for Energy {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let how = if self.estimated { "estimated" } else { "measured" };
        write!(out, "{} Wh and {} gCO2eq, {how}", three_figures(self.wh), three_figures(self.g_co2eq))?;
        if let Some((wh, grams)) = self.wh_per_1000_texts.zip(self.g_co2eq_per_1000_texts) {
            write!(
                out,
                "; {} Wh and {} gCO2eq for each 1,000 texts",
                three_figures(wh),
                three_figures(grams)
            )?;
        }
        write!(out, " ({})", self.assumptions.join("; "))
    }
}

/// Amounts run from millionths, for a few texts, to hundreds.
fn three_figures(amount: f64) -> String {
    let decimals = if amount > 0.0 { (2.0 - amount.log10().floor()).clamp(0.0, 9.0) } else { 0.0 };
    format!("{amount:.*}", decimals as usize)
}

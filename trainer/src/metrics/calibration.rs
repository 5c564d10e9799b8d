use serde::Serialize;

const BINS: usize = 10;

/// The texts whose probability lies in one tenth of the range.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Bin {
    pub texts: usize,
    /// Their mean probability.
    pub predicted: f64,
    /// The share of them for which it came true.
    pub observed: f64,
}

/// How well probabilities match what happened.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Reliability {
    /// The expected calibration error: the bins' mean gap, weighted by their sizes.
    pub error: f64,
    /// Those that hold a text, lowest first.
    pub bins: Vec<Bin>,
}

impl Reliability {
    /// `forecasts` are (probability, came true). A bin includes its upper edge.
    pub fn new(forecasts: &[(f32, bool)]) -> Self {
        let mut bins = vec![Bin::default(); BINS];
        for &(probability, came_true) in forecasts {
            let probability = f64::from(probability);
            let bin = &mut bins[((probability * BINS as f64).ceil() as usize).clamp(1, BINS) - 1];
            bin.texts += 1;
            bin.predicted += probability;
            bin.observed += f64::from(came_true);
        }
        let gaps: f64 = bins.iter().map(|sums| (sums.predicted - sums.observed).abs()).sum();
        bins.retain(|bin| bin.texts > 0);
        for bin in &mut bins {
            bin.predicted /= bin.texts as f64;
            bin.observed /= bin.texts as f64;
        }
        Self { error: gaps / forecasts.len().max(1) as f64, bins }
    }
}

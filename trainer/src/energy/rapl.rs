//! The processor's energy counters, through Linux's powercap files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

pub struct Rapl {
    counters: Arc<Mutex<Vec<Counter>>>,
    /// Dropping it ends the sampling thread.
    _alive: Sender<()>,
}

/// In microjoules.
struct Counter {
    file: PathBuf,
    range: u64,
    last: u64,
    used: u64,
}

impl Rapl {
    /// `None` unless every package's and memory's counter is readable: a part would pass for the whole.
    pub fn start(powercap: &Path, sample_every: Duration) -> Option<Self> {
        let zones = fs::read_dir(powercap).ok()?.flatten().map(|entry| entry.path());
        let counters: Vec<_> = zones.filter(|zone| counts(zone)).map(Counter::open).collect::<Option<_>>()?;
        if counters.is_empty() {
            return None;
        }
        let counters = Arc::new(Mutex::new(counters));
        let (alive, dropped) = mpsc::channel();
        let shared = Arc::clone(&counters);
        thread::spawn(move || {
            while dropped.recv_timeout(sample_every) == Err(RecvTimeoutError::Timeout) {
                sample(&shared);
            }
        });
        Some(Self { counters, _alive: alive })
    }

    /// `None` if the counters stand still, as they do in some virtual machines.
    pub fn joules(&self) -> Option<f64> {
        sample(&self.counters).filter(|&used| used > 0).map(|used| used as f64 / 1e6)
    }
}

/// Cores are part of their package, `psys` holds everything, and `intel-rapl-mmio` repeats a package.
fn counts(zone: &Path) -> bool {
    let name = fs::read_to_string(zone.join("name")).unwrap_or_default();
    zone.file_name().is_some_and(|folder| folder.to_string_lossy().starts_with("intel-rapl:"))
        && (name.starts_with("package") || name.trim() == "dram")
}

fn sample(counters: &Mutex<Vec<Counter>>) -> Option<u64> {
    counters.lock().ok()?.iter_mut().map(Counter::sample).sum()
}

impl Counter {
    fn open(zone: PathBuf) -> Option<Self> {
        let file = zone.join("energy_uj");
        Some(Self { range: number(&zone.join("max_energy_range_uj"))?, last: number(&file)?, used: 0, file })
    }

    fn sample(&mut self) -> Option<u64> {
        let now = number(&self.file)?;
        self.used += now.checked_sub(self.last).unwrap_or_else(|| self.range.saturating_sub(self.last) + now);
        self.last = now;
        Some(self.used)
    }
}

fn number(file: &Path) -> Option<u64> {
    fs::read_to_string(file).ok()?.trim().parse().ok()
}

#[cfg(all(test, unix))]
mod tests {
    use super::super::tests::{JOULE, powercap, set};
    use super::*;

    #[test]
    fn wraps_are_counted_while_nobody_asks() {
        let folder = powercap(&[("intel-rapl:0", "package-0")]);
        let rapl = Rapl::start(folder.path(), Duration::from_millis(1)).unwrap();
        for joules in [100, 800, 50] {
            set(&folder, "intel-rapl:0", joules);
            let is_sampled = |_| {
                thread::sleep(Duration::from_millis(1));
                rapl.counters.lock().unwrap()[0].last == joules * JOULE
            };
            assert!((0..60_000).any(is_sampled));
        }
        assert_eq!(rapl.joules(), Some(1150.0));
    }
}

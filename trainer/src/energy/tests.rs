use std::fs;

use tempfile::TempDir;

use super::*;

pub const JOULE: u64 = 1_000_000;
const NEVER: Duration = Duration::from_secs(3600);

/// A powercap folder whose counters all stand at 900 J and wrap at 1,000 J.
pub fn powercap(zones: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (zone, name) in zones {
        let path = folder.path().join(zone);
        fs::create_dir(&path).unwrap();
        fs::write(path.join("name"), format!("{name}\n")).unwrap();
        fs::write(path.join("max_energy_range_uj"), format!("{}\n", 1000 * JOULE)).unwrap();
        set(&folder, zone, 900);
    }
    folder
}

pub fn set(folder: &TempDir, zone: &str, joules: u64) {
    fs::write(folder.path().join(zone).join("energy_uj"), format!("{}\n", joules * JOULE)).unwrap();
}

fn meter(folder: &TempDir) -> Meter {
    Meter::with(&EnergyArgs { carbon_intensity: 200.0 }, Rapl::start(folder.path(), NEVER), None)
}

#[test]
fn packages_and_memory_count_once_each() {
    let zones = [
        ("intel-rapl:0", "package-0"),
        ("intel-rapl:0:0", "core"),
        ("intel-rapl:0:1", "dram"),
        ("intel-rapl:1", "package-1"),
        ("intel-rapl:2", "psys"),
        ("intel-rapl-mmio:0", "package-0"),
    ];
    let folder = powercap(&zones);
    let meter = meter(&folder);
    zones.iter().for_each(|(zone, _)| set(&folder, zone, 912));
    let energy = meter.finish(500);
    assert_eq!((energy.wh, energy.g_co2eq, energy.estimated), (0.01, 0.002, false));
    let shown = energy.to_string();
    assert!(shown.starts_with("0.0100 Wh and 0.00200 gCO2eq, measured; 0.0200 Wh and 0.00400"), "{shown}");
}

#[test]
fn counters_that_are_absent_partly_unreadable_or_still_give_a_marked_estimate() {
    let zones = [("intel-rapl:0", "package-0"), ("intel-rapl:1", "package-1")];
    let (absent, partial, still) = (powercap(&[]), powercap(&zones), powercap(&zones));
    fs::remove_file(partial.path().join("intel-rapl:1/energy_uj")).unwrap();
    let meters = [&absent, &partial, &still].map(meter);
    set(&partial, "intel-rapl:0", 950);
    for energy in meters.map(|meter| meter.finish(0)) {
        assert!(energy.estimated);
        assert_eq!(energy.wh, energy.cpu_seconds * 3.5 / 3600.0);
        assert_eq!(energy.wh_per_1000_texts, None);
        assert!(energy.to_string().contains("estimated from CPU time at 3.5 W"));
    }
}

#[test]
fn the_bills_of_resumed_runs_add_up() {
    let measured = Energy::new([(Method::Rapl, 3.0)].into(), 100.0, 1500, 10.0, 20.0);
    let estimated = Energy::new([(Method::CpuTime, 1.0)].into(), 500.0, 500, 1.0, 2.0);
    let stored: Energy = serde_json::from_str(&serde_json::to_string(&measured).unwrap()).unwrap();
    assert_eq!(Energy::default() + stored.clone(), measured);
    let sum = stored + estimated;
    assert_eq!((sum.wh, sum.g_co2eq, sum.wh_per_1000_texts), (4.0, 0.8, Some(2.0)));
    assert_eq!((sum.seconds, sum.cpu_seconds, sum.estimated), (11.0, 22.0, true));
}

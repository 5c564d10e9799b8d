use candle_core::Device;
use claimsift_core::backend::candle::{Adam, AdamSettings, Parameter};

use crate::checkpoint::{all_kernels, fixture, gap, values};

#[test]
fn steps_with_weight_decay_and_clipping_match_pytorch() {
    let stored = candle_core::safetensors::load(fixture("adam.safetensors"), &Device::Cpu).unwrap();
    let settings = AdamSettings { betas: [0.8, 0.95], epsilon: 1e-3, weight_decay: 0.2, clip: Some(1.5) };
    for kernels in all_kernels() {
        let parameters =
            ["a", "b"].map(|name| Parameter::trained(name, &stored[&format!("{name}.0")]).unwrap());
        let mut adam = Adam::new(&parameters, settings, kernels).unwrap();
        for step in 1..=6 {
            let of = |parameter: &Parameter, kind| &stored[&format!("{}.{step}{kind}", parameter.name())];
            for parameter in &parameters {
                parameter.gradient().unwrap().set(of(parameter, ".gradient")).unwrap();
            }
            adam.step(step, |parameter| if parameter.name() == "a" { 0.1 } else { 0.03 }).unwrap();
            for parameter in &parameters {
                let gap = gap(parameter.value(), of(parameter, ""));
                assert!(gap < 1e-6, "{kernels:?}, step {step}: {} is off by {gap}", parameter.name());
                assert!(values(parameter.gradient().unwrap()).iter().all(|&value| value == 0.0));
            }
        }
    }
}

//! Keeps as many layers narrow as leave the labels alone.

use anyhow::{Result, bail};

/// The layers to keep wide and the share of labels that then `changed`: none if that is within
/// `limit`, else ever more of the most damaged.
pub fn widen(
    limit: f64,
    damages: impl FnOnce() -> Vec<f32>,
    mut changed: impl FnMut(&[usize]) -> Result<f64>,
) -> Result<(Vec<usize>, f64)> {
    let mut share = changed(&[])?;
    if share <= limit {
        return Ok((Vec::new(), share));
    }
    let damages = damages();
    let mut worst: Vec<usize> = (0..damages.len()).collect();
    worst.sort_by(|&a, &b| damages[b].total_cmp(&damages[a]));
    let mut counts = [16, 8, 4, 2, 1].map(|parts| worst.len().div_ceil(parts)).to_vec();
    counts.dedup();
    for count in counts {
        share = changed(&worst[..count])?;
        if share <= limit {
            return Ok((worst[..count].to_vec(), share));
        }
    }
    bail!(
        "even with every layer kept wide, quantising changes {:.1}% of the labels, and the limit is {:.1}%",
        100.0 * share,
        100.0 * limit
    )
}

#[cfg(test)]
mod tests {
    use super::widen;

    fn damages() -> Vec<f32> {
        (0..16).map(|layer| if [3, 11].contains(&layer) { layer as f32 } else { 0.01 }).collect()
    }

    #[test]
    fn a_harmless_rounding_widens_nothing() {
        assert_eq!(widen(0.02, damages, |_| Ok(0.02)).unwrap(), (vec![], 0.02));
    }

    #[test]
    fn only_the_layers_at_fault_are_widened() {
        let changed = |wide: &[usize]| Ok(if wide.contains(&3) && wide.contains(&11) { 0.0 } else { 0.3 });
        assert_eq!(widen(0.02, damages, changed).unwrap(), (vec![11, 3], 0.0));
    }

    #[test]
    fn a_loss_that_widening_cannot_mend_is_refused() {
        let message = widen(0.02, damages, |_| Ok(0.1)).unwrap_err().to_string();
        assert!(message.contains("10.0%") && message.contains("the limit is 2.0%"), "{message}");
    }
}

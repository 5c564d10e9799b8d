//! How far the shortcut is trusted, from texts that neither it nor the network has learned.

/// Of so many posts that do not pass, or that match a claim, the shortcut may be expected to lose one. Even in a feed of
/// no others, under 0.5% of decisions then change. With fewer validation texts of that kind, no cut is so safe.
pub const ONE_LOST_IN: usize = 250;
/// The margin also covers all but this share of the estimates' errors, so that it holds for a lower threshold too.
const BEYOND_MARGIN: f32 = 0.02;

/// The highest cut that a new value is below at most once in [`ONE_LOST_IN`] times.
pub fn safe_cut(mut values: Vec<f32>) -> Option<f32> {
    values.sort_by(f32::total_cmp);
    // A new value is as likely to fall into any of the gaps between these.
    let gaps_below = (values.len() + 1) / ONE_LOST_IN;
    Some(values[gaps_below.checked_sub(1)?])
}

/// `errors` are the whole model's log-odds less the estimates.
pub fn least_margin(mut errors: Vec<f32>) -> f32 {
    errors.sort_by(|a, b| b.total_cmp(a));
    errors.get((BEYOND_MARGIN * errors.len() as f32) as usize).map_or(0.0, |error| error.max(0.0))
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn a_safe_cut_loses_at_most_the_stated_share_of_new_values() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(0);
        for count in [ONE_LOST_IN, 499, 1200] {
            // Of values from 0 to 1, a cut loses its own size.
            let mut loss = || safe_cut((0..count).map(|_| random.random()).collect()).unwrap();
            let mean = (0..300).map(|_| loss()).sum::<f32>() / 300.0;
            assert!((0.5..1.15).contains(&(mean * ONE_LOST_IN as f32)), "{count}: {mean}");
        }
    }

    #[test]
    fn too_few_values_give_no_cut() {
        assert_eq!(safe_cut(vec![1.0; ONE_LOST_IN - 10]), None);
    }
}

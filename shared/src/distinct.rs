use std::collections::HashMap;
use std::hash::Hash;

/// Each distinct item once, in order, and for every item its place among those.
pub(crate) fn distinct<T: Hash + Eq + Clone>(items: &[T]) -> (Vec<T>, Vec<usize>) {
    let (mut firsts, mut known) = (Vec::new(), HashMap::new());
    let place = |item| {
        *known.entry(item).or_insert_with(|| {
            firsts.push(T::clone(item));
            firsts.len() - 1
        })
    };
    let places = items.iter().map(place).collect();
    (firsts, places)
}

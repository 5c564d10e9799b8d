//! Grouping in two steps: gathering the posts, which is slow, and adding up their results, which a page does again
//! after each mark.

use claimsift_core::matching::{GROUP_CUT, Gatherer, Members, Tally};
use claimsift_core::{Decision, Error, Match};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use crate::{Model, Result, from_json, readings, to_json};

#[wasm_bindgen]
pub struct Gathering(Gatherer);

#[wasm_bindgen]
impl Gathering {
    #[wasm_bindgen(constructor)]
    pub fn new(model: &Model) -> Result<Gathering> {
        Ok(Self(Gatherer::new(model.needed_matcher()?.clone())))
    }

    pub fn add(&mut self, model: &Model, packed: &[u8]) -> Result<()> {
        let readings = readings::unpack(packed, model.classifier.manifest())?;
        Ok(self.0.add(&Vec::from_iter(&readings))?)
    }

    /// `progress` is called with the share of the work that is done.
    pub fn groups(&self, progress: &js_sys::Function) -> String {
        to_json(&self.0.groups(GROUP_CUT, |share| drop(progress.call1(&JsValue::NULL, &share.into()))))
    }
}

#[wasm_bindgen]
impl Model {
    /// The same readings with the matcher's vectors, which those that took the shortcut lack.
    pub fn with_vectors(&self, packed: &[u8]) -> Result<Vec<u8>> {
        let mut readings = readings::unpack(packed, self.classifier.manifest())?;
        for reading in &mut readings {
            reading.query = self.needed_matcher()?.prepare(std::mem::take(&mut reading.query))?;
        }
        Ok(readings::pack(&readings))
    }
}

/// The parts of a result that a tally reads.
#[derive(Deserialize)]
struct Judged {
    decision: Decision,
    #[serde(default)]
    matches: Vec<Match>,
}

#[wasm_bindgen]
pub fn tally_groups(groups: &str, results: &str) -> Result<String> {
    let (groups, results): (Vec<Members>, Vec<Judged>) = (from_json(groups)?, from_json(results)?);
    if groups.iter().flat_map(|group| &group.posts).any(|&post| post >= results.len()) {
        return Err(Error::Input("these groups were made from other batches".into()).into());
    }
    let mut tally = Tally::default();
    results.iter().for_each(|result| tally.add(result.decision, &result.matches));
    Ok(to_json(&Vec::from_iter(groups.into_iter().map(|members| tally.group(members)))))
}

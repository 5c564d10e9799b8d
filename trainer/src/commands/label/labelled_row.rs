//! A row with its verdict. Its serialised form is a line of JSON Lines.

use claimsift_core::Verdict;
use claimsift_core::table::Row;
use serde::Serialize;

#[derive(Serialize)]
pub struct LabelledRow {
    #[serde(skip)]
    pub row: Row,
    #[serde(flatten)]
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token_ids: Option<Vec<Vec<u32>>>,
}

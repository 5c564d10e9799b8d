//! Readings end to end, each after its length as four little-endian bytes.

use claimsift_core::bundle::Manifest;
use claimsift_core::{Error, Reading, Result};

pub fn pack(readings: &[Reading]) -> Vec<u8> {
    let mut packed = Vec::new();
    for bytes in readings.iter().map(Reading::to_bytes) {
        packed.extend((bytes.len() as u32).to_le_bytes());
        packed.extend(bytes);
    }
    packed
}

pub fn unpack(mut packed: &[u8], model: &Manifest) -> Result<Vec<Reading>> {
    let mut readings = Vec::new();
    while !packed.is_empty() {
        let (bytes, rest) = packed
            .split_first_chunk()
            .and_then(|(length, rest)| rest.split_at_checked(u32::from_le_bytes(*length) as usize))
            .ok_or_else(|| Error::Input("these readings were altered; label the texts again".into()))?;
        readings.push(Reading::from_bytes(bytes, model)?);
        packed = rest;
    }
    Ok(readings)
}

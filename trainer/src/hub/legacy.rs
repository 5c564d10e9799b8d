//! `pytorch_model.bin` as PyTorch wrote it before 1.6, which candle does not read: a few pickles, then
//! each storage's length and bytes. Pickles are parsed, never run.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use candle_core::pickle::{Object, Stack, TensorInfo};
use candle_core::{Device, Tensor};

/// The first pickle, which holds a number.
pub const MAGIC: &[u8] = b"\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19.";

pub fn read(file: &[u8]) -> Result<HashMap<String, Tensor>> {
    let mut rest = file.strip_prefix(MAGIC).context("it is not a PyTorch checkpoint")?;
    let mut pickle = || {
        let mut stack = Stack::empty();
        stack.read_loop(&mut rest)?;
        stack.finalize()
    };
    let (_version, _system) = (pickle()?, pickle()?);
    let (Object::Dict(entries), Object::List(keys)) = (pickle()?, pickle()?) else {
        bail!("it does not hold a dictionary of tensors");
    };
    let infos = entries
        .into_iter()
        .filter_map(|(name, value)| value.into_tensor_info(name, Path::new("")).transpose());
    let infos = infos.collect::<Result<Vec<TensorInfo>, _>>()?;

    let mut tensors = HashMap::new();
    for key in keys {
        let path = format!("/{}", key.unicode().ok().context("a storage has no name")?);
        let users: Vec<&TensorInfo> = infos.iter().filter(|info| info.path == path).collect();
        let first = users.first().context("a storage belongs to no tensor")?;
        let bytes = first.storage_size.saturating_mul(first.dtype.size_in_bytes());
        let storage = rest.split_off(..size_of::<u64>()).and_then(|_| rest.split_off(..bytes));
        let storage = storage.context("it is cut short")?;
        for info in users {
            tensors.insert(info.name.clone(), view(storage, info).with_context(|| info.name.clone())?);
        }
    }
    Ok(tensors)
}

fn view(storage: &[u8], TensorInfo { layout, dtype, .. }: &TensorInfo) -> Result<Tensor> {
    let is_transposed = !layout.is_contiguous();
    ensure!(!is_transposed || (layout.dims().len() == 2 && layout.is_fortran_contiguous()), "it is strided");
    let length = layout.shape().elem_count().saturating_mul(dtype.size_in_bytes());
    // candle gives this offset in bytes.
    let bytes = storage.get(layout.start_offset()..).and_then(|bytes| bytes.get(..length));
    let mut dims = layout.dims().to_vec();
    if is_transposed {
        dims.reverse();
    }
    let tensor =
        Tensor::from_raw_buffer(bytes.context("it overruns its storage")?, *dtype, &dims, &Device::Cpu)?;
    Ok(if is_transposed { tensor.t()?.contiguous()? } else { tensor })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_checkpoint_that_is_cut_short_is_refused() {
        let file = include_bytes!("../../../tests/fixtures/marian/backward/pytorch_model.bin");
        assert_eq!(super::read(file).unwrap()["model.decoder.layers.0.fc1.weight"].dims(), [48, 32]);
        for length in (0..file.len()).step_by(1999) {
            assert!(super::read(&file[..length]).is_err(), "{length}");
        }
    }
}

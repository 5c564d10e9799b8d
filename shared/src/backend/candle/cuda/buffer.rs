//! Arrays on the card.

use bytemuck::Pod;
use candle_core::Tensor;

use super::card::{Card, Format, Span};
use crate::{Error, Result};

/// Clones share their memory. It returns to the driver's pool when the last is dropped, and is used again
/// only by work that is asked for after that.
#[derive(Clone)]
pub struct Buffer {
    owner: Tensor,
    pub span: Span,
    /// Says nothing of an uploaded list.
    pub format: Format,
}

impl Buffer {
    /// The memory of a contiguous f32 tensor.
    pub fn of(card: &dyn Card, tensor: &Tensor) -> Result<Self> {
        let Some((start, end)) = tensor.layout().contiguous_offsets() else {
            return Err(Error::Gpu("fused kernels need contiguous tensors".into()));
        };
        let address = card.address(tensor)? + 4 * start as u64;
        let span = Span { address, size: checked_size(end - start)?, element_bytes: 4 };
        Ok(Self { owner: tensor.clone(), span, format: Format::F32 })
    }

    pub fn empty(card: &dyn Card, count: usize, format: Format) -> Result<Self> {
        checked_size(count)?;
        let words = card.allocate((count * format.bytes()).div_ceil(4))?;
        Ok(Self { format, ..Self::of(card, &words)?.with_elements(count, format.bytes()) })
    }

    /// Several lists in one copy.
    pub fn upload<T: Pod, const LISTS: usize>(
        card: &dyn Card,
        lists: [&[T]; LISTS],
    ) -> Result<[Self; LISTS]> {
        let all = lists.concat();
        let words: &[f32] = bytemuck::cast_slice(&all);
        let whole =
            Self::of(card, &Tensor::new(words, card.device())?)?.with_elements(all.len(), size_of::<T>());
        let mut end = 0;
        Ok(lists.map(|list| {
            end += list.len();
            whole.slice(end - list.len(), list.len())
        }))
    }

    fn with_elements(self, count: usize, bytes: usize) -> Self {
        Self { span: Span { size: count as u32, element_bytes: bytes as u32, ..self.span }, ..self }
    }

    pub fn size(&self) -> usize {
        self.span.size as usize
    }

    pub fn thirds(&self) -> [Self; 3] {
        [0, 1, 2].map(|part| self.slice(part * self.size() / 3, self.size() / 3))
    }

    fn slice(&self, start: usize, count: usize) -> Self {
        let address = self.span.address + start as u64 * u64::from(self.span.element_bytes);
        Self { span: Span { address, size: count as u32, ..self.span }, ..self.clone() }
    }

    /// Only for a whole buffer of f32.
    pub fn to_matrix(&self, width: usize) -> Result<Tensor> {
        Ok(self.owner.reshape((self.size() / width, width))?)
    }
}

/// The kernels count in 32 bits.
fn checked_size(count: usize) -> Result<u32> {
    let too_large = || Error::Input("the batch is too large for a GPU; lower optimiser.batch".into());
    (count <= 1 << 31).then_some(count as u32).ok_or_else(too_large)
}

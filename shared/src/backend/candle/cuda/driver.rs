//! A real card: the kernels that `build.rs` compiled, and cuBLAS, on candle's stream.
#![allow(unsafe_code, reason = "the driver and cuBLAS take addresses")]

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::c_void;
use std::sync::Mutex;

use candle_core::cuda::WrapErr;
use candle_core::cuda::cudarc::cublas::{result as cublas, sys as blas};
use candle_core::cuda::cudarc::driver::{CudaFunction, DevicePtr, result as driver, sys};
use candle_core::{CudaDevice, DType, Device, Storage, Tensor};

use super::card::{Card, Format, Launch, Matrices, Product};
use crate::backend::candle::capability;
use crate::{Error, Result};

#[derive(Debug)]
pub struct Driver {
    device: Device,
    cuda: CudaDevice,
    capability: i32,
    functions: Mutex<HashMap<(Format, &'static str), CudaFunction>>,
}

impl Driver {
    pub fn new(cuda: &CudaDevice) -> Result<Self> {
        // SAFETY: candle and the kernels share one stream, so no event has anything to order.
        unsafe { cuda.disable_event_tracking() };
        keep_freed_memory(cuda)?;
        // cuBLAS may otherwise add up the parts of a long sum in the 16 bits of its output.
        let mode = blas::cublasMath_t::CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
        // SAFETY: the handle lives as long as the device.
        unsafe { blas::cublasSetMathMode(*cuda.cublas_handle().handle(), mode) }.result().w()?;
        Ok(Self {
            device: Device::Cuda(cuda.clone()),
            cuda: cuda.clone(),
            capability: capability::major(cuda)?,
            functions: Mutex::default(),
        })
    }

    fn function(&self, format: Format, kernel: &'static str) -> Result<sys::CUfunction> {
        let mut functions = self.functions.lock().expect("loading does not panic");
        let function = match functions.entry((format, kernel)) {
            Entry::Occupied(loaded) => loaded.into_mut(),
            Entry::Vacant(place) => {
                let (module, ptx) = match format {
                    Format::F32 => ("claimsift f32", include_str!(concat!(env!("OUT_DIR"), "/F32.ptx"))),
                    Format::Bf16 => ("claimsift bf16", include_str!(concat!(env!("OUT_DIR"), "/Bf16.ptx"))),
                    Format::F16 => ("claimsift f16", include_str!(concat!(env!("OUT_DIR"), "/F16.ptx"))),
                };
                self.cuda.cuda_stream().context().bind_to_thread().w()?;
                place.insert(self.cuda.get_or_load_custom_func(kernel, module, ptx)?.into_cuda_function())
            }
        };
        Ok(function.cu_function())
    }
}

/// The driver's pool otherwise gives its memory back whenever the host waits, and the next step maps it anew.
fn keep_freed_memory(cuda: &CudaDevice) -> Result<()> {
    let (stream, mut most) = (cuda.cuda_stream(), u64::MAX);
    if stream.context().has_async_alloc() {
        let threshold = sys::CUmemPool_attribute::CU_MEMPOOL_ATTR_RELEASE_THRESHOLD;
        // SAFETY: the device is open, and this attribute is a u64.
        unsafe {
            let pool = driver::device::get_mem_pool(stream.context().cu_device()).w()?;
            driver::mem_pool::set_attribute(pool, threshold, (&raw mut most).cast()).w()?;
        }
    }
    Ok(())
}

impl Card for Driver {
    fn device(&self) -> &Device {
        &self.device
    }

    fn capability(&self) -> i32 {
        self.capability
    }

    fn allocate(&self, count: usize) -> Result<Tensor> {
        // SAFETY: any bits are an f32.
        Ok(unsafe { Tensor::empty(count, DType::F32, &self.device) }?)
    }

    fn address(&self, tensor: &Tensor) -> Result<u64> {
        match &*tensor.storage_and_layout().0 {
            Storage::Cuda(storage) => {
                Ok(storage.as_cuda_slice::<f32>()?.device_ptr(&self.cuda.cuda_stream()).0)
            }
            _ => Err(Error::Gpu("a tensor is not on the card".into())),
        }
    }

    unsafe fn launch(&self, launch: &Launch) -> Result<()> {
        let &Launch { kernel, format, grid: [x, y], threads, arguments } = launch;
        let (function, stream) = (self.function(format, kernel)?, self.cuda.cuda_stream());
        let mut places: Vec<*mut c_void> =
            arguments.iter().map(|bytes| bytes.as_ptr().cast_mut().cast()).collect();
        stream.context().bind_to_thread().w()?;
        // SAFETY: passed on to the caller. The driver only copies from `places`.
        unsafe {
            driver::launch_kernel(function, (x, y, 1), (threads, 1, 1), 0, stream.cu_stream(), &mut places)
        }
        .map_err(|error| Error::Gpu(format!("the kernel {kernel} did not start: {error}")))
    }

    unsafe fn multiply(&self, product: &Product) -> Result<()> {
        let Product { a, b, c, m, n, k, count, alpha, beta } = product;
        let [alpha, beta] = [alpha, beta].map(|factor| std::ptr::from_ref(factor).cast());
        let handle = *self.cuda.cublas_handle().handle();
        let (sums, algorithm) =
            (blas::cublasComputeType_t::CUBLAS_COMPUTE_32F, blas::cublasGemmAlgo_t::CUBLAS_GEMM_DEFAULT);
        // SAFETY: passed on to the caller.
        #[rustfmt::skip]
        let outcome = unsafe {
            // The plain call chooses among more algorithms.
            if *count == 1 {
                cublas::gemm_ex(
                    handle, a.operation(), b.operation(), *m, *n, *k, alpha,
                    a.pointer(), a.data_type(), a.leading,
                    b.pointer(), b.data_type(), b.leading, beta,
                    c.pointer(), c.data_type(), c.leading, sums, algorithm,
                )
            } else {
                cublas::gemm_strided_batched_ex(
                    handle, a.operation(), b.operation(), *m, *n, *k, alpha,
                    a.pointer(), a.data_type(), a.leading, a.stride,
                    b.pointer(), b.data_type(), b.leading, b.stride, beta,
                    c.pointer(), c.data_type(), c.leading, c.stride, *count, sums, algorithm,
                )
            }
        };
        Ok(outcome.w()?)
    }
}

impl Matrices {
    fn pointer(&self) -> *mut c_void {
        self.span.address as *mut c_void
    }

    fn operation(&self) -> blas::cublasOperation_t {
        if self.transposed {
            blas::cublasOperation_t::CUBLAS_OP_T
        } else {
            blas::cublasOperation_t::CUBLAS_OP_N
        }
    }

    fn data_type(&self) -> blas::cudaDataType {
        match self.format {
            Format::F32 => blas::cudaDataType::CUDA_R_32F,
            Format::Bf16 => blas::cudaDataType::CUDA_R_16BF,
            Format::F16 => blas::cudaDataType::CUDA_R_16F,
        }
    }
}

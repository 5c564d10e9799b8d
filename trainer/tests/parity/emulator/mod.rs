//! A card that runs the CUDA kernels on the CPU. The C++ beside this file is compiled when a test first needs it.
#![allow(unsafe_code, reason = "it loads and calls a C++ library")]

use std::ffi::{CStr, CString, c_char};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, Mutex};

use candle_core::{Device, Storage, Tensor};
use claimsift_core::backend::candle::Kernels;
use claimsift_core::backend::candle::cuda::{Card, Format, Launch, Product};
use claimsift_core::{Error, Result};
use libloading::Library;

type Fault = *const c_char;
type LaunchFunction =
    unsafe extern "C" fn(*const c_char, Format, &[u32; 2], u32, *const [u64; 2], usize) -> Fault;
type MultiplyFunction = unsafe extern "C" fn(&Product) -> Fault;

/// The lock is for the library's globals.
static LIBRARY: LazyLock<Mutex<Library>> = LazyLock::new(|| {
    let (root, folder) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
    let library = folder.path().join("emulator.so");
    // A fortified `longjmp` refuses to change stacks.
    let status = Command::new("c++")
        .args(
            "-std=c++17 -O1 -shared -fPIC -U_FORTIFY_SOURCE -D_XOPEN_SOURCE=600 -fvisibility=hidden -I"
                .split(' '),
        )
        .arg(root.join("../shared/src/backend/candle/cuda/kernels"))
        .arg(root.join("tests/parity/emulator/library.cpp"))
        .arg("-o")
        .arg(&library)
        .status();
    assert!(status.expect("the emulator needs a C++ compiler").success());
    // SAFETY: loading it runs no code.
    Mutex::new(unsafe { Library::new(library) }.unwrap())
});

#[derive(Debug, Default)]
pub struct Emulator {
    capability: i32,
    /// The kernel in whose place the wrong one of `faulty.h` runs.
    wrong: &'static str,
    launches: AtomicUsize,
}

impl Emulator {
    pub fn new(capability: i32) -> &'static Self {
        Box::leak(Box::new(Self { capability, ..Self::default() }))
    }

    pub fn with_wrong(kernel: &'static str) -> &'static Self {
        Box::leak(Box::new(Self { capability: 8, wrong: kernel, ..Self::default() }))
    }

    pub fn kernels(&'static self) -> Kernels {
        Kernels::Cuda(self)
    }

    /// Of kernels and products, since this was last asked.
    pub fn take_launches(&self) -> usize {
        self.launches.swap(0, Ordering::Relaxed)
    }

    fn finish(&self, name: &str, fault: Fault) -> Result<()> {
        self.launches.fetch_add(1, Ordering::Relaxed);
        if fault.is_null() {
            return Ok(());
        }
        // SAFETY: a fault is a string literal.
        Err(Error::Gpu(format!("{name}: {}", unsafe { CStr::from_ptr(fault) }.to_string_lossy())))
    }
}

impl Card for Emulator {
    fn device(&self) -> &Device {
        &Device::Cpu
    }

    fn capability(&self) -> i32 {
        self.capability
    }

    /// These bits are a NaN in every format, so what a kernel fails to write shows.
    fn allocate(&self, count: usize) -> Result<Tensor> {
        Ok(Tensor::new(vec![f32::from_bits(u32::MAX); count], &Device::Cpu)?)
    }

    fn address(&self, tensor: &Tensor) -> Result<u64> {
        let Storage::Cpu(storage) = &*tensor.storage_and_layout().0 else {
            panic!("a tensor is not on the CPU")
        };
        Ok(storage.as_slice::<f32>()?.as_ptr() as u64)
    }

    unsafe fn launch(&self, launch: &Launch) -> Result<()> {
        let Launch { kernel, format, grid, threads, arguments } = *launch;
        let name = CString::new([if kernel == self.wrong { "wrong_" } else { "" }, kernel].concat()).unwrap();
        let library = LIBRARY.lock().unwrap();
        // SAFETY: the type is that of `library.cpp`, and the rest is passed on to the caller.
        self.finish(kernel, unsafe {
            let launch = library.get::<LaunchFunction>(b"launch\0").unwrap();
            launch(name.as_ptr(), format, &grid, threads, arguments.as_ptr(), arguments.len())
        })
    }

    unsafe fn multiply(&self, product: &Product) -> Result<()> {
        let library = LIBRARY.lock().unwrap();
        // SAFETY: the type is that of `cublas.h`, which checks the rest.
        self.finish("cuBLAS", unsafe { library.get::<MultiplyFunction>(b"multiply\0").unwrap()(product) })
    }
}

#[test]
fn the_emulator_reports_what_would_be_undefined_on_a_card() {
    let (card, values) = (Emulator::new(8), [0f32; 63]);
    let arguments = &[[values.as_ptr() as u64, values.len() as u64 | 4 << 32]];
    for (kernel, fault) in [
        ("reads_past_the_end", "out of bounds"),
        ("lacks_a_barrier_after_writing", "barrier is missing after"),
        ("lacks_a_barrier_before_writing", "barrier is missing before"),
        ("reads_unwritten_shared_memory", "before it is written"),
        ("leaves_before_a_barrier", "only some threads"),
        ("shuffles_with_half_a_warp", "only some lanes"),
        ("adam", "arguments do not fit"),
    ] {
        // SAFETY: the one argument is a span of `values`.
        let outcome = unsafe {
            card.launch(&Launch { kernel, format: Format::F32, grid: [2, 1], threads: 64, arguments })
        };
        let error = outcome.unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

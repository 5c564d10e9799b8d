use std::process::ExitCode;

/// Training allocates and frees large tensors at every step, which the system allocator hands back
/// to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    claimsift::commands::main()
}

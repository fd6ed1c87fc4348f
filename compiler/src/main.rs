/// Planners take and free whole rasters all the time. The system's allocator hands each back to the
/// kernel, and faulting the pages in again was a quarter of the drainage's time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    seasonc::cli::main()
}

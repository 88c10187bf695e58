//! The `hipify-rs` command.

use std::process::ExitCode;

fn main() -> ExitCode {
    heap::grow_in_large_steps();
    ExitCode::from(hipify_rs::cli::run(std::env::args_os().collect(), heap::ask_for_huge_pages))
}

/// A run is short, so growing the heap and faulting its pages in take a seventh of its processor time.
/// All of this is advice: nothing depends on its being taken.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod heap {
    /// Under glibc's highest threshold, so that a block of this size comes from the thread's own heap.
    const STEP: usize = 30 << 20;
    const HUGE_PAGE: usize = 2 << 20;
    /// Each thread wastes up to one huge page, which more threads than this would make felt.
    const MOST_THREADS: usize = 8;

    pub fn grow_in_large_steps() {
        let settings = [(libc::M_TOP_PAD, STEP), (libc::M_MMAP_THRESHOLD, STEP + HUGE_PAGE)];
        for (setting, bytes) in settings.into_iter().chain([(libc::M_TRIM_THRESHOLD, 4 * STEP)]) {
            // SAFETY: `mallopt` takes two integers, and no other thread is running yet.
            unsafe { libc::mallopt(setting, bytes as libc::c_int) };
        }
    }

    /// The block is never touched. Once it is freed, the thread's next allocations take its place.
    pub fn ask_for_huge_pages(threads: usize) {
        if threads > MOST_THREADS {
            return;
        }
        let mut block = Vec::<u8>::with_capacity(STEP);
        let start = block.as_mut_ptr().map_addr(|address| address.next_multiple_of(HUGE_PAGE));
        // SAFETY: the range lies within the block, and this advice changes no byte of it.
        unsafe { libc::madvise(start.cast(), STEP - HUGE_PAGE, libc::MADV_HUGEPAGE) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod heap {
    pub fn grow_in_large_steps() {}

    pub fn ask_for_huge_pages(_threads: usize) {}
}

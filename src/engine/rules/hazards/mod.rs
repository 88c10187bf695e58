//! Warnings about code that compiles for AMD and may not do the same. These rules edit nothing.

mod blas;
mod capability_tests;
mod clocks;
mod divergent_barriers;
mod divergent_shuffles;
mod enumerator_casts;
mod large_grids;
mod last_error;
mod shared_memory;
mod spin_waits;
mod torch_warps;
mod warp_width;

pub use warp_width::follows_wavefront;

pub const RULES: &[super::Rule] = &[
    (blas::apply, "check the types of its matrix product"),
    (capability_tests::apply, "check its test of the compute capability"),
    (clocks::apply, "check its use of `clock`"),
    (divergent_barriers::apply, "check that its barriers meet"),
    (divergent_shuffles::apply, "check that its warp functions meet"),
    (enumerator_casts::apply, "look for numbers that stand for enumerators"),
    (large_grids::apply, "check the size of its launch"),
    (last_error::apply, "check its use of the last error"),
    (shared_memory::apply, "check how much shared memory it asks for"),
    (spin_waits::apply, "look for a wait between threads"),
    (torch_warps::apply, "look for PyTorch's warp helpers"),
    (warp_width::apply, "check its warp width"),
];

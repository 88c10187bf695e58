//! Rules for code that nvcc and clang read differently.

pub mod amd_vector_code;
pub mod bare_returns;
pub mod built_in_indices;
pub mod c_bool;
pub mod method_qualifiers;
pub mod own_overloads;
pub mod shared_variables;
pub mod unroll_pragmas;

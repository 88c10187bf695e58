//! Rules for code that nvcc and clang read differently.

pub mod amd_vector_code;
pub mod bare_returns;
pub mod built_in_indices;
pub mod byte_casts;
pub mod c_bool;
pub mod constant_members;
pub mod dependent_templates;
pub mod device_methods;
pub mod matching_qualifiers;
pub mod method_qualifiers;
pub mod misplaced_qualifiers;
pub mod own_overloads;
pub mod random_states;
pub mod rtc_vectors;
pub mod run_time_arrays;
pub mod shared_variables;
pub mod standard_names;
pub mod temporary_references;
pub mod undeclared_kernels;
pub mod unnamed_classes;
pub mod unroll_pragmas;
pub mod vector_tags;
pub mod wide_shifts;

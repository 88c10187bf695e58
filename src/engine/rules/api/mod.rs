//! Rules that give the names, headers and calls of CUDA's libraries their HIP form.

pub mod absent_features;
pub mod c_library;
pub mod calls;
pub mod declared_values;
pub mod device_runtime;
pub mod discarded_statuses;
pub mod field_order;
pub mod handle_bits;
pub mod implied_includes;
pub mod includes;
pub mod launch_bounds;
pub mod launches;
pub mod loaded_names;
pub mod member_arguments;
pub mod merged_names;
pub mod missing_names;
pub mod names;
pub mod pasted_names;
pub mod plan_numbers;
pub mod ptx;
pub mod strings;
pub mod torch;
pub mod warp_size;

//! The flags that make clang compile code as nvcc does, where no header or rewrite can.

/// Under `_hipify/`.
pub const FILE: &str = "clang.rsp";

/// nvcc reads memory as it was written, whatever the types of the pointers. It returns from a function that falls off
/// its end, and lets a call pass a value that is not set. clang assumes that none of these happens.
pub const FLAGS: [&str; 4] =
    ["-fno-strict-aliasing", "-fno-strict-return", "-Xclang", "-no-enable-noundef-analysis"];

/// The response file.
pub fn contents() -> String {
    FLAGS.join(" ") + "\n"
}

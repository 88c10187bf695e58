#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| hipify_rs::fuzzing::source(bytes));

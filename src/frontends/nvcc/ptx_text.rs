//! What `-ptx` writes. Builds embed that file as a string, so the code object in it is text.
//! `include/hipify/host_api/modules.h` reads it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

const BYTES_IN_LINE: usize = 57;

pub fn of_code_object(object: &[u8]) -> Vec<u8> {
    let mut text = format!(
        "// hipify-rs code object, format 1, bytes {}\n\
         // This is code for AMD GPUs in base64, not PTX. A translated cuModuleLoadData takes it.\n",
        object.len()
    );
    for line in object.chunks(BYTES_IN_LINE) {
        STANDARD.encode_string(line, &mut text);
        text.push('\n');
    }
    text.into()
}

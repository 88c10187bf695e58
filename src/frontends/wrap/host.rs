//! What the host compiler needs for translated C and C++.

use std::process::{Command, Stdio};

use memchr::memmem;

use super::cache::Contents;
use crate::engine::compat;
use crate::engine::options::Options;
use crate::toolchain::gcc::{Argument, Call, for_clang};
use crate::toolchain::nvcc::at_least_17;
use crate::toolchain::{Compiler, LENIENCE};

/// Left to itself, rocThrust takes a host compiler's device for NVIDIA's or for the CPU.
const THRUST_SYSTEM: &str = "THRUST_DEVICE_SYSTEM";

/// The place of a search folder with what rocThrust lacks outside HIP.
pub const FOR_THRUST: &str = "_hipify/for-thrust";
const THRUST_PRELUDE: &str = "hipify-thrust-prelude.h";
const FIRST_HEADER: &str = "hipify/toolkit.h";

pub fn add_thrust_headers(contents: &mut Contents, options: &Options) {
    // ROCm 6 includes this header of NVIDIA's, and needs nothing from it.
    contents.files.insert(format!("{FOR_THRUST}/cuda/__cccl_config"), Vec::new());
    // ROCm 7 uses `thrust::swap` in headers that don't include it.
    let prelude = format!("#include \"../../{}/{FIRST_HEADER}\"\n#include <thrust/swap.h>\n", compat::FOLDER);
    contents.files.insert(format!("{FOR_THRUST}/{THRUST_PRELUDE}"), prelude.into());
    contents.add_compat_headers([FIRST_HEADER], options);
}

/// A project's `-Werror` with flags such as `-Wold-style-cast` is meant for its own code.
pub fn hide_warnings_of_our_headers(contents: &mut Contents) {
    for (_, text) in contents.files.iter_mut().filter(|(place, _)| place.starts_with(compat::FOLDER)) {
        text.splice(..0, *b"#pragma GCC system_header\n#line 1\n");
    }
}

/// `may_use_thrust` says that some branch of the unit includes Thrust.
pub fn adapt(call: &mut Call, may_use_thrust: bool) {
    // The host compiler doesn't know where ROCm is.
    let compiler = Compiler::find().ok();
    let folder = compiler.as_ref().and_then(Compiler::include_folder);
    call.arguments.push(Argument::Define("__HIP_PLATFORM_AMD__=1".into()));
    // HIP marks its status type `nodiscard`, and CUDA doesn't.
    call.arguments.push(Argument::Other("-Wno-unused-result".into()));
    call.arguments.extend(folder.map(|path| Argument::Folder { rank: 2, path: path.display().to_string() }));
    call.arguments.extend(flags_for_old_standard(call).iter().map(|flag| Argument::Other(flag.to_string())));
    if !may_use_thrust {
        return;
    }
    call.arguments.push(Argument::Define(format!("{THRUST_SYSTEM}_HIP=5")));
    if !call
        .arguments
        .iter()
        .any(|argument| matches!(argument, Argument::Define(text) if text.starts_with(THRUST_SYSTEM)))
    {
        call.arguments.push(Argument::Define(format!("{THRUST_SYSTEM}={THRUST_SYSTEM}_HIP")));
    }
    if let Some(compiler) = compiler.filter(|_| reads_rocprim(call)) {
        hand_to_clang(call, &compiler);
    }
}

/// CUDA's headers compile as C89 and C++98, and ROCm's don't.
fn flags_for_old_standard(call: &Call) -> &'static [&'static str] {
    let is_cxx = call.program.contains("++")
        || call.value("-x") == Some("c++")
        || call.sources().all(|(path, _)| !path.ends_with(".c"));
    let words = call.words();
    match words.iter().rev().map(String::as_str).find(|word| word.starts_with("-std=") || *word == "-ansi") {
        Some("-ansi" | "-std=c++98" | "-std=c++03" | "-std=gnu++98" | "-std=gnu++03") if is_cxx => {
            &["-std=gnu++11", "-Wno-narrowing", "-Wno-literal-suffix", "-Wno-reserved-user-defined-literal"]
        }
        Some("-ansi" | "-std=c89" | "-std=c90" | "-std=gnu89" | "-std=gnu90") if !is_cxx => {
            &["-std=gnu99", "-fgnu89-inline"]
        }
        _ => &[],
    }
}

/// Only the preprocessor knows, since shared headers often include Thrust under `#ifdef __CUDACC__`.
fn reads_rocprim(call: &Call) -> bool {
    let reading = call.arguments.iter().filter(|argument| !argument.is_about_output());
    let mut command = Command::new(&call.program);
    command.args(reading.flat_map(Argument::words)).args(["-M", "-MG", "-w"]).stderr(Stdio::null());
    command.output().is_ok_and(|done| memmem::find(&done.stdout, b"/rocprim/").is_some())
}

/// gcc can't read rocPRIM, which rocThrust's types include. The file stays plain C++, so as under NVIDIA's
/// toolkit it may hold and copy device vectors, and can launch nothing.
fn hand_to_clang(call: &mut Call, compiler: &Compiler) {
    let command = compiler.command();
    let own_flags = command.get_args().map(|word| Argument::Other(word.to_string_lossy().into()));
    let (mut arguments, mut standard) = (Vec::from_iter(own_flags), None);
    let language = |value: &str| Argument::Valued { flag: "-x", value: value.into() };
    for argument in call.arguments.drain(..) {
        match &argument {
            Argument::Other(flag) if flag.starts_with("-std=") => {
                standard = flag.strip_prefix("-std=").map(String::from)
            }
            Argument::Other(flag)
                if flag == "-Werror" || for_clang(std::slice::from_ref(flag)).next().is_none() => {}
            Argument::Source { .. } => arguments.extend([language("c++"), argument, language("none")]),
            _ => arguments.push(argument),
        }
    }
    arguments.push(Argument::Forced { flag: "-include", path: THRUST_PRELUDE.into() });
    // A function that only device code calls names it with no test of the compiler.
    arguments.push(Argument::Define("__builtin_amdgcn_wavefrontsize()=64".into()));
    let flags = [format!("-std={}", at_least_17(standard.as_deref())), "-fPIC".into()];
    arguments
        .extend(flags.into_iter().chain(LENIENCE.iter().map(|flag| flag.to_string())).map(Argument::Other));
    *call = Call { program: compiler.program().to_string_lossy().into(), arguments };
}

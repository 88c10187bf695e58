//! Reads nvcc's command line.

use std::collections::VecDeque;

use super::flags::{self, Effect, Flag, Setting, Takes};
use super::invocation::{Invocation, Language, Operand, Phase};
use super::words::{split_list, split_words};
use crate::error::{Error, Result};

/// Reads the arguments after the program's name. `read` gives the arguments in an option file, and is the only I/O.
pub fn parse(arguments: &[String], read: &mut dyn FnMut(&str) -> Result<Vec<String>>) -> Result<Invocation> {
    let mut parser = Parser { rest: arguments.iter().cloned().collect(), ..Parser::default() };
    while let Some(argument) = parser.rest.pop_front() {
        parser.argument(argument)?;
        while let Some(file) = parser.option_files.pop() {
            read(&file)?.into_iter().rev().for_each(|word| parser.rest.push_front(word));
        }
    }
    match parser.unknown.filter(|_| !parser.forwards_unknown) {
        Some(flag) => Err(Error::new(format!("`{flag}` is not a flag of nvcc"))
            .help(format!("if it is the host compiler's, write `-Xcompiler {flag}`"))),
        None => Ok(parser.call),
    }
}

#[derive(Default)]
struct Parser {
    call: Invocation,
    rest: VecDeque<String>,
    option_files: Vec<String>,
    /// The first flag that isn't nvcc's. The flag that allows it may come later.
    unknown: Option<String>,
    forwards_unknown: bool,
}

/// The flag that an argument names, and the value that it carries.
pub(super) fn recognise(argument: &str) -> Option<(&'static Flag, Option<&str>)> {
    let body = argument.strip_prefix("--").or_else(|| argument.strip_prefix('-'))?;
    let (name, value) = body.split_once('=').map_or((body, None), |(name, value)| (name, Some(value)));
    if let Some(flag) = flags::find(name) {
        return (value.is_none() || flag.takes != Takes::Nothing).then_some((flag, value));
    }
    let (letter, value) = argument[1..].split_at_checked(1)?;
    // `-march=native` and `-traditional` are the host compiler's.
    let is_plausible = !"mt".contains(letter) || value.bytes().all(|byte| byte.is_ascii_digit());
    flags::find(letter).filter(|_| flags::JOINED.contains(&letter) && is_plausible).zip(Some(Some(value)))
}

/// nvcc hands paths to a shell, so builds may quote them twice.
fn unquoted(path: &str) -> String {
    path.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(path).to_owned()
}

impl Parser {
    fn argument(&mut self, argument: String) -> Result<()> {
        if let Some(file) = argument.strip_prefix('@') {
            self.option_files.push(file.into());
            return Ok(());
        }
        if !argument.starts_with('-') || argument == "-" {
            self.call.operands.extend((!argument.is_empty()).then(|| Operand::File(unquoted(&argument))));
            return Ok(());
        }
        let Some((flag, joined)) = recognise(&argument) else {
            self.unknown.get_or_insert_with(|| argument.clone());
            self.host_flag(argument);
            return Ok(());
        };
        let value = match (flag.takes, joined) {
            (Takes::Nothing, _) => Some(String::new()),
            (_, Some(value)) => Some(value.to_owned()),
            (_, None) => self.rest.pop_front(),
        };
        let failed = |cause: &str| Error::new(format!("`{argument}` {cause}"));
        let value = value.ok_or_else(|| failed("needs a value"))?;
        if flag.takes == Takes::Switch && value != "true" && value != "false" {
            return Err(failed(&format!("takes true or false, not `{value}`")));
        }
        let values = if flag.takes == Takes::List { split_list(&value) } else { vec![value] };
        for value in values {
            self.apply(flag.effect, value).map_err(|cause| failed(&cause))?;
        }
        Ok(())
    }

    fn apply(&mut self, effect: Effect, value: String) -> Result<(), String> {
        match effect {
            Effect::Dropped => {}
            Effect::Refused(why) => return Err(format!("can't be done for AMD GPUs: {why}")),
            Effect::Stop(phase) => self.stop_at(phase),
            Effect::All(flag) => self.call.common.push(format!("{flag}{value}")),
            Effect::Hip(flag) => self.call.hip.push(format!("{flag}{value}")),
            Effect::Host(flag) => self.call.host.push(format!("{flag}{value}")),
            Effect::Sets(setting) => return self.set(setting, value),
        }
        Ok(())
    }

    fn stop_at(&mut self, phase: Phase) {
        self.call.phase = self.call.phase.min(phase);
    }

    fn host_flag(&mut self, flag: String) {
        if flag.starts_with("-Wl,") || flag.starts_with("-l") {
            self.call.operands.push(Operand::LinkFlag(flag));
        } else {
            self.call.host.push(flag);
        }
    }

    fn set(&mut self, setting: Setting, value: String) -> Result<(), String> {
        let call = &mut self.call;
        let is_on = value == "true";
        let takes = |values: &str| Err(format!("takes {values}, not `{value}`"));
        // nvcc hands these values to a shell, which splits them and takes their quotes off.
        let words = || split_words(&value);
        let path = || unquoted(&value);
        match setting {
            Setting::Architecture => return self.architectures(&value),
            Setting::Archiver => call.archiver = Some(path()),
            Setting::ArchiverOptions => call.archiver_options.extend(words()),
            Setting::CompileRelocatable(is_relocatable) => {
                call.is_relocatable = is_relocatable;
                self.stop_at(Phase::Compile);
            }
            Setting::CompilerOptions => words().into_iter().for_each(|flag| self.compiler_option(flag)),
            Setting::DefaultStream => match value.as_str() {
                "legacy" | "null" | "per-thread" => call.has_stream_per_thread = value == "per-thread",
                _ => return takes("legacy, null or per-thread"),
            },
            Setting::Dependencies(kind) => {
                call.dependencies.kind = Some(kind);
                if !kind.ends_with('D') {
                    self.stop_at(Phase::Dependencies);
                }
            }
            Setting::DependencyFile => call.dependencies.file = Some(path()),
            Setting::DependencyTarget => call.dependencies.target = Some(value),
            Setting::DeviceDebug => call.debugs_device = true,
            Setting::DeviceOptimize => call.optimizes_device = true,
            Setting::DryRun => call.is_dry_run = true,
            Setting::Errors => match value.as_str() {
                "all-warnings" => call.common.push("-Werror".into()),
                "reorder" | "deprecated-declarations" | "conversion" => {
                    call.hip.push(format!("-Werror={value}"));
                }
                "cross-execution-space-call"
                | "default-stream-launch"
                | "ext-lambda-captures-this"
                | "missing-launch-bounds" => {}
                _ if self.forwards_unknown => call.host.push(format!("-Werror={value}")),
                _ => return takes("a kind of warning such as all-warnings"),
            },
            Setting::FastMath => call.arithmetic.is_fast = true,
            Setting::FlushDenormals => call.arithmetic.flushes_denormals = Some(is_on),
            Setting::ForwardUnknown => self.forwards_unknown = true,
            Setting::FuseMultiplyAdd => call.arithmetic.fuses = Some(is_on),
            Setting::HostCompiler => call.host_compiler = Some(path()),
            Setting::Language => {
                call.language = Some(match value.as_str() {
                    "c" => Language::C,
                    "c++" => Language::Cxx,
                    "cu" => Language::Cuda,
                    _ => return takes("c, c++ or cu"),
                });
            }
            Setting::Library => call.operands.push(Operand::LinkFlag(format!("-l{}", path()))),
            Setting::Link(flag) => call.operands.push(Operand::LinkFlag(format!("{flag}{}", path()))),
            Setting::LinkerOptions => {
                let flags = words().into_iter().flat_map(|word| ["-Xlinker".into(), word]);
                call.operands.extend(flags.map(Operand::LinkFlag));
            }
            Setting::Machine if value == "64" => {}
            Setting::Machine => return takes("64"),
            Setting::NoDeviceLink => call.omits_device_link = true,
            Setting::Optimize if !value.starts_with(|c: char| c.is_ascii_alphanumeric()) => {
                return takes("a level");
            }
            Setting::Optimize => call.host.push(format!("-O{value}")),
            Setting::OptionsFile => self.option_files.push(path()),
            Setting::Output => call.output = Some(path()),
            Setting::OutputFolder => call.output_folder = Some(path()),
            Setting::PhonyTargets => call.dependencies.has_phony_targets = true,
            Setting::PreciseDivide => call.arithmetic.divides_precisely = Some(is_on),
            Setting::PreciseRoot => call.arithmetic.takes_roots_precisely = Some(is_on),
            Setting::PtxasOptions => {
                for word in words() {
                    match word.trim_start_matches('-') {
                        "v" | "verbose" => call.hip.push(flags::RESOURCE_USAGE.into()),
                        "fmad=false" => call.arithmetic.fuses = Some(false),
                        _ => {}
                    }
                }
            }
            Setting::Quiet => {
                call.is_quiet = true;
                call.common.push("-w".into());
            }
            Setting::Relocatable => call.is_relocatable = is_on,
            Setting::RunArguments => call.run_arguments.extend(words()),
            Setting::Runtime => call.omits_runtime = value == "none",
            Setting::Search(flag) => call.common.extend([flag.into(), path()]),
            Setting::Standard if value.contains("++") => call.standard = Some(value),
            Setting::Standard => return takes("a dialect such as c++17"),
            Setting::Verbose => call.is_verbose = true,
        }
        Ok(())
    }

    /// `-Xcompiler -Wl,-rpath,DIR` has been split at its commas, as nvcc splits it; it is joined again.
    fn compiler_option(&mut self, flag: String) {
        match self.call.operands.last_mut() {
            Some(Operand::LinkFlag(open)) if open == "-Wl" || open == "-Wl,-rpath" => {
                open.extend([",", &flag]);
            }
            _ if flag == "-Wl" => self.call.operands.push(Operand::LinkFlag(flag)),
            _ => self.host_flag(flag),
        }
    }

    /// Reads `sm_80`, `gfx942`, `arch=compute_80,code=[sm_80,compute_80]` and the like.
    fn architectures(&mut self, value: &str) -> Result<(), String> {
        let names =
            value.split([',', ';', '=', '[', ']', '"', '\'', '\\', ' ']).filter(|name| !name.is_empty());
        for name in names.filter(|name| !["arch", "code", "all", "all-major", "native"].contains(name)) {
            let number = ["sm_", "compute_", "lto_"].iter().find_map(|prefix| name.strip_prefix(prefix));
            match number.and_then(|number| number.trim_end_matches(['a', 'f']).parse::<u16>().ok()) {
                Some(number) => self.call.cuda_archs.push(u32::from(number) * 10),
                None if name.starts_with("gfx") => self.call.amd_targets.push(name.into()),
                None => {
                    return Err(format!("names `{name}`, which is no architecture such as sm_80 or gfx90a"));
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Result<Invocation> {
        parse(&split_words(line), &mut |name| Ok(vec![format!("-DFROM={name} file")]))
    }

    fn flags(line: &str, language: Language) -> String {
        parsed(line).unwrap().compile_flags(language).join("|")
    }

    #[test]
    fn no_name_has_two_meanings() {
        for flag in flags::FLAGS {
            for name in [flag.long, flag.short] {
                assert_eq!(flags::find(name).unwrap().long, flag.long);
            }
        }
    }

    #[test]
    fn values_come_in_every_spelling() {
        let expected = "-O2|-DA=1|-DB|-I|a b|-I|c|-isystem|e|-include|f|-std=c++20";
        for line in [
            "-O2 -DA=1,B '-Ia b,c' -isystem e -include f -std c++20 -m64 -t0",
            "-O 2 -D A=1 -D=B -I 'a b' -I=c -isystem=e -include=f --std=c++20 -m 64",
            "--optimize=2 --define-macro A=1,B --include-path '\"a b\",c' --system-include e --pre-include f \
             -std=c++14 --std c++20",
        ] {
            assert_eq!(flags(line, Language::Cxx), expected, "{line}");
        }
        assert_eq!(
            flags("-DA -optf x,y @z -DB", Language::C),
            "-DA|-DFROM=x file|-DFROM=y file|-DFROM=z file|-DB"
        );
    }

    #[test]
    fn host_flags_stay_out_of_device_code() {
        let line = "-O2 -Xcompiler '-fPIC -ffast-math,-fno-gnu-unique' -std=c++11";
        let hip = flags(line, Language::Cuda);
        assert!(hip.starts_with("-O3|-Xarch_host|-O0|-fPIC|"), "{hip}");
        assert!(hip.contains("|-Xarch_host|-O2|-fPIC|-Xarch_host|-ffast-math|-W"), "{hip}");
        assert!(hip.ends_with("|-std=c++17"));
        assert_eq!(flags(line, Language::C), "-O2|-fPIC|-ffast-math|-fno-gnu-unique");
    }

    #[test]
    fn fast_math_gives_way_to_its_parts() {
        let has = |line, flag| flags(line, Language::Cuda).contains(flag);
        assert!(has("--use_fast_math", "flush-denormals") && has("--use_fast_math", "no-hip-fp32"));
        assert!(!has("--use_fast_math", "-ffast-math"));
        assert!(!has("-ftz=false --use_fast_math", "flush-denormals"));
        assert!(!has("--use_fast_math -prec-sqrt true", "no-hip-fp32"));
        assert!(
            has("-fmad=false", "-ffp-contract=off") && has("-Xptxas -O3,--fmad=false", "-ffp-contract=off")
        );
    }

    #[test]
    fn the_code_sees_an_architecture_of_the_build() {
        let arch = |line| parsed(line).unwrap().cuda_arch(800);
        let many =
            "-gencode arch=compute_70,code=[sm_70,sm_75] -gencode=arch=compute_90a,code=\\\"sm_90a\\\"";
        assert_eq!(arch(many), Some(750));
        assert_eq!(arch("-arch=sm_90 -code sm_100"), Some(900));
        assert_eq!(arch("-arch=native"), None);
        assert_eq!(parsed("-arch=gfx942 --offload-arch=gfx90a:xnack-").unwrap().amd_targets.len(), 2);
    }

    #[test]
    fn link_flags_keep_their_order() {
        let call =
            parsed("-ldl,m a.o -Xlinker -z,now -Xcompiler -Wl,-rpath,lib -lineinfo -L x -shared").unwrap();
        let text = |operand: &Operand| match operand {
            Operand::File(text) | Operand::LinkFlag(text) => text.clone(),
        };
        let line = call.operands.iter().map(text).collect::<Vec<_>>().join(" ");
        assert_eq!(line, "-ldl -lm a.o -Xlinker -z -Xlinker now -Wl,-rpath,lib -Lx -shared");
    }

    #[test]
    fn mistakes_are_named() {
        for (line, message) in [
            ("-Wall a.cu", "`-Wall` is not a flag of nvcc"),
            ("-march=native", "`-march=native` is not a flag"),
            ("-c=1", "is not a flag"),
            ("-é", "is not a flag"),
            ("a.cu -o", "`-o` needs a value"),
            ("-rdc a.cu", "takes true or false, not `a.cu`"),
            ("-arch=sm_", "no architecture"),
            ("-m32", "takes 64"),
            ("-O -G", "takes a level"),
            ("--optix-ir", "can't be done for AMD GPUs"),
        ] {
            let error = parsed(line).unwrap_err().to_string();
            assert!(error.contains(message), "{line}: {error}");
        }
        assert_eq!(parsed("-Wall -forward-unknown-to-host-compiler").unwrap().host, ["-Wall"]);
    }
}

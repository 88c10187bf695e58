//! The phases that take several files: links, device links and archives.

use std::fs;
use std::path::Path;
use std::process::Command;

use super::{Driver, mpi, parts, with_extension};
use crate::error::{Error, Result};
use crate::frontends::Exit;
use crate::frontends::toolkit::Toolkit;
use crate::frontends::wrap::{Objects, members};
use crate::fs::{Attempt, behind_link, replace_file};
use crate::report::terminal;
use crate::toolchain::Targets;
use crate::toolchain::gcc::for_clang;
use crate::toolchain::nvcc::{Invocation, Language, Operand, Phase};

impl Driver<'_> {
    /// Compiles the sources among the inputs, then links or archives everything.
    pub(super) fn build_whole(&self, scratch: &Path) -> Result<Exit> {
        let call = self.call;
        let default = match call.phase {
            Phase::DeviceLink => "a_dlink.o",
            Phase::Archive => "a.a",
            _ => "a.out",
        };
        let output = call.output.clone().unwrap_or_else(|| self.in_output_folder(default));
        let (mut files, mut words) = (Vec::new(), Vec::new());
        for operand in &call.operands {
            let (Operand::File(word) | Operand::LinkFlag(word)) = operand;
            let mut word = word.clone();
            if let Operand::File(file) = operand {
                if let Some(language) = call.language_of(file) {
                    word = scratch
                        .join(format!("{}-{}", files.len(), with_extension(file, "o")))
                        .display()
                        .to_string();
                    let target = call.output.clone().unwrap_or_else(|| with_extension(file, "o"));
                    step!(self.compile(file, language, Some(&word), &target));
                }
                files.push(word.clone());
            }
            words.push(word);
        }
        match call.phase {
            Phase::Archive => self.archive(&files, &output, scratch),
            Phase::DeviceLink => self.link_device_code(files, &words, &output, scratch),
            Phase::Run if is_program(&files, call) => self.run_program(&files[0]),
            Phase::Run => {
                step!(self.link(words, &output, scratch));
                self.run_program(&output)
            }
            _ => self.link(words, &output, scratch),
        }
    }

    fn run_program(&self, path: &str) -> Result<Exit> {
        self.runner.run(&Path::new(".").join(path).display().to_string(), &self.call.run_arguments)
    }

    fn run(&self, command: &Command) -> Result<Exit> {
        let (program, words) = parts(command);
        self.runner.run(&program, &words)
    }

    /// Takes a file that a step left in the scratch folder to its place.
    pub(super) fn deliver(&self, made: &Path, output: &str, convert: fn(&[u8]) -> Vec<u8>) -> Result<Exit> {
        self.write(output, || Ok(convert(&fs::read(made).reading(made)?)))
    }

    pub(super) fn write(&self, output: &str, contents: impl FnOnce() -> Result<Vec<u8>>) -> Result<Exit> {
        if !self.call.is_dry_run {
            let output = behind_link(Path::new(if output == "-" { "/dev/stdout" } else { output }));
            replace_file(&output, &contents()?, &output)?;
        }
        Ok(Exit::DONE)
    }

    fn archive(&self, objects: &[String], output: &str, scratch: &Path) -> Result<Exit> {
        let draft = scratch.join("library.a");
        let mut command = Command::new(self.call.archiver.as_deref().unwrap_or("ar"));
        command.args(&self.call.archiver_options).arg("qcs").arg(&draft).args(objects);
        step!(self.run(&command));
        self.deliver(&draft, output, <[u8]>::to_vec)
    }

    /// The compiler, set to link the relocatable device code of these objects, for the GPUs that it is for.
    fn device_linker(&self, objects: &Objects) -> Result<Command> {
        let targets = match Vec::from_iter(objects.targets.iter().cloned()).join(",") {
            names if names.is_empty() => self.targets()?,
            names => Targets::parse(&names)?,
        };
        let mut command = self.compiler.hip(&targets);
        command.args(["-fgpu-rdc", "--hip-link", "--no-offload-new-driver", self.call.device_optimization()]);
        Ok(command)
    }

    /// Makes the object that lets any host linker take relocatable device code.
    fn link_device_code(
        &self,
        files: Vec<String>,
        words: &[String],
        output: &str,
        scratch: &Path,
    ) -> Result<Exit> {
        let libraries = words.iter().filter(|word| word.starts_with("-l") || word.starts_with("-L"));
        let inputs = self
            .runner
            .libraries()?
            .replace(&files.into_iter().chain(libraries.cloned()).collect::<Vec<_>>());
        if let Some(missing) = inputs
            .iter()
            .find(|word| !word.starts_with('-') && !self.call.is_dry_run && !Path::new(word).exists())
        {
            return Err(Error::at(missing, "there is no such file"));
        }
        let objects = Objects::of_link(&inputs);
        if !objects.need_device_link() && !self.call.is_dry_run {
            // The build still expects an object.
            let mut command = self.compiler.command();
            return self.run(command.args(["-w", "-c", "-x", "c++", "/dev/null", "-o", output]));
        }
        // clang has no such step, but it makes that object as the last member of a static library.
        let draft = scratch.join("device.a");
        let mut command = self.device_linker(&objects)?;
        command.args(["-Wno-unused-command-line-argument", "--emit-static-lib", "-x", "none"]);
        step!(self.run(command.args(inputs).arg("-o").arg(&draft)));
        self.deliver(&draft, output, |archive| members(archive).pop().unwrap_or_default().to_vec())
    }

    /// Under `-v` and `--dryrun` the last line is the link as nvcc prints it, from which builds take CUDA's libraries.
    fn link(&self, words: Vec<String>, output: &str, scratch: &Path) -> Result<Exit> {
        let (call, exit) = (self.call, self.run_linker(words, output, scratch)?);
        if let Some(toolkit) = Toolkit::active().filter(|_| call.is_verbose || call.is_dry_run) {
            let runtime = (!call.omits_runtime).then_some("cudart_static");
            terminal::tell(&toolkit.link_line(&self.host_compiler(Language::Cxx), output, runtime));
        }
        Ok(exit)
    }

    fn run_linker(&self, mut words: Vec<String>, output: &str, scratch: &Path) -> Result<Exit> {
        let call = self.call;
        let is_partial = words.iter().any(|word| word == "-r");
        if !call.omits_runtime && !is_partial {
            words.extend(["-lcudart", "-lrt", "-lpthread", "-ldl"].map(String::from));
        }
        let inputs = words.clone();
        words.extend(["-o", output].map(String::from));
        let mut words = self.runner.with_rocm_libraries(&words)?;
        // nvcc's own group makes the order of libraries free, and builds rely on it. Groups don't nest.
        if !words.iter().any(|word| word.contains("--start-group") || word.ends_with("-(")) {
            words.insert(0, "-Wl,--start-group".into());
            words.push("-Wl,--end-group".into());
        }
        let objects = Objects::of_link(&words);
        let is_unknown = objects.targets.is_empty() && call.is_relocatable && call.is_dry_run;
        let links_device_code =
            (objects.need_device_link() || is_unknown) && !call.omits_device_link && !is_partial;
        let host_compiler = self.host_compiler(Language::Cxx);
        // Only gcc reads its own intermediate code, and only MPI's wrapper knows MPI's libraries.
        if objects.use_gccs_lto || mpi::is_wrapper(&host_compiler) {
            let device_code = links_device_code.then(|| scratch.join("device.o").display().to_string());
            if let Some(object) = &device_code {
                let files = inputs.iter().filter(|word| !word.starts_with('-') && Path::new(word).is_file());
                step!(self.link_device_code(files.cloned().collect(), &inputs, object, scratch));
            }
            return self.run(Command::new(host_compiler).args(&call.host).args(device_code).args(words));
        }
        let mut command =
            if links_device_code { self.device_linker(&objects)? } else { self.compiler.command() };
        command.args(for_clang(&call.host).filter(|flag| !flag.starts_with("-O")));
        command.args(["-Wno-unused-command-line-argument", "-Wno-unknown-warning-option", "-x", "none"]);
        self.run(command.args(words))
    }
}

/// `nvcc -run ./program` only runs it.
fn is_program(files: &[String], call: &Invocation) -> bool {
    let is_linkable = |file: &str| crate::engine::tree_path::has_extension(file, &["o", "obj", "a", "so"]);
    matches!(files, [file] if !is_linkable(file) && call.output.is_none())
}

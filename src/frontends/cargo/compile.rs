//! Compiles a translated tree to a static library or to code objects.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{self, Command};
use std::{env, fs};

use super::record::Record;
use super::{Build, Output, script, translate};
use crate::engine::clang_flags;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::frontends::cuda_api::Library;
use crate::fs::{Attempt, Digest, Fingerprint, OWN_FOLDER, TreePath, read_source, write_if_changed};
use crate::toolchain::{self, Compiler, Language, Targets, joined};

const RELOCATABLE: &str = "-fgpu-rdc";

pub fn code_objects(build: &Build) -> Result<Vec<PathBuf>> {
    let session = Session::new(build)?;
    let mut steps = Vec::new();
    for source in session.tree.sources.iter().filter(|path| Language::by_name(path) == Some(Language::Hip)) {
        let mut command = session.hip();
        command.args(["--offload-device-only", "--gpu-bundle-output"]);
        let name = source.strip_prefix(&session.tree.source_root).unwrap_or(source);
        steps.push(session.step(command, source, &session.tree.root.join(name).with_extension("hsaco"))?);
    }
    session.run(steps, "code-objects")
}

pub fn library(build: &Build, name: &str) -> Result<Output> {
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.+".contains(c)) {
        return Err(Error::new(format!("`{name}` is not a name for a library, such as `kernels`")));
    }
    let session = Session::new(build)?;
    let folder = session.tree.root.join(OWN_FOLDER).join("objects");
    let mut steps = Vec::new();
    for source in &session.tree.sources {
        let command = match Language::of_file(source)? {
            Some(Language::Hip) => session.hip(),
            language => session.host(language == Some(Language::Cxx))?,
        };
        // An archive knows its members by file name alone.
        let unique = Digest::of(source.as_os_str().as_encoded_bytes()).to_string();
        let object = format!("{}-{}.o", source.file_stem().unwrap_or_default().display(), &unique[..16]);
        steps.push(session.step(command, source, &folder.join(object))?);
    }
    let mut objects = session.run(steps, "objects")?;
    if build.compiling.flags.iter().any(|flag| flag == RELOCATABLE) {
        objects = vec![session.link_device_code(&objects, folder.join("linked.o"))?];
    }

    let archived = session.cc().cpp(true).out_dir(&folder).objects(objects).try_compile(name);
    archived.map_err(|cause| Error::new(format!("cannot make the library {name}: {cause}")))?;
    if build.compiling.links_cudart {
        session.build_cudart(&folder)?;
    }
    for folder in session.compiler.library_folders() {
        build.cargo().say("rustc-link-search", format_args!("native={}", folder.display()));
    }
    for library in &session.tree.libraries {
        build.cargo().say("rustc-link-lib", format_args!("dylib={library}"));
    }
    Ok(session.tree)
}

struct Session<'a> {
    build: &'a Build,
    tree: Output,
    compiler: Compiler,
    targets: Targets,
    /// Any source may read any header, by a name that a macro makes.
    headers: Digest,
}

/// One run of a compiler.
struct Step {
    command: Command,
    source: PathBuf,
    size: usize,
    object: TreePath,
    /// Covers all that decides the object.
    recipe: Digest,
}

impl<'a> Session<'a> {
    fn new(build: &'a Build) -> Result<Self> {
        let tree = translate::run(build, Some(&build.compiling))?;
        build.cargo().watch_variables(toolchain::VARIABLES);
        let mut headers = Fingerprint::default();
        for path in &tree.headers {
            headers.bytes(path.as_os_str().as_encoded_bytes()).bytes(read_source(path)?);
        }
        Ok(Self {
            build,
            tree,
            compiler: Compiler::find()?,
            targets: targets(build)?,
            headers: headers.finish(),
        })
    }

    fn hip(&self) -> Command {
        let mut command = self.compiler.hip(&self.targets);
        command.args(clang_flags::FLAGS);
        command.arg("-O3").args(toolchain::LENIENCE).args(cfg!(unix).then_some("-fPIC")).args(cross_target());
        self.add_preprocessor_flags(&mut command);
        command.args(&self.build.compiling.flags);
        command
    }

    /// The host's compiler, as `CC`, `CXX` and their flags choose it.
    fn host(&self, is_cxx: bool) -> Result<Command> {
        let mut cc = self.cc();
        if is_cxx {
            cc.cpp(true).std("c++17");
        }
        let tool = cc.warnings(false).try_get_compiler();
        let mut command =
            tool.map_err(|cause| Error::new(format!("no host compiler: {cause}")))?.to_command();
        self.add_preprocessor_flags(&mut command);
        command.args(self.compiler.include_folder().map(|folder| joined("-isystem", &folder)));
        Ok(command)
    }

    fn cc(&self) -> cc::Build {
        let mut cc = cc::Build::new();
        cc.cargo_metadata(!self.build.is_silent).cargo_warnings(!self.build.is_silent);
        if env::var_os("TARGET").is_none() {
            cc.target(env!("HIPIFY_TARGET")).host(env!("HIPIFY_TARGET")).opt_level(3).debug(false);
        }
        cc
    }

    fn add_preprocessor_flags(&self, command: &mut Command) {
        let (named, source_folders) = self.tree.include_dirs.split_at(self.tree.named_include_dirs);
        command.args(named.iter().map(|folder| joined("-I", folder)));
        // Searched last, so that a header of the project never hides a system one unasked.
        command.args(source_folders.iter().map(|folder| joined("-idirafter", folder)));
        command.args(&self.build.compiling.defines);
    }

    fn step(&self, mut command: Command, source: &Path, object: &Path) -> Result<Step> {
        command.arg("-c").arg(source).arg("-o").arg(object);
        let text = read_source(source)?;
        let installed = fs::metadata(command.get_program()).and_then(|program| program.modified()).ok();
        let mut recipe = Fingerprint::default();
        recipe.digest(self.headers).bytes(&text).bytes(format!("{command:?} {installed:?}"));
        let name = object.strip_prefix(&self.tree.root).ok().and_then(TreePath::new);
        let object = name.ok_or_else(|| Error::at(object, "it lies outside the output folder"))?;
        Ok(Step { command, source: source.to_owned(), size: text.len(), object, recipe: recipe.finish() })
    }

    /// Runs the steps whose objects are out of date. Returns every object.
    fn run(&self, mut steps: Vec<Step>, kind: &str) -> Result<Vec<PathBuf>> {
        let root = &self.tree.root;
        let objects: Vec<_> = steps.iter().map(|step| step.object.under(root)).collect();
        if objects.is_empty() {
            let sources = self.tree.original_root.join(".");
            return Err(Error::new(format!("there is nothing to compile in {}", sources.display())));
        }
        for folder in objects.iter().filter_map(|object| object.parent()) {
            fs::create_dir_all(folder).writing(folder)?;
        }
        let mut recipes = BTreeMap::new();
        if let Some(step) = steps.iter().find(|step| recipes.insert(&step.object, step.recipe).is_some()) {
            return Err(Error::new(format!("two sources would both be compiled to {}", step.object)));
        }
        let mut record = Record::load(root, kind);
        record.keep_only(&recipes)?;

        steps.retain(|step| !record.has(&step.object));
        // The largest go first, so that no core waits for one of them at the end.
        steps.sort_by_key(|step| Reverse(step.size));
        let (commands, steps): (Vec<_>, Vec<_>) =
            steps.into_iter().map(|step| (step.command, (step.source, step.object, step.recipe))).unzip();
        script::jobs().run(commands, |index, done| {
            let (source, object, recipe) = &steps[index];
            self.judge(&done, &format!("compile {}", source.display()))?;
            record.add(object.clone(), *recipe)
        })?;
        Ok(objects)
    }

    fn build_cudart(&self, folder: &Path) -> Result<()> {
        let (source, mut cc) = (folder.join("cudart.c"), self.cc());
        let options = Options {
            rocm: self.compiler.release().unwrap_or(self.tree.options.rocm),
            ..self.tree.options.clone()
        };
        write_if_changed(&source, &Library::Runtime.source(&options)?)?;
        cc.flags(Library::FLAGS)
            .flags(self.compiler.include_folder().map(|folder| joined("-isystem", &folder)));
        let built = cc.warnings(false).out_dir(folder).file(&source).try_compile(Library::Runtime.name());
        built.map_err(|cause| Error::new(format!("cannot make the library cudart: {cause}")))
    }

    /// rustc's linker knows nothing of device code, so relocatable code is linked before it is archived.
    fn link_device_code(&self, objects: &[PathBuf], linked: PathBuf) -> Result<PathBuf> {
        let mut command = self.compiler.hip(&self.targets);
        command
            .args([RELOCATABLE, "--hip-link", "-no-hip-rt", "-r", "-O3", "-x", "none"])
            .args(cross_target());
        let done = command.args(objects).arg("-o").arg(&linked).output();
        self.judge(&done.failed_to("run", self.compiler.program())?, "link the device code").map(|()| linked)
    }

    /// Passes on what a compiler said, with the original files' names.
    fn judge(&self, done: &process::Output, action: &str) -> Result<()> {
        let said = self.with_original_names(&String::from_utf8_lossy(&done.stderr));
        if !done.status.success() {
            let action = self.with_original_names(action);
            return Err(Error::new(format!(
                "cannot {action} for {} ({})\n{said}",
                self.targets, done.status
            )));
        }
        // Each pass of the compiler repeats them.
        let mut warnings: Vec<_> = said.lines().filter(|line| line.contains(": warning: ")).collect();
        warnings.sort_unstable();
        warnings.dedup();
        warnings.into_iter().for_each(|warning| self.build.cargo().warn(warning));
        Ok(())
    }

    fn with_original_names(&self, text: &str) -> String {
        let translated = format!("{}{MAIN_SEPARATOR}", self.tree.root.display());
        let original = self.tree.original_root.join("").display().to_string();
        let mut pieces = text.split(&translated);
        let mut renamed = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let is_ours = piece.trim_start_matches("../").starts_with(OWN_FOLDER);
            renamed.extend([if is_ours { &translated } else { &original }, piece]);
        }
        renamed
    }
}

/// Whoever builds the crate knows the GPU better than its author, so the environment wins.
fn targets(build: &Build) -> Result<Targets> {
    let archs = &build.compiling.archs;
    let named = (!archs.is_empty()).then(|| Targets::parse(&archs.join(","))).transpose()?;
    Ok(Targets::of_environment()?.or(named).or_else(Targets::installed).unwrap_or_else(|| {
        let guess = Targets::fallback();
        build
            .cargo()
            .warn(format_args!("no AMD GPU was found: compiling for {guess}; set AMDGPU_TARGETS to choose"));
        guess
    }))
}

fn cross_target() -> Option<String> {
    let target = env::var("TARGET").ok().filter(|target| env::var("HOST").as_ref() != Ok(target))?;
    Some(format!("--target={target}"))
}

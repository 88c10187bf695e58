//! Writes the tree that a [`Build`] describes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Build, Compiling, Output, Settings, Sources, script};
use crate::engine::compat;
use crate::error::{Error, Result};
use crate::fs::absolute;
use crate::load::config::{Config, CudaArch, FILE_NAME, RocmChoice, Setting};
use crate::load::{Included, Input, Inputs, Role};
use crate::output::Tree;
use crate::report::{Level, Levels, Summary};
use crate::toolchain::Language;

const RUNTIME_LIBRARY: &str = "amdhip64";

/// `compiling` says how the tree will be compiled, if it will be.
pub fn run(build: &Build, compiling: Option<&Compiling>) -> Result<Output> {
    let cargo = build.cargo();
    let config = configure(&build.sources)?;
    let root = match &build.out_dir {
        Some(folder) => absolute(folder)?,
        None => default_folder(&build.sources, compiling)?,
    };

    let mut inputs = Inputs::find(&config.paths, &config.selection(), Some(&root))?;
    let named: BTreeSet<_> = inputs.files.iter().map(|input| input.path.clone()).collect();
    let source_folders: Vec<_> = config.paths.iter().filter(|path| path.is_dir()).cloned().collect();
    let included = Included::find(&inputs, &[&config.include_dirs[..], &source_folders].concat())?;
    let named_root = absolute(&inputs.root)?;
    included.complete(&mut inputs)?;
    let source_root = root.join(named_root.strip_prefix(absolute(&inputs.root)?).unwrap_or(Path::new("")));

    cargo.watch_tree(&inputs, &config.include_dirs, &root);
    config.file.iter().chain(&config.mappings).for_each(|path| cargo.watch(path));
    if config.rocm_version == Some(RocmChoice::Installed) {
        cargo.watch_variables(&["ROCM_PATH", "HIPCXX"]);
    }
    for (path, why) in &inputs.skipped {
        cargo.warn(format_args!("skipped {}: {why}", path.display()));
    }

    let mut summary = write(&config, &inputs, &root, &mut |note| cargo.warn(note))?;
    let levels = Levels::new(&config);
    summary.diagnostics.retain(|diagnostic| levels.of(diagnostic.code) != Level::Allow);
    cargo.show(&summary.diagnostics, &inputs.root);

    let is_unit = |input: &Input| {
        let stands_alone = config.paths.contains(&input.path) || !included.contains(&input.path);
        named.contains(&input.path) && Language::by_name(&input.path).is_some() && stands_alone
    };
    let is_header =
        |input: &Input| included.contains(&input.path) || (input.role == Role::Source && !is_unit(input));
    let files = |is_wanted: &dyn Fn(&Input) -> bool| -> Vec<_> {
        inputs.files.iter().filter(|input| is_wanted(input)).map(|input| input.output.under(&root)).collect()
    };
    let mut headers = files(&is_header);
    headers.extend(summary.compat_headers.iter().map(|header| root.join(compat::FOLDER).join(header)));

    let mut include_dirs = Vec::new();
    add_translated_folders(&config.include_dirs, &inputs, &root, &mut include_dirs)?;
    let named_include_dirs = include_dirs.len();
    add_translated_folders(&source_folders, &inputs, &root, &mut include_dirs)?;
    Ok(Output {
        sources: files(&is_unit),
        options: config.options(&mut drop)?,
        source_root,
        headers,
        include_dirs,
        named_include_dirs,
        libraries: libraries(&summary),
        diagnostics: summary.diagnostics,
        original_root: inputs.root,
        root,
    })
}

/// `hipify.toml` under the builder's settings.
fn configure(sources: &Sources) -> Result<Config> {
    let file = sources.config.clone().or_else(|| package_config(sources.paths.first()));
    let mut config = file.map_or_else(|| Ok(Config::default()), |file| Config::read(&file))?;
    if !sources.paths.is_empty() {
        config.paths.clone_from(&sources.paths);
    }
    if config.paths.is_empty() {
        return Err(Error::new("there is nothing to translate").help("name a file or folder with `source`"));
    }
    config.exclude.extend_from_slice(&sources.exclude);
    config.include_dirs.extend_from_slice(&sources.include_dirs);
    // A script that is shared with CUDA may name the toolkit's headers, which HIP's replace.
    config.include_dirs.retain(|folder| !folder.join("crt/host_config.h").is_file());

    let Settings { warp, cuda_arch, rocm_version } = &sources.settings;
    config.warp = warp.or(config.warp);
    if let Some(arch) = cuda_arch {
        config.cuda_arch = Some(CudaArch::parse(&arch.to_string()).map_err(Error::new)?);
    }
    if let Some(release) = rocm_version {
        config.rocm_version = Some(RocmChoice::parse(release).map_err(Error::new)?);
    }
    Ok(config)
}

/// A file above the package would be missing once the package is published.
fn package_config(source: Option<&PathBuf>) -> Option<PathBuf> {
    let package = absolute(Path::new("")).ok()?;
    let source = source.and_then(|source| absolute(source).ok()).unwrap_or_default();
    let within = source.strip_prefix(package).unwrap_or(Path::new(""));
    within.ancestors().map(|folder| folder.join(FILE_NAME)).find(|file| file.is_file())
}

/// A folder holds one tree, compiled in one way, so each build of a script that differs gets its own.
fn default_folder(sources: &Sources, compiling: Option<&Compiling>) -> Result<PathBuf> {
    static TAKEN: Mutex<Vec<(Sources, Option<Compiling>)>> = Mutex::new(Vec::new());

    let unset =
        || Error::new("OUT_DIR is not set").help("outside a build script, name a folder with `out_dir`");
    let out = script::out_dir().ok_or_else(unset)?;
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    let fits = |(tree, way): &(Sources, Option<Compiling>)| {
        tree == sources && way.as_ref().zip(compiling).is_none_or(|(old, new)| old == new)
    };
    let index = taken.iter().position(fits).unwrap_or(taken.len());
    if index == taken.len() {
        taken.push((sources.clone(), None));
    }
    if compiling.is_some() {
        taken[index].1 = compiling.cloned();
    }
    Ok(if index == 0 { out.join("hip") } else { out.join(format!("hip-{}", index + 1)) })
}

fn write(config: &Config, inputs: &Inputs, root: &Path, note: &mut dyn FnMut(String)) -> Result<Summary> {
    let translator = config.translator(&inputs.root, note)?;
    let tree = Tree {
        // Nothing under OUT_DIR is the user's.
        force: script::is_generated(root),
        ..Tree::new(&translator, inputs, root)
    };
    Ok(tree.write::<()>()?.summary)
}

/// Adds the place in the output of each folder that has one.
fn add_translated_folders(
    folders: &[PathBuf],
    inputs: &Inputs,
    root: &Path,
    translated: &mut Vec<PathBuf>,
) -> Result<()> {
    let original_root = absolute(&inputs.root)?;
    for folder in folders {
        if let Ok(within) = absolute(folder)?.strip_prefix(&original_root) {
            let folder: PathBuf = root.iter().chain(within).collect();
            if folder.is_dir() && !translated.contains(&folder) {
                translated.push(folder);
            }
        }
    }
    Ok(())
}

fn libraries(summary: &Summary) -> Vec<String> {
    // A library's first linker name is its main one; the rest are static and side libraries.
    let twins = summary.libraries.iter().filter_map(|library| library.links.values().next());
    let others: BTreeSet<_> = twins.map(String::as_str).filter(|name| *name != RUNTIME_LIBRARY).collect();
    [RUNTIME_LIBRARY].into_iter().chain(others).map(String::from).collect()
}

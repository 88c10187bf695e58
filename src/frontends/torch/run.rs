//! One call of `hipify()`.

use std::path::PathBuf;

use super::job::{FileResult, Job};
use super::places::Planner;
use super::request::{Folders, Request};
use super::selection::Selection;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::options::Options;
use crate::error::{Error, Result};
use crate::load::config::Config;
use crate::load::{self, Inputs, Role, Search, Translator};
use crate::output::Tree;

#[derive(Default)]
pub struct Outcome {
    pub results: Vec<FileResult>,
    /// Their files are named from `root`.
    pub diagnostics: Vec<Diagnostic>,
    pub root: PathBuf,
    pub warnings: Vec<String>,
    /// The files and folders that didn't exist before, each folder ahead of what it holds.
    pub created: Vec<PathBuf>,
}

/// The files that a request names, as the project has them. Writes nothing.
pub fn list_files(request: &Request) -> Result<Vec<PathBuf>> {
    let request = Request { output_directory: request.project_directory.clone(), ..request.clone() };
    let roots = Selection::new(&request, &Folders::new(&request)?).roots()?;
    let mut paths: Vec<_> = roots.into_iter().map(|root| root.path).collect();
    paths.sort();
    Ok(paths)
}

/// The diagnostics alone. Writes nothing.
pub fn scan(request: &Request, config: &Config) -> Result<Outcome> {
    let request = Request { output_directory: request.project_directory.clone(), ..request.clone() };
    let folders = Folders::new(&request)?;
    let (translator, warnings) = translator(config, &folders)?;
    let job = Job::read(&request, &folders, &translator)?;
    let mut translations = job.no_translations();
    job.translate(&mut translations, |_| true);
    Ok(Outcome {
        diagnostics: job.diagnostics(&translations),
        root: folders.root.clone(),
        warnings,
        ..Outcome::default()
    })
}

pub fn hipify(request: &Request, config: &Config) -> Result<Outcome> {
    let folders = Folders::new(request)?;
    let (translator, mut warnings) = translator(config, &folders)?;
    if folders.has_copy() {
        copy_project(&folders)?;
    }
    let mut job = Job::read(request, &folders, &translator)?;
    let mut planner = Planner::new(&folders, request.is_pytorch_extension)?;
    let mut translations = job.no_translations();
    let has_output = job.choose_outputs(&planner, &mut translations);
    let places = job.place_outputs(&mut planner, &has_output)?;
    job.translate(&mut translations, |file| has_output[file]);

    let products = job.products(&places, &translations);
    let created = products.missing_paths();
    let results = job.results(&places, &products.write()?);
    warnings.append(&mut planner.warnings);
    Ok(Outcome {
        results,
        diagnostics: job.diagnostics(&translations),
        root: folders.root.clone(),
        warnings,
        created,
    })
}

fn translator(config: &Config, folders: &Folders) -> Result<(Translator, Vec<String>)> {
    let mut notes = Vec::new();
    let mut search = Search::new(&folders.root, &folders.searched)?;
    // A wrong guess would send an include to another file's output.
    search.guesses = false;
    Ok((config.translator_with(search, &mut |note| notes.push(note))?, notes))
}

/// Keeps the output folder's copy of the project level with it, losing no edit that was made there.
fn copy_project(folders: &Folders) -> Result<()> {
    let paths = std::slice::from_ref(&folders.project);
    let mut inputs = Inputs::find(
        paths,
        &load::Selection { all_files: true, ..Default::default() },
        Some(&folders.output),
    )?;
    inputs.files.iter_mut().for_each(|input| input.role = Role::Verbatim);
    let translator = Translator::new(Options::default(), Vec::new(), Search::default());
    let copied = Tree::new(&translator, &inputs, &folders.output).write::<()>();
    // This front end has no such flag.
    let reword =
        |error: Error| Error::new(error.to_string().replace("overwrite with --force", "delete those files"));
    copied.map(drop).map_err(reword)
}

//! One compile: its files translated into the cache, and the command that compiles them there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, Stdio};

use super::cache::{self, Contents};
use super::reach::{Location, Reached, SearchFolder};
use super::{computed, device_warnings, host, identity, prelude};
use crate::engine::clang_flags;
use crate::engine::diagnostic::Diagnostic;
use crate::engine::lex::bom_length;
use crate::engine::mapping::LibrarySet;
use crate::engine::{Engine, compat};
use crate::error::Result;
use crate::fs::{Attempt, depfile};
use crate::load::{Provider, Translator};
use crate::toolchain::gcc::{Argument, Call};

const IMPLICIT: &str = "hipify/implicit.h";

/// A computed include may lead to a file with another.
const MOST_PROBES: usize = 16;

pub struct Unit {
    pub call: Call,
    /// Files are named as the compiler names them. None is from a system folder.
    pub diagnostics: Vec<Diagnostic>,
    /// `None` where nothing needs translation, and the call is the user's own.
    pub mirror: Option<Mirror>,
    /// Some branch includes Thrust.
    pub may_use_thrust: bool,
}

/// The translated files in the cache.
pub struct Mirror {
    top: String,
    /// For each place, the original's name, and whether it is a system header.
    originals: BTreeMap<String, (String, bool)>,
}

/// The folders of a call that exist, in the order of the search.
pub fn search_folders(call: &Call) -> Result<Vec<SearchFolder>> {
    let mut folders = Vec::new();
    for argument in &call.arguments {
        if let Argument::Folder { rank, path } = argument
            && Path::new(path).is_dir()
        {
            let location = Location::of_folder(path)?;
            folders.push(SearchFolder { rank: *rank, owner: Provider::of(&location.real), location });
        }
    }
    // A folder that is also a system folder is searched only as one.
    let system: BTreeSet<_> = folders
        .iter()
        .filter(|folder| folder.is_system())
        .map(|folder| folder.location.place.clone())
        .collect();
    folders.retain(|folder| folder.is_system() || !system.contains(&folder.location.place));
    folders.sort_by_key(|folder| folder.rank);
    Ok(folders)
}

impl Unit {
    /// `is_verbatim` picks, by their places, the files that the settings keep from translation.
    /// `unseen` is what decides the object and is not in the call.
    pub fn new(
        call: &Call,
        folders: &[SearchFolder],
        translator: &Translator,
        is_verbatim: &dyn Fn(&str) -> bool,
        unseen: &str,
    ) -> Result<Self> {
        let mut builder = Builder::start(call, folders, translator, is_verbatim)?;
        let mut translated = builder.translate()?;
        for _ in 0..MOST_PROBES {
            if builder.reach.computing_folders.is_empty() || !builder.probe(&translated.contents)? {
                break;
            }
            translated = builder.translate()?;
        }
        let Translated { mut contents, diagnostics, is_needed, may_use_thrust } = translated;
        if !is_needed && !call.is_hip() {
            return Ok(Self { call: call.clone(), diagnostics, mirror: None, may_use_thrust });
        }
        let quieting = device_warnings::macros(call);
        if !quieting.is_empty() {
            let is_own = |place: &str| builder.reach.files.get(place).is_some_and(|file| !file.is_system);
            device_warnings::mark(
                contents.files.iter_mut().filter(|(place, _)| is_own(place)).map(|(_, text)| text).collect(),
            );
        }
        if call.has(&["-E"]) {
            contents.files.insert(identity::PLACE.into(), identity::header(call, &contents, unseen));
        }
        let reads_thrust_on_host = may_use_thrust && !call.is_hip();
        if reads_thrust_on_host {
            host::add_thrust_headers(&mut contents, builder.engine.options());
        }
        if !call.is_hip() && !call.has(&["-E"]) {
            host::hide_warnings_of_our_headers(&mut contents);
        }
        let top = cache::store(&contents)?;
        let mut call = builder.call(&top, false);
        call.arguments.extend(
            reads_thrust_on_host
                .then(|| Argument::Folder { rank: 3, path: format!("{top}/{}", host::FOR_THRUST) }),
        );
        call.arguments.extend(quieting);
        let files = builder.reach.files.into_iter();
        let originals = files.map(|(place, file)| (place, (file.location.spelled, file.is_system))).collect();
        Ok(Self { call, diagnostics, mirror: Some(Mirror { top, originals }), may_use_thrust })
    }
}

struct Builder<'a> {
    engine: &'a Engine,
    is_verbatim: &'a dyn Fn(&str) -> bool,
    reach: Reached<'a>,
    call: Call,
    /// For the arguments that name a file of the mirror, by index, its place.
    places: BTreeMap<usize, String>,
    /// The files that no `#include "name"` leads to, less the sources.
    brought_in: Vec<String>,
}

struct Translated {
    contents: Contents,
    diagnostics: Vec<Diagnostic>,
    /// Whether compiling the originals would give something else.
    is_needed: bool,
    may_use_thrust: bool,
}

impl<'a> Builder<'a> {
    fn start(
        call: &Call,
        folders: &'a [SearchFolder],
        translator: &'a Translator,
        is_verbatim: &'a dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let engine = translator.engine()?;
        let (mut reach, mut arguments) = (Reached::new(translator, folders), call.arguments.clone());
        let mut prelude = prelude::take_macros(&mut arguments, engine.mappings());
        let (mut kept, mut places, mut brought_in) = (Vec::new(), BTreeMap::new(), Vec::new());
        for argument in arguments {
            let place = match &argument {
                Argument::Source { path, is_hip } => match Location::of_file(path)? {
                    Some(file) => reach.add(file.clone(), *is_hip).map(|()| Some(file.place))?,
                    // A device, or the compiler's to report.
                    None => None,
                },
                Argument::Forced { path, .. } => {
                    let place = match Location::of_file(path)? {
                        Some(file) if !reach.is_projects(&file) => None,
                        Some(file) => reach.add(file.clone(), false).map(|()| Some(file.place))?,
                        None => reach.add_included(&Location::of_folder("")?, path)?,
                    };
                    if place.is_none() && engine.mappings().header(path).is_some() {
                        prelude += &format!("#include <{path}>\n");
                        continue;
                    }
                    brought_in.extend(place.clone());
                    place
                }
                _ => None,
            };
            places.extend(place.map(|place| (kept.len(), place)));
            kept.push(argument);
        }
        if !prelude.is_empty() {
            reach.made.insert(prelude::PLACE.into(), prelude);
            brought_in.push(prelude::PLACE.into());
        }
        let call = Call { program: call.program.clone(), arguments: kept };
        Ok(Self { engine, is_verbatim, reach, call, places, brought_in })
    }

    /// Adds a file that includes all the others, so that the engine takes them for one translation unit.
    fn add_joiner(&mut self) {
        let names = self.brought_in.iter().chain(self.places.values());
        let text = names.map(|name| format!("#include \"{name}\"\n")).collect();
        let name = if self.call.is_hip() { "_hipify-unit.cu" } else { "_hipify-unit.cpp" };
        self.reach.made.extend((!self.brought_in.is_empty()).then(|| (name.into(), text)));
    }

    fn translate(&mut self) -> Result<Translated> {
        self.add_joiner();
        let (engine, is_verbatim) = (self.engine, self.is_verbatim);
        let texts: BTreeMap<_, _> = self.reach.survey(|survey| {
            let texts = survey.files.iter().filter_map(|file| {
                let source = file.source()?;
                let translation =
                    if is_verbatim(&file.name) { Default::default() } else { survey.translation(source) };
                let original = translation.output.is_none().then(|| source.bytes().to_vec());
                Some((file.name.clone(), (translation, original.unwrap_or_default())))
            });
            texts.collect()
        })?;
        let (mut contents, mut diagnostics, mut is_needed) = (Contents::default(), Vec::new(), false);
        let mut headers = BTreeSet::from_iter(self.compiles_cuda().then_some(IMPLICIT));
        let mut libraries = LibrarySet::default();
        for (place, (translation, original)) in texts {
            let (spelled, is_quiet) = match self.reach.files.get(&place) {
                Some(file) => (file.location.spelled.as_str(), file.is_system),
                None if place == prelude::PLACE => ("<command line>", true),
                None if place.starts_with(computed::PLACE) => ("<include of a macro>", true),
                None => continue,
            };
            is_needed |= translation.output.is_some() || !translation.libraries.is_empty();
            libraries = libraries | translation.libraries;
            headers.extend(translation.compat_headers);
            contents.files.insert(place, named(&translation.output.unwrap_or(original), spelled));
            // As in a report, repeats on one line count once.
            let mut seen = BTreeSet::new();
            let is_shown = |found: &Diagnostic| {
                !is_quiet && seen.insert((found.line, found.code, found.message.clone()))
            };
            let renamed = |found| Diagnostic { file: spelled.into(), ..found };
            diagnostics.extend(translation.diagnostics.into_iter().filter(is_shown).map(renamed));
        }
        contents.add_compat_headers(headers, self.reach.translator.options());
        contents.folders.extend(self.project_folders().map(|folder| folder.location.place.clone()));
        contents.folders.extend(self.reach.passed_folders.iter().cloned());
        let may_use_thrust =
            libraries.iter().any(|library| engine.mappings().library(library).id == "thrust");
        Ok(Translated { contents, diagnostics, is_needed, may_use_thrust })
    }

    /// False for a host file, and for one that was written in HIP.
    fn compiles_cuda(&self) -> bool {
        self.call.is_hip() && self.call.sources().all(|(path, _)| !path.ends_with(".hip"))
    }

    fn project_folders(&self) -> impl Iterator<Item = &'a SearchFolder> + use<'a> {
        self.reach.folders.iter().filter(|folder| folder.owner == Provider::Project)
    }

    /// Asks the preprocessor what each `#include MACRO` means. Returns whether that added a file.
    fn probe(&mut self, contents: &Contents) -> Result<bool> {
        let mut call = self.call(&cache::store(contents)?, true);
        call.arguments.retain(|argument| !argument.is_about_output());
        let mut command = Command::new(&call.program);
        command
            .args(call.words())
            .args(["-MM", "-MG", "-w", "-D", computed::PROBING])
            .args(call.is_hip().then_some("--offload-host-only"));
        // Whatever is wrong with the code, the compile will say.
        let output = command.stderr(Stdio::null()).output().failed_to("run", Path::new(&call.program))?;

        let mut folders = self.reach.computing_folders.clone();
        folders.extend(self.project_folders().map(|folder| folder.location.clone()));
        let known = self.reach.files.len() + self.reach.made.len();
        for need in depfile::parse(&output.stdout).into_iter().flat_map(|rule| rule.needs) {
            let need = String::from_utf8_lossy(&need);
            if let Some((place, text)) = computed::file_for(&need, self.engine.mappings()) {
                self.brought_in
                    .extend(self.reach.made.insert(place.clone(), text).is_none().then_some(place));
                continue;
            }
            let within = |folder: &Location| need.strip_prefix(folder.real.to_str()?)?.strip_prefix('/');
            let holders = folders.iter().filter_map(|folder| Some((folder, within(folder)?)));
            let Some((folder, name)) = holders.min_by_key(|(_, name)| name.len()) else { continue };
            // The cache may lie in a folder of the project.
            if !cache::holds(&need) {
                let before = self.reach.files.len();
                let place = self.reach.add_included(folder, name)?;
                self.brought_in.extend(place.filter(|_| self.reach.files.len() > before));
            }
        }
        Ok(self.reach.files.len() + self.reach.made.len() > known)
    }

    /// The call with the mirror's files and folders in place of the originals.
    fn call(&self, top: &str, is_probe: bool) -> Call {
        let mirrored = |place: &str| format!("{top}/{place}");
        // nvcc reads the runtime's header before anything else.
        let runtime = match self.compiles_cuda() {
            true => mirrored(&format!("{}/{IMPLICIT}", compat::FOLDER)),
            false => "hip/hip_runtime.h".to_owned(),
        };
        let mut forced = Vec::from_iter(self.call.is_hip().then_some(runtime));
        forced.extend(self.reach.made.get(prelude::PLACE).map(|_| mirrored(prelude::PLACE)));
        forced.extend((self.call.has(&["-E"]) && !is_probe).then(|| mirrored(identity::PLACE)));
        let mut arguments = Vec::new();
        if self.compiles_cuda() && !self.call.words().iter().any(|word| word == clang_flags::FLAGS[3]) {
            arguments.extend(clang_flags::FLAGS.map(|flag| Argument::Other(flag.into())));
        }
        for (index, argument) in self.call.arguments.iter().enumerate() {
            if matches!(argument, Argument::Forced { .. } | Argument::Source { .. }) {
                arguments.extend(forced.drain(..).map(|path| Argument::Forced { flag: "-include", path }));
            }
            let replaced = match (argument, self.places.get(&index)) {
                (Argument::Folder { .. }, _) => continue,
                (Argument::Forced { flag, .. }, Some(place)) => {
                    Argument::Forced { flag, path: mirrored(place) }
                }
                (Argument::Source { path, is_hip }, Some(place)) => {
                    // For `__BASE_FILE__` and the unit's name in debug information, which `#line` doesn't reach.
                    let is_speakable = !format!("{top}{place}{path}").contains('=');
                    let map = format!("-ffile-prefix-map={}={path}", mirrored(place));
                    arguments.extend(is_speakable.then_some(Argument::Other(map)));
                    Argument::Source { path: mirrored(place), is_hip: *is_hip }
                }
                _ => argument.clone(),
            };
            arguments.push(replaced);
        }
        // `-MM` lists nothing from a system folder.
        let rank = |folder: &SearchFolder| if is_probe { folder.rank.min(1) } else { folder.rank };
        for folder in self.reach.folders {
            let Location { place, spelled, .. } = &folder.location;
            arguments.extend(match folder.owner {
                Provider::Project => Some(Argument::Folder { rank: rank(folder), path: mirrored(place) }),
                Provider::Installed => Some(Argument::Folder { rank: folder.rank, path: spelled.clone() }),
                Provider::Toolkit | Provider::PyTorch => None,
            });
        }
        if self.reach.made.keys().any(|place| place.starts_with(computed::PLACE)) {
            arguments.push(Argument::Folder { rank: 3, path: mirrored(computed::PLACE) });
        }
        // The originals come last, for what only the compiler can find: `#embed`, or an include in a system header.
        let real = |location: &Location| location.real.to_string_lossy().into_owned();
        for folder in self.project_folders() {
            if is_probe || !self.reach.hidden_folders.contains(&folder.location.place) {
                let path = if is_probe { real(&folder.location) } else { folder.location.spelled.clone() };
                arguments.push(Argument::Folder { rank: rank(folder), path });
            }
        }
        let beside = self.reach.computing_folders.iter().filter(|_| is_probe);
        arguments.extend(beside.map(|folder| Argument::Folder { rank: 0, path: real(folder) }));
        Call { program: self.call.program.clone(), arguments }
    }
}

/// The text under a `#line` that gives it the original's name in messages, `__FILE__` and debug information.
fn named(text: &[u8], name: &str) -> Vec<u8> {
    let mut literal = String::new();
    for next in name.chars() {
        match next {
            '"' | '\\' | '?' => literal.extend(['\\', next]),
            '\0'..' ' => literal += &format!("\\{:03o}", next as u32),
            _ => literal.push(next),
        }
    }
    let (bom, rest) = text.split_at(bom_length(text));
    [bom, format!("#line 1 \"{literal}\"\n").as_bytes(), rest].concat()
}

impl Mirror {
    /// A file that doesn't was left by an earlier compile.
    pub fn is_named_in(&self, rules: &[u8]) -> bool {
        memchr::memmem::find(rules, crate::engine::tree_path::file_name(&self.top).as_bytes()).is_some()
    }

    /// A compiler's Make rules with the originals in place of the mirror's files. They also name the settings'
    /// files, and headers in branches that were not taken: those can change a translation too.
    pub fn restore_rules(&self, text: &[u8], call: &Call, settings: &[String]) -> Vec<u8> {
        let mut rules = depfile::parse(text);
        let wants_system = call.has(&["-M", "-MD"]);
        let reached = self.originals.values().filter(|(_, is_system)| wants_system || !is_system);
        let extra: Vec<_> = reached.map(|(name, _)| name).chain(settings).map(|name| tidy(name)).collect();
        for rule in &mut rules {
            let restore = |need: Vec<u8>| match need.strip_prefix(self.top.as_bytes()) {
                Some(path) => {
                    let path = String::from_utf8_lossy(path);
                    let place = crate::engine::tree_path::join("", path.trim_start_matches('/'))?;
                    Some(tidy(&self.originals.get(&place)?.0))
                }
                None => Some(need),
            };
            rule.needs = rule.needs.drain(..).filter_map(restore).chain(extra.iter().cloned()).collect();
        }
        rules.iter().flat_map(|rule| rule.text(call.has(&["-MP"]))).collect()
    }
}

/// Compilers leave a leading `./` out of their rules.
fn tidy(name: &str) -> Vec<u8> {
    name.strip_prefix("./").filter(|rest| !rest.starts_with('/')).unwrap_or(name).into()
}

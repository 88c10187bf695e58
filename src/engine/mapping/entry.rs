//! All that the mapping files say about one name or header, under one run's settings.

use std::borrow::Cow;

use super::compile::Tier;
use super::table::{Fact, FactKind};
use super::{FileInfo, LibraryId, Missing, missing};
use crate::engine::torch_paths::with_hip_words;
use crate::engine::version::Version;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action<'a> {
    /// The target may equal the name. `header` is the compatibility header that declares it.
    Rename { target: &'a str, header: Option<&'a str> },
    /// With advice, which may be empty.
    Unsupported(&'a str),
    /// A macro that the preprocessor tests.
    Guard(&'a str),
}

#[derive(Debug, Clone, Copy)]
pub struct Namespace<'a> {
    pub target: &'a str,
    /// Other code uses the word for namespaces too, so only listed members are the library's.
    pub is_shared: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Entry<'a> {
    pub library: LibraryId,
    /// The entry applies only where one of the library's headers is included.
    pub needs_include: bool,
    /// A user's mapping file gave the action.
    pub is_users: bool,
    pub action: Option<Action<'a>>,
    /// ROCm's own name for it, where a compatibility header has taken the name over.
    pub rocm_name: Option<&'a str>,
    pub namespace: Option<Namespace<'a>>,
    pub caution: Option<&'a str>,
    pub note: Option<&'a str>,
    /// Targets by argument count.
    pub by_count: Vec<(usize, &'a str)>,
    /// Wrappers by argument index.
    pub wrap: Vec<(usize, &'a str)>,
    pub call_header: Option<&'a str>,
    pub since: Option<Version>,
    pub until: Option<Version>,
    /// The release after the target that first has an equivalent.
    pub later: Option<Version>,
    /// The CUDA and the HIP value of a constant, where they differ.
    pub values: Option<(&'a str, &'a str)>,
    /// An example of how an enumeration's values differ.
    pub renumbered: Option<&'a str>,
    /// HIP's headers declare a global function of this name.
    pub is_reserved: bool,
}

impl<'a> Entry<'a> {
    /// `None` where there is no fact.
    pub(super) fn gather(facts: impl Iterator<Item = (Fact<'a>, FileInfo)>) -> Option<Self> {
        let mut gathered: Option<Self> = None;
        let mut tier = Tier::Base;
        for (fact, file) in facts {
            let entry = gathered.get_or_insert_default();
            let is_action = matches!(fact.kind, FactKind::Rename | FactKind::Unsupported | FactKind::Guard);
            if is_action && file.tier > tier {
                let Self { library, rocm_name, namespace, is_reserved, .. } = *entry;
                *entry = Self { library, rocm_name, namespace, is_reserved, ..Self::default() };
                tier = file.tier;
            }
            let decides = is_action || matches!(fact.kind, FactKind::Namespace | FactKind::SharedNamespace);
            if decides || (entry.action.is_none() && entry.namespace.is_none()) {
                entry.needs_include = file.needs_include;
                entry.is_users = file.tier == Tier::User;
                if file.library != LibraryId::OTHER {
                    entry.library = file.library;
                }
            }
            entry.add(fact);
        }
        gathered
    }

    fn add(&mut self, Fact { kind, value, detail, .. }: Fact<'a>) {
        let numbered = || detail.parse().ok().map(|number| (number, value));
        match kind {
            FactKind::Rename => {
                let header = Some(detail).filter(|header| !header.is_empty());
                self.action = Some(Action::Rename { target: value, header });
                if header.is_none() {
                    self.rocm_name = Some(value);
                }
            }
            FactKind::Unsupported => self.action = Some(Action::Unsupported(value)),
            FactKind::Guard => self.action = Some(Action::Guard(value)),
            FactKind::Namespace | FactKind::SharedNamespace => {
                self.namespace =
                    Some(Namespace { target: value, is_shared: kind == FactKind::SharedNamespace });
            }
            FactKind::Caution => self.caution = Some(value),
            FactKind::Note => self.note = Some(value),
            FactKind::ByCount => self.by_count.extend(numbered()),
            FactKind::Wrap => self.wrap.extend(numbered()),
            FactKind::CallHeader => self.call_header = Some(value),
            FactKind::Since => self.since = value.parse().ok(),
            FactKind::Until => self.until = value.parse().ok(),
            FactKind::Later => self.later = detail.parse().ok(),
            FactKind::Values => self.values = Some((value, detail)),
            FactKind::Renumbered => self.renumbered = Some(value),
            FactKind::Reserved => self.is_reserved = true,
            FactKind::File | FactKind::Title | FactKind::Link => {}
        }
    }

    /// What the name becomes, if it becomes anything.
    pub fn target(&self) -> Option<&'a str> {
        match self.action? {
            Action::Rename { target, .. } | Action::Guard(target) => Some(target),
            Action::Unsupported(_) => None,
        }
    }

    /// What a header becomes. The target `*` stands for its own path, in PyTorch's file naming.
    pub fn header_target(&self, path: &str) -> Option<Cow<'a, str>> {
        self.target().map(|target| if target == "*" { with_hip_words(path).into() } else { target.into() })
    }

    /// The compatibility header that declares the target.
    pub fn header(&self) -> Option<&'a str> {
        match self.action? {
            Action::Rename { header, .. } => header,
            _ => None,
        }
    }

    /// Our declaration of a name that has no equivalent. A name that the user's own file refuses has none.
    pub fn missing(&self, name: &[u8]) -> Option<Missing> {
        let is_built_in = matches!(self.action, Some(Action::Unsupported(_))) && !self.is_users;
        is_built_in.then(|| missing::find(name)).flatten()
    }

    /// Whether a ROCm release has the equivalent.
    pub fn exists_in(&self, rocm: Version) -> bool {
        self.since.is_none_or(|since| since <= rocm) && self.until.is_none_or(|until| rocm < until)
    }
}

//! What `allow` and `deny` make of each diagnostic code.

use crate::engine::diagnostic::Code;
use crate::load::config::{Codes, Config};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Allow,
    Show,
    Deny,
}

/// The last that applies wins.
pub struct Levels(Vec<(Codes, Level)>);

impl Levels {
    pub fn new(config: &Config) -> Self {
        Self(Vec::new()).overridden_by(&config.deny, &config.allow)
    }

    /// Among the new settings, a code wins over a group.
    pub fn overridden_by(mut self, deny: &[Codes], allow: &[Codes]) -> Self {
        let start = self.0.len();
        self.0.extend(deny.iter().map(|&codes| (codes, Level::Deny)));
        self.0.extend(allow.iter().map(|&codes| (codes, Level::Allow)));
        self.0[start..].sort_by_key(|(codes, _)| matches!(codes, Codes::One(_)));
        self
    }

    pub fn of(&self, code: Code) -> Level {
        let applies = |codes: Codes| codes == Codes::One(code) || codes == Codes::All(code.severity());
        self.0.iter().rfind(|(codes, _)| applies(*codes)).map_or(Level::Show, |(_, level)| *level)
    }
}

//! The GPUs to compile for.

use std::{fmt, fs};

use super::variable;
use crate::error::{Error, Result};

/// For a machine that has no AMD GPU and names none.
const FALLBACK: &str = "gfx90a";

/// One or more of clang's target names, such as `gfx942` or `gfx90a:xnack-`, without repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Targets(Vec<String>);

impl Targets {
    /// Reads a list with `;`, `,` or spaces between its names. `native` stands for this machine's GPUs.
    pub fn parse(list: &str) -> Result<Self> {
        let mut names = Vec::new();
        for name in list.split([';', ',', ' ', '\t', '\n']).filter(|name| !name.is_empty()) {
            if name == "native" {
                let absent = || Error::new("the target is `native`, and this machine has no AMD GPU");
                names.extend(Self::installed().ok_or_else(absent)?.0);
            } else if is_target(name) {
                names.push(name.to_owned());
            } else {
                return Err(Error::new(format!(
                    "`{name}` is not an AMD GPU target such as gfx90a or gfx1100"
                )));
            }
        }
        Self::distinct(names).ok_or_else(|| Error::new("the list of GPU targets is empty"))
    }

    /// Those in `AMDGPU_TARGETS` or `GPU_TARGETS`, or else this machine's GPUs. See also [`Targets::fallback`].
    #[cfg(feature = "cli")]
    pub fn of_this_machine() -> Result<Option<Self>> {
        Ok(Self::of_environment()?.or_else(Self::installed))
    }

    pub fn of_environment() -> Result<Option<Self>> {
        for name in ["AMDGPU_TARGETS", "GPU_TARGETS"] {
            if let Some(list) = variable(name) {
                return Self::parse(&list.to_string_lossy())
                    .map(Some)
                    .map_err(|cause| Error::at(name, cause));
            }
        }
        Ok(None)
    }

    /// A guess. Whoever builds a program with it should say so.
    pub fn fallback() -> Self {
        Self(vec![FALLBACK.into()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }

    /// Whether HIP gives one of these GPUs this compute capability, times 100. It says 9.4 for gfx942.
    #[cfg(feature = "cli")]
    pub fn report(&self, capability: u32) -> bool {
        let start = format!("gfx{}", capability / 10);
        let processors = self.iter().filter_map(|name| name.split(':').next());
        processors.filter_map(|name| name.strip_prefix(&start)).any(|stepping| stepping.len() == 1)
    }

    /// Each target alone.
    #[cfg(feature = "cli")]
    pub fn each(&self) -> impl Iterator<Item = Self> {
        self.0.iter().map(|name| Self(vec![name.clone()]))
    }

    /// The GPUs that Linux's amdgpu driver lists.
    pub fn installed() -> Option<Self> {
        Self::distinct(Self::of_each_installed_gpu())
    }

    /// One name for each of them.
    pub fn of_each_installed_gpu() -> Vec<String> {
        let nodes = fs::read_dir("/sys/class/kfd/kfd/topology/nodes").into_iter().flatten().flatten();
        let properties = nodes.filter_map(|node| fs::read_to_string(node.path().join("properties")).ok());
        let mut names: Vec<_> = properties.filter_map(|text| target_of_node(&text)).collect();
        names.sort();
        names
    }

    fn distinct(names: Vec<String>) -> Option<Self> {
        let mut kept = Vec::new();
        for name in names {
            if !kept.contains(&name) {
                kept.push(name);
            }
        }
        (!kept.is_empty()).then_some(Self(kept))
    }
}

impl fmt::Display for Targets {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join(", "))
    }
}

fn is_target(name: &str) -> bool {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || ":+-".contains(c));
    let is_gpu = name.strip_prefix("gfx").is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    is_plain && (is_gpu || name == "amdgcnspirv")
}

/// The driver writes gfx90a as 90010, and a CPU as 0.
fn target_of_node(properties: &str) -> Option<String> {
    let version = properties.lines().find_map(|line| line.strip_prefix("gfx_target_version "))?;
    let version = version.trim().parse::<u32>().ok().filter(|version| *version != 0)?;
    Some(format!("gfx{}{:x}{:x}", version / 10000, version / 100 % 100, version % 100))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_are_read_and_checked() {
        let targets = Targets::parse("gfx90a:xnack-;gfx1100, gfx11-generic gfx1100").unwrap();
        assert_eq!(targets.to_string(), "gfx90a:xnack-, gfx1100, gfx11-generic");
        for wrong in ["", ";", "sm_80", "gfx", "gfx90a/x"] {
            assert!(Targets::parse(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn the_drivers_numbers_become_names() {
        assert_eq!(target_of_node("simd_count 4\ngfx_target_version 90010\n").as_deref(), Some("gfx90a"));
        assert_eq!(target_of_node("gfx_target_version 110000\n").as_deref(), Some("gfx1100"));
        assert_eq!(target_of_node("gfx_target_version 0\n"), None);
    }
}

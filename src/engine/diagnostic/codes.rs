//! The stable diagnostic codes. Each has a page, `docs/diagnostics/CODE.md`, whose first line is its title.

use super::Severity;

/// What a diagnostic means for the output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Impact {
    /// The output doesn't compile or link until a person acts.
    Blocks,
    /// The same, but only if the function or the macro that holds it is used.
    BlocksIfUsed,
    /// The output compiles, and may behave differently.
    Differs,
    /// The output is right, and may be slower.
    Slows,
    /// The output is right.
    Informs,
}

macro_rules! codes {
    ($($variant:ident $name:literal $impact:ident,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn impact(self) -> Impact {
                match self {
                    $(Self::$variant => Impact::$impact,)*
                }
            }

            #[cfg(feature = "cli")]
            pub fn page(self) -> &'static str {
                match self {
                    $(Self::$variant => include_str!(concat!("../../../docs/diagnostics/", $name, ".md")),)*
                }
            }
        }
    };
}

codes! {
    UnsupportedName "unsupported-name" Blocks,
    UnsupportedHeader "unsupported-header" Blocks,
    UnsupportedPtx "unsupported-ptx" Blocks,
    MalformedPtx "malformed-ptx" Blocks,
    RocmVersion "rocm-version" Blocks,
    DynamicParallelism "dynamic-parallelism" Blocks,
    CompileError "compile-error" Blocks,
    Unparsed "unparsed-code" Differs,
    BehavesDifferently "behaves-differently" Differs,
    CapabilityTest "capability-test" Differs,
    EnumeratorValue "enumerator-value" Differs,
    LaunchBounds "launch-bounds" Slows,
    LoadedByName "loaded-by-name" Differs,
    KernelInString "kernel-in-string" Differs,
    SpinWait "spin-wait" Differs,
    DivergentBarrier "divergent-barrier" Differs,
    DivergentShuffle "divergent-shuffle" Differs,
    WarpWidth "warp-width" Differs,
    PortableBranch "portable-branch" Slows,
    AmdPort "amd-port" Informs,
    PortingNote "porting-note" Informs,
}

impl Code {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|code| code.name() == name)
    }

    pub fn severity(self) -> Severity {
        match self.impact() {
            Impact::Blocks | Impact::BlocksIfUsed | Impact::Differs => Severity::Warning,
            Impact::Slows | Impact::Informs => Severity::Note,
        }
    }

    /// The page's heading, without the code.
    #[cfg(feature = "cli")]
    pub fn title(self) -> &'static str {
        let heading = self.page().lines().next().unwrap_or_default();
        heading.split_once(": ").map_or(heading, |(_, title)| title)
    }
}

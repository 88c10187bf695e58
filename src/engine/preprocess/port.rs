//! Whether a file's branches for AMD are taken, and what each build then makes of the predefined macros.

use super::expression::Belief;
use super::outline::{FileKind, Test};
use super::predefined::{AmdMacro, Predefined};
use super::rivals::{Rivalry, Side};
use crate::engine::options::{AmdPort, Options, Warp};

/// The builds for which each condition is evaluated.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Build {
    /// The two passes of the HIP compiler over the translation.
    Device,
    Host,
    /// nvcc over the source, in either pass and for any GPU.
    Nvidia,
    /// Any compiler with any flags, for which only `#if 0` is settled.
    Any,
}

impl Build {
    pub const ALL: [Self; 4] = [Self::Device, Self::Host, Self::Nvidia, Self::Any];
}

/// What becomes of the branches that the authors wrote for AMD, in all the files of some translation units.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Port {
    /// The file has been read alone, and the others have a say.
    Undecided,
    /// They are taken. The tests of nvcc that the rivalry names fail, as they do in the port's own build.
    Taken(Rivalry),
    /// Every test of the HIP compiler's macros fails, as it does under nvcc.
    LeftOut,
}

impl Port {
    pub(super) fn choose(rivalry: Rivalry, options: &Options) -> Self {
        // PyTorch's own hipify renames `__CUDACC__`, and its users' ports count on that.
        let kept = Rivalry { by_cudacc: rivalry.by_cudacc && options.torch.is_none(), ..rivalry };
        let wants_port = options.torch.is_some() || options.warp == Warp::Native;
        match options.amd_port {
            AmdPort::Off => Self::LeftOut,
            AmdPort::Auto if rivalry.exists() && !wants_port => Self::LeftOut,
            AmdPort::Auto | AmdPort::On => Self::Taken(kept),
        }
    }

    /// Whether one of nvcc's macros stays as written in a condition, and so undefined.
    pub fn keeps(self, name: Predefined, test: &Test) -> bool {
        let Self::Taken(rivalry) = self else { return test.is_verbatim };
        test.is_verbatim
            || (test.side == Side::Amd && name.is_nvccs())
            || (name == Predefined::Nvcc && rivalry.by_nvcc)
            || (name == Predefined::Cudacc && rivalry.by_cudacc)
    }

    /// Whether the tests of one of AMD's macros are made to fail.
    pub fn unsets(self, name: AmdMacro, test: &Test) -> bool {
        self == Self::LeftOut && !name.is_switch() && !test.is_verbatim
    }

    /// Whether the tests of one of the build's switches are made to pass.
    pub fn sets(name: AmdMacro, test: &Test, options: &Options) -> bool {
        options.amd_port == AmdPort::On
            && matches!(name, AmdMacro::UseRocm | AmdMacro::PortSwitch)
            && !test.is_verbatim
    }
}

/// Where a condition stands.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub options: &'a Options,
    pub port: Port,
    pub kind: FileKind,
    pub test: &'a Test,
    pub is_in_amd_code: bool,
}

impl Setting<'_> {
    /// What a build knows of a macro that the project doesn't define.
    pub fn believe(self, name: Predefined, build: Build) -> Belief<'static> {
        let (options, unknown) = (self.options, Belief::default());
        match (build, name) {
            (Build::Nvidia, Predefined::Amd(_)) => Belief::UNDEFINED,
            (Build::Nvidia, Predefined::HipOnNvidia) => Belief::equal_to(1),
            (Build::Nvidia | Build::Any, _) | (_, Predefined::NcclVersionOf) => unknown,
            (_, Predefined::Amd(kind)) => self.believe_amd(kind, build),
            (_, Predefined::OtherTool | Predefined::HipOnNvidia | Predefined::NvidiaOnly) => {
                Belief::UNDEFINED
            }
            (Build::Device, Predefined::Clang) if self.test.tells_nvcc_by_clang => Belief::UNDEFINED,
            (_, Predefined::Clang) => unknown,
            _ if name.is_nvccs() && (self.is_in_amd_code || self.port.keeps(name, self.test)) => {
                Belief::UNDEFINED
            }
            (_, Predefined::Version(versioned) | Predefined::TranslatedVersion(versioned)) => {
                versioned.belief(options)
            }
            (Build::Device, Predefined::Arch | Predefined::TranslatedArch) => {
                Belief::equal_to(options.cuda_arch)
            }
            (_, Predefined::Arch | Predefined::TranslatedArch) => Belief::UNDEFINED,
            _ if self.port == Port::Undecided => unknown,
            _ if build == Build::Device || self.kind == FileKind::CudaUnit => Belief::equal_to(1),
            // A host compiler may read the file too.
            _ => unknown,
        }
    }

    fn believe_amd(self, name: AmdMacro, build: Build) -> Belief<'static> {
        let options = self.options;
        // The flags are the CUDA build's, unless some setting shows that the user has a port in mind.
        let may_be_ports_build = matches!(self.port, Port::Taken(_))
            && (options.amd_port == AmdPort::On || options.torch.is_some() || options.warp == Warp::Native);
        match name {
            _ if self.port == Port::Undecided => Belief::default(),
            _ if self.port.unsets(name, self.test) => Belief::UNDEFINED,
            _ if Port::sets(name, self.test, options) => Belief::equal_to(1),
            AmdMacro::Compiler | AmdMacro::Platform => Belief::equal_to(1),
            AmdMacro::Version(versioned) => versioned.belief(options),
            AmdMacro::DevicePass if build == Build::Device => Belief::equal_to(1),
            AmdMacro::DevicePass => Belief::UNDEFINED,
            AmdMacro::UseRocm if options.torch.is_some() => Belief::equal_to(1),
            _ if name.is_switch() && !may_be_ports_build => Belief::UNDEFINED,
            _ => Belief::default(),
        }
    }
}

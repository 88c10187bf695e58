//! The settings that decide what the engine writes.

use crate::engine::mapping::Layer;
use crate::engine::version::Version;

pub const OLDEST_ROCM: Version = Version::new(6, 0);
/// The newest release whose headers the tests compile against.
pub const DEFAULT_ROCM: Version = Version::new(7, 2);
pub const NEWEST_ROCM: Version = Version::new(10, 1);

/// How wide a warp is in the translated code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Warp {
    /// 32 lanes on any hardware, as CUDA code expects.
    #[default]
    Lanes32,
    /// The hardware's wavefront, for code that already knows about 64 lanes.
    Native,
}

/// Whether a project's own AMD port is compiled, or its CUDA code.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum AmdPort {
    /// The CUDA code of a project that has a whole port, and the single branches for AMD of any other.
    #[default]
    Auto,
    On,
    Off,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum LaunchStyle {
    #[default]
    Chevrons,
    /// `hipLaunchKernelGGL`.
    Macro,
}

/// The version of PyTorch's own hipify whose names are wanted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Torch {
    V1,
    V2,
}

/// How a translated file reaches the compatibility headers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub enum CompatStyle {
    /// By a relative include of `_hipify/include`, at the root of the output.
    #[default]
    Relative,
    /// The file carries their text.
    Inline,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Options {
    /// What `__CUDA_ARCH__` stands for.
    pub cuda_arch: u32,
    /// The toolkit that version tests see.
    pub cuda_version: Version,
    pub rocm: Version,
    pub warp: Warp,
    pub amd_port: AmdPort,
    pub launch: LaunchStyle,
    pub compat: CompatStyle,
    /// Whether the text that a file carries must do without any header file.
    pub is_for_hiprtc: bool,
    /// Whether names in string literals are translated too.
    pub strings: bool,
    pub torch: Option<Torch>,
    /// rocBLAS and the like in place of hipBLAS and the like.
    pub roc: bool,
    /// MIOpen's own names in place of the cuDNN wrappers.
    pub miopen: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            cuda_arch: 800,
            cuda_version: Version::new(12, 0),
            rocm: DEFAULT_ROCM,
            warp: Warp::default(),
            amd_port: AmdPort::default(),
            launch: LaunchStyle::default(),
            compat: CompatStyle::default(),
            is_for_hiprtc: false,
            strings: false,
            torch: None,
            roc: false,
            miopen: false,
        }
    }
}

impl Options {
    /// The toolkit version as `CUDA_VERSION` spells it.
    pub fn cuda_version_number(&self) -> u32 {
        u32::from(self.cuda_version.major) * 1000 + u32::from(self.cuda_version.minor) * 10
    }

    pub fn enables(&self, layer: Layer) -> bool {
        match layer {
            Layer::Warp32 => self.warp == Warp::Lanes32,
            Layer::WarpNative => self.warp == Warp::Native,
            Layer::Torch => self.torch.is_some(),
            Layer::TorchV1 => self.torch == Some(Torch::V1),
            Layer::Roc => self.roc,
            Layer::Miopen => self.miopen,
        }
    }
}

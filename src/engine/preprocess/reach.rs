//! Which builds compile a piece of code.

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reach {
    /// An AMD build may compile it, in one pass or both.
    pub is_live: bool,
    pub is_in_device_pass: bool,
    pub is_in_host_pass: bool,
    /// Every AMD build compiles it, in both passes.
    pub is_certain: bool,
    /// Every AMD build compiles it, in one pass at least.
    pub is_sure: bool,
    /// nvcc may compile it, for some GPU.
    pub is_live_with_nvcc: bool,
    /// The authors wrote it for AMD: it lies under a test of AMD's macros that no NVIDIA build passes.
    pub is_amd_only: bool,
    /// It lies in some `#if` of its file, other than the include guard.
    pub is_conditional: bool,
    /// The number of the innermost branch in its file, by which the other files can have their say.
    pub(super) branch: Option<u32>,
}

impl Reach {
    pub(super) const EVERYWHERE: Self = Self {
        is_live: true,
        is_in_device_pass: true,
        is_in_host_pass: true,
        is_certain: true,
        is_sure: true,
        is_live_with_nvcc: true,
        is_amd_only: false,
        is_conditional: false,
        branch: None,
    };

    /// For a branch whose condition a rule has fixed.
    pub fn switched(self, is_live: bool) -> Self {
        Self {
            is_live,
            is_in_device_pass: is_live,
            is_certain: false,
            is_sure: self.is_sure && is_live,
            ..self
        }
    }

    /// For code in a file whose includes have some reach.
    pub(super) fn within(self, file: Self) -> Self {
        let is_in_device_pass = self.is_in_device_pass && file.is_in_device_pass;
        let is_in_host_pass = self.is_in_host_pass && file.is_in_host_pass;
        Self {
            is_live: is_in_device_pass || is_in_host_pass,
            is_in_device_pass,
            is_in_host_pass,
            is_certain: self.is_certain && file.is_certain,
            is_sure: self.is_sure && file.is_sure && (is_in_device_pass || is_in_host_pass),
            is_live_with_nvcc: self.is_live_with_nvcc && file.is_live_with_nvcc,
            is_amd_only: self.is_amd_only || file.is_amd_only,
            ..self
        }
    }

    /// For a file that two places include.
    pub(super) fn or(self, other: Self) -> Self {
        Self {
            is_live: self.is_live || other.is_live,
            is_in_device_pass: self.is_in_device_pass || other.is_in_device_pass,
            is_in_host_pass: self.is_in_host_pass || other.is_in_host_pass,
            is_certain: self.is_certain || other.is_certain,
            is_sure: self.is_sure || other.is_sure,
            is_live_with_nvcc: self.is_live_with_nvcc || other.is_live_with_nvcc,
            is_amd_only: self.is_amd_only && other.is_amd_only,
            ..Self::EVERYWHERE
        }
    }
}

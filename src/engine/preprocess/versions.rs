//! The version numbers that translated code sees.
//!
//! Those of the toolkit's libraries are the ones in `include/hipify`. The case `branches/library-versions`
//! holds the two together.

use super::expression::Belief;
use crate::engine::options::Options;
use crate::engine::version::Version;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Versioned {
    Toolkit,
    ToolkitMajor,
    ToolkitMinor,
    ArchList,
    Blas,
    BlasMajor,
    BlasMinor,
    /// The same on every release of ROCm.
    Fixed(i32),
    Cub,
    CubMinor,
    Thrust,
    ThrustMinor,
    Cccl,
    CcclMajor,
    CcclMinor,
    Nccl,
    NcclMinor,
    /// A patch level that builds of one release of ROCm differ in.
    Patch,
    Hip,
    Rocm,
    RocmMajor,
    RocmMinor,
}

impl Versioned {
    pub fn of_nvidia(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"CUDA_VERSION" | b"CUDART_VERSION" | b"__CUDART_API_VERSION" => Self::Toolkit,
            b"__CUDACC_VER_MAJOR__" | b"__CUDA_API_VER_MAJOR__" => Self::ToolkitMajor,
            b"__CUDACC_VER_MINOR__" | b"__CUDA_API_VER_MINOR__" => Self::ToolkitMinor,
            b"__CUDA_ARCH_LIST__" => Self::ArchList,
            b"CUBLAS_VERSION" => Self::Blas,
            b"CUBLAS_VER_MAJOR" => Self::BlasMajor,
            b"CUBLAS_VER_MINOR" => Self::BlasMinor,
            b"CUB_VERSION" => Self::Cub,
            b"CUB_MINOR_VERSION" => Self::CubMinor,
            b"THRUST_VERSION" => Self::Thrust,
            b"THRUST_MINOR_VERSION" => Self::ThrustMinor,
            b"CCCL_VERSION" => Self::Cccl,
            b"CCCL_MAJOR_VERSION" => Self::CcclMajor,
            b"CCCL_MINOR_VERSION" => Self::CcclMinor,
            b"NCCL_VERSION_CODE" => Self::Nccl,
            b"NCCL_MINOR" => Self::NcclMinor,
            b"NCCL_PATCH" | b"THRUST_SUBMINOR_VERSION" => Self::Patch,
            _ => Self::Fixed(match name {
                b"CUB_MAJOR_VERSION" | b"THRUST_MAJOR_VERSION" | b"NCCL_MAJOR" => 2,
                b"CUDNN_VERSION" => 90000,
                b"CUDNN_MAJOR" => 9,
                b"CUFFT_VERSION" => 11000,
                b"CUFFT_VER_MAJOR" | b"CUSOLVER_VER_MAJOR" => 11,
                b"CURAND_VERSION" => 10301,
                b"CURAND_VER_MAJOR" => 10,
                b"CURAND_VER_MINOR" | b"NVTX_VERSION" => 3,
                b"CUSOLVER_VERSION" => 11402,
                b"CUSOLVER_VER_MINOR" => 4,
                b"CUSPARSE_VERSION" => 12000,
                b"CUSPARSE_VER_MAJOR" | b"NVML_API_VERSION" => 12,
                b"CUDNN_MINOR" | b"CUFFT_VER_MINOR" | b"CUSPARSE_VER_MINOR" => 0,
                b"CCCL_PATCH_VERSION"
                | b"CUB_SUBMINOR_VERSION"
                | b"CUBLAS_VER_PATCH"
                | b"CUDNN_PATCHLEVEL" => 0,
                _ => return None,
            }),
        })
    }

    /// For `HIPIFY_BLAS_VERSION` and the like.
    pub fn of_translated(name: &[u8]) -> Option<Self> {
        let rest = name.strip_prefix(b"HIPIFY_")?;
        let originals = [rest.to_vec(), [b"CU", rest].concat(), [b"__", rest, b"__"].concat()];
        if rest == b"ARCH" {
            Some(Self::ArchList)
        } else {
            originals.iter().find_map(|name| Self::of_nvidia(name))
        }
    }

    pub fn of_amd(name: &[u8]) -> Option<Self> {
        Some(match name {
            b"HIP_VERSION" => Self::Hip,
            b"ROCM_VERSION" => Self::Rocm,
            b"HIP_VERSION_MAJOR" | b"ROCM_VERSION_MAJOR" => Self::RocmMajor,
            b"HIP_VERSION_MINOR" | b"ROCM_VERSION_MINOR" => Self::RocmMinor,
            _ => return None,
        })
    }

    pub fn is_toolkits(self) -> bool {
        matches!(self, Self::Toolkit | Self::ToolkitMajor | Self::ToolkitMinor | Self::ArchList)
    }

    /// A library's macro is defined once its header is read, which no file's own text settles.
    pub fn belief(self, options: &Options) -> Belief<'static> {
        let (low, high) = self.bounds(options);
        let is_defined = (self.is_toolkits() || self == Self::Hip).then_some(true);
        Belief { is_defined, ..Belief::between(low, high) }
    }

    /// The least and the greatest value that builds of one release of ROCm have.
    fn bounds(self, options: &Options) -> (i64, i64) {
        let numbers = |version: Version| (i64::from(version.major), i64::from(version.minor));
        let ((major, minor), rocm) = (numbers(options.cuda_version), numbers(options.rocm));
        let exactly = |value| (value, value);
        let cub_minor = if rocm.0 >= 7 { 8 } else { 5 };
        let (thrust, nccl) = match rocm {
            (..7, _) => ((200_000, 200_599), (21_300, 22_299)),
            (7, ..2) => ((200_500, 200_899), (22_200, 22_799)),
            _ => (exactly(200_805), exactly(22_707)),
        };
        match self {
            Self::Toolkit => exactly(options.cuda_version_number().into()),
            Self::ToolkitMajor | Self::BlasMajor => exactly(major),
            Self::ToolkitMinor | Self::BlasMinor => exactly(minor),
            Self::ArchList => exactly(options.cuda_arch.into()),
            Self::Blas => exactly(major * 10_000 + minor * 100),
            Self::Fixed(value) => exactly(value.into()),
            Self::Cub => exactly(200_000 + cub_minor * 100),
            Self::CubMinor | Self::CcclMinor => exactly(cub_minor),
            Self::Thrust => thrust,
            Self::ThrustMinor => (thrust.0 / 100 % 1000, thrust.1 / 100 % 1000),
            Self::Cccl => exactly(2_000_000 + cub_minor * 1000),
            Self::CcclMajor => exactly(2),
            Self::Patch => (0, 99),
            Self::Nccl => nccl,
            Self::NcclMinor => (nccl.0 / 100 % 100, nccl.1 / 100 % 100),
            Self::Hip => {
                (rocm.0 * 10_000_000 + rocm.1 * 100_000, rocm.0 * 10_000_000 + rocm.1 * 100_000 + 99_999)
            }
            Self::Rocm => (rocm.0 * 10_000 + rocm.1 * 100, rocm.0 * 10_000 + rocm.1 * 100 + 99),
            Self::RocmMajor => exactly(rocm.0),
            Self::RocmMinor => exactly(rocm.1),
        }
    }
}

/// What `NCCL_VERSION(major, minor, patch)` gives. The major number weighed less up to release 2.8.
pub fn nccl_version(major: i64, minor: i64, patch: i64) -> Option<i64> {
    let weight = if major <= 2 && minor <= 8 { 1000 } else { 10_000 };
    major.checked_mul(weight)?.checked_add(minor.checked_mul(100)?)?.checked_add(patch)
}

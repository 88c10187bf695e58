//! How the values of settings are spelt, alike in `hipify.toml` and in flags.

use serde::{Deserialize, Deserializer, de};

use super::RocmChoice;
use crate::engine::diagnostic::{Code, Severity};
use crate::engine::options::{AmdPort, LaunchStyle, Torch, Warp};
use crate::engine::version::Version;

pub trait Setting: Sized {
    /// The error says what the value may be.
    fn parse(text: &str) -> Result<Self, String>;
}

/// Reads a setting from a TOML string, or from a number or a Boolean as it is written.
pub(super) fn parsed<'de, D: Deserializer<'de>, T: Setting>(deserializer: D) -> Result<Option<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a string or a number")]
    enum Scalar {
        Text(String),
        Whole(i64),
        Fraction(f64),
        Flag(bool),
    }
    let text = match Scalar::deserialize(deserializer)? {
        Scalar::Text(text) => text,
        Scalar::Whole(number) => number.to_string(),
        Scalar::Fraction(number) => format!("{number:?}"),
        Scalar::Flag(flag) => flag.to_string(),
    };
    T::parse(&text).map(Some).map_err(de::Error::custom)
}

impl Setting for Version {
    fn parse(text: &str) -> Result<Self, String> {
        text.parse()
    }
}

impl Setting for RocmChoice {
    fn parse(text: &str) -> Result<Self, String> {
        if text == "auto" { Ok(Self::Installed) } else { text.parse().map(Self::Release) }
    }
}

impl Setting for Warp {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "32" => Ok(Self::Lanes32),
            "native" => Ok(Self::Native),
            _ => Err(format!("`{text}` is not a warp width: use 32 or native")),
        }
    }
}

impl Setting for AmdPort {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "auto" => Ok(Self::Auto),
            "on" | "true" => Ok(Self::On),
            "off" | "false" => Ok(Self::Off),
            _ => Err(format!("`{text}` is not a choice for a project's AMD port: use auto, on or off")),
        }
    }
}

impl Setting for LaunchStyle {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "chevrons" => Ok(Self::Chevrons),
            "macro" => Ok(Self::Macro),
            _ => Err(format!("`{text}` is not a launch style: use chevrons or macro")),
        }
    }
}

impl Setting for Option<Torch> {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "1" | "v1" => Ok(Some(Torch::V1)),
            "2" | "v2" | "true" => Ok(Some(Torch::V2)),
            "false" => Ok(None),
            _ => Err(format!("`{text}` is not a version of PyTorch's hipify: use v1 or v2")),
        }
    }
}

/// A value of `__CUDA_ARCH__`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CudaArch(pub u32);

impl Setting for CudaArch {
    /// Takes `800`, and also `80`, `8.0` and `sm_80`.
    fn parse(text: &str) -> Result<Self, String> {
        let named = text.strip_prefix("sm_").or_else(|| text.strip_prefix("compute_"));
        let digits = named.map_or(text, |rest| rest.trim_end_matches(['a', 'f'])).replacen('.', "", 1);
        match digits.parse::<u32>() {
            Ok(capability @ 20..200) => Ok(Self(capability * 10)),
            Ok(arch @ 200..2000) if arch % 10 == 0 && digits == text => Ok(Self(arch)),
            _ => Err(format!("`{text}` is not a CUDA architecture such as 800 or sm_80")),
        }
    }
}

/// What `deny` and `allow` name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub enum Codes {
    All(Severity),
    One(Code),
}

impl Setting for Codes {
    fn parse(text: &str) -> Result<Self, String> {
        match text {
            "warnings" => Ok(Self::All(Severity::Warning)),
            "notes" => Ok(Self::All(Severity::Note)),
            _ => Code::from_name(text).map(Self::One).ok_or_else(|| {
                format!("`{text}` is not warnings, notes or a diagnostic code; `hipify-rs explain` lists the codes")
            }),
        }
    }
}

impl TryFrom<String> for Codes {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        Self::parse(&text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn architectures_are_spelt_many_ways() {
        for (text, arch) in
            [("800", 800), ("86", 860), ("8.9", 890), ("sm_90a", 900), ("sm_100", 1000), ("1200", 1200)]
        {
            assert_eq!(CudaArch::parse(text), Ok(CudaArch(arch)));
        }
        for text in ["", "8", "805", "sm_800", "gfx90a"] {
            assert!(CudaArch::parse(text).is_err(), "{text}");
        }
    }
}

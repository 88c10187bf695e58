//! Takes the place of the reports in a build script, which never asks for them and so needn't compile them.

use std::path::PathBuf;

use super::Summary;
use crate::error::{Error, Result};
use crate::fs::Digest;
use crate::load::Translated;

pub struct Fragments;

impl Fragments {
    pub fn new(_: &Translated<'_>) -> Self {
        Self
    }
}

pub enum Reports {}

impl Reports {
    pub fn new(_: impl FnMut() -> PathBuf) -> Result<Self> {
        Err(Error::new("reports need the `cli` feature"))
    }

    pub fn add(&mut self, _: Fragments) -> Result<()> {
        match *self {}
    }

    pub fn finish(self, _: &Summary, _: &[u8], _: PathBuf) -> Result<Vec<(&'static str, PathBuf, Digest)>> {
        match self {}
    }
}

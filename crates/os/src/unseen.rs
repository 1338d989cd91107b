//! For the systems with no supported way to see a process's environment, folder or files.

use crate::lineage::Process;
use std::ffi::{CStr, OsStr};
use std::path::PathBuf;

impl Process {
    pub fn environment(&self) -> Environment {
        Environment
    }

    pub fn working_folder(&self) -> Option<PathBuf> {
        None
    }

    pub fn open_files(&self) -> impl Iterator<Item = PathBuf> + use<> {
        std::iter::empty()
    }
}

pub fn mapped_files() -> Vec<PathBuf> {
    Vec::new()
}

pub struct Environment;

impl Environment {
    pub fn get(&self, _name: &CStr) -> Option<&OsStr> {
        None
    }
}

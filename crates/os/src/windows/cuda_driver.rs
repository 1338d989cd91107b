//! Where the CUDA driver is, and the files by which a tool asks NVTX to turn to it.

use super::loader::Library;
use std::path::Path;
use windows_sys::Win32::System::LibraryLoader::{
    LOAD_LIBRARY_SEARCH_SYSTEM32, LOAD_LIBRARY_SEARCH_USER_DIRS,
};

/// Each file lies below the folder that a variable names.
const REQUESTS: [(&str, &str); 2] = [
    ("ProgramFiles", r"NVIDIA Corporation\NVTX\runtime\nvtx-cuda.yaml"),
    ("LOCALAPPDATA", r"NVIDIA Corporation\NVTX\nvtx-cuda.yaml"),
];

/// Only from the system's folder, and from those that the program has added.
pub fn open() -> Result<Library, String> {
    let places = LOAD_LIBRARY_SEARCH_SYSTEM32 | LOAD_LIBRARY_SEARCH_USER_DIRS;
    Library::with_flags("nvcuda.dll".as_ref(), places)
}

/// Whether such a file exists for the host, or for this user.
pub fn has_request(may_read_environment: bool) -> bool {
    let exists = |(variable, file): &(&str, &str)| {
        crate::setting(variable).is_some_and(|folder| Path::new(&folder).join(file).exists())
    };
    may_read_environment && REQUESTS.iter().any(exists)
}

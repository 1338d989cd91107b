//! Where the CUDA driver is, and the files by which a tool asks NVTX to turn to it.

use super::loader::Library;
use std::ffi::CStr;
use std::io::Write;

pub fn open() -> Result<Library, String> {
    Library::open("libcuda.so.1".as_ref())
}

/// Whether such a file exists for the host, or for this user. That of a user other than root lies
/// where a variable says. It takes no memory.
pub fn has_request(may_read_environment: bool) -> bool {
    if exists(c"/run/nvidia/nvtx/nvtx-cuda.yaml") {
        return true;
    }
    // SAFETY: geteuid has no preconditions.
    if unsafe { libc::geteuid() } == 0 {
        return exists(c"/run/nvidia/nvtx/user.0/nvtx-cuda.yaml");
    }
    let has_own = |folder: &[u8]| {
        let mut path = [0; libc::PATH_MAX as usize];
        let mut rest = &mut path[..];
        !folder.is_empty()
            && rest.write_all(folder).is_ok()
            && rest.write_all(b"/nvidia/nvtx/nvtx-cuda.yaml").is_ok()
            && CStr::from_bytes_until_nul(&path).is_ok_and(exists)
    };
    may_read_environment
        && !super::env::is_privileged()
        && super::env::with(c"XDG_RUNTIME_DIR", has_own) == Some(true)
}

fn exists(path: &CStr) -> bool {
    // SAFETY: the path is a C string.
    unsafe { libc::access(path.as_ptr(), libc::F_OK) == 0 }
}

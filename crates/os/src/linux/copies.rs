//! Finding the copies of this library in the process. A copy from the archive exports no symbol,
//! so each carries an ELF note.

use super::loader;
use std::ffi::{c_int, c_void};

/// Marks this copy with a note that points to the static `$landmark`.
#[macro_export]
macro_rules! mark_this_copy {
    ($landmark:path) => {
        std::arch::global_asm!(
            ".pushsection .note.nvtxide, \"a\", %note",
            ".balign 4",
            ".4byte 8, 4, 2",
            ".asciz \"nvtxide\"",
            ".4byte {landmark} - .",
            ".popsection",
            landmark = sym $landmark,
        );
    };
}
pub use mark_this_copy;

/// The note up to its offset: name size, offset size, type and name.
const NOTE: [u32; 5] = [8, 4, 2, u32::from_ne_bytes(*b"nvtx"), u32::from_ne_bytes(*b"ide\0")];

loader::weak_references!(nvtxide_archive = "nvtxideArchive");

/// Whether this copy came from `libnvtxide.a`, which alone defines the symbol.
pub fn is_from_archive() -> bool {
    unsafe extern "C" {
        safe static nvtxide_archive: usize;
    }
    nvtxide_archive != 0
}

/// The landmark of the copy that was loaded first, unless that is `own`. It stays loaded, so every
/// copy gets this answer.
pub fn first_unless(own: usize) -> Option<usize> {
    loop {
        let landmark = search().filter(|first| *first != own)?;
        loader::pin(landmark);
        if search() == Some(landmark) {
            return Some(landmark);
        }
    }
}

fn search() -> Option<usize> {
    unsafe extern "C" fn visit(
        object: *mut libc::dl_phdr_info,
        _: usize,
        found: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader describes an object that stays mapped during this call, and `found`
        // is the variable below.
        unsafe {
            let (object, found) = (&*object, &mut *found.cast::<Option<usize>>());
            let segments = std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into());
            let mut notes =
                segments.iter().filter(|it| it.p_type == libc::PT_NOTE && it.p_align >= 4);
            *found = notes.find_map(|notes| {
                let start = object.dlpi_addr.wrapping_add(notes.p_vaddr) as *const u32;
                let words = std::slice::from_raw_parts(start, notes.p_memsz as usize / 4);
                let offset =
                    words.windows(NOTE.len() + 1).find(|it| it.starts_with(&NOTE))?.last()?;
                Some(std::ptr::from_ref(offset).addr().wrapping_add_signed(*offset as i32 as isize))
            });
            found.is_some().into()
        }
    }

    let mut found = None::<usize>;
    // SAFETY: `visit` expects this variable.
    loader::enter(|| unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) })?;
    found
}

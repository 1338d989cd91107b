//! Finding the copies of this library in the process. A copy from the archive exports no symbol,
//! so each carries an ELF note.

use super::loader;
use std::ffi::{c_int, c_void};

/// Marks this copy with a note that leads to a [`Signpost`] for the static `$landmark`.
#[macro_export]
macro_rules! mark_this_copy {
    ($landmark:path) => {
        std::arch::global_asm!(
            ".pushsection .data.rel.ro.nvtxide_signpost, \"aw\"",
            ".balign 8",
            "nvtxide_signpost: .8byte nvtxide_signpost, {landmark}",
            ".popsection",
            ".pushsection .note.nvtxide, \"a\", %note",
            ".balign 4",
            ".4byte 8, 8, 2",
            ".asciz \"nvtxide\"",
            ".hidden __ehdr_start",
            ".4byte nvtxide_signpost - ., __ehdr_start - . + 4",
            ".popsection",
            landmark = sym $landmark,
        );
    };
}
pub use mark_this_copy;

/// How the note begins: the sizes of its name and its content, its type, and its name. The content
/// is the distances from there to the signpost and to the ELF header.
const NOTE: [u32; 5] = [8, 8, 2, u32::from_ne_bytes(*b"nvtx"), u32::from_ne_bytes(*b"ide\0")];

#[repr(C)]
struct Signpost {
    /// Tells it from other data.
    own_address: usize,
    landmark: usize,
}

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
            let landmark = landmark_in(&*object);
            *found.cast::<Option<usize>>() = landmark;
            landmark.is_some().into()
        }
    }

    let mut found = None::<usize>;
    // SAFETY: `visit` expects this variable.
    loader::enter(|| unsafe { libc::dl_iterate_phdr(Some(visit), (&raw mut found).cast()) })?;
    found
}

/// # Safety
/// `object` describes a loaded object.
unsafe fn landmark_in(object: &libc::dl_phdr_info) -> Option<usize> {
    let base = object.dlpi_addr as usize;
    // SAFETY: the loader's list of the object's segments.
    let segments =
        unsafe { std::slice::from_raw_parts(object.dlpi_phdr, object.dlpi_phnum.into()) };
    let spans = |kind| {
        let of_kind = segments.iter().filter(move |it| it.p_type == kind && it.p_align >= 4);
        of_kind.map(|it| (base.wrapping_add(it.p_vaddr as usize), it.p_memsz as usize))
    };
    let is_mapped = |address: usize, size: usize| {
        spans(libc::PT_LOAD).any(|(start, length)| {
            address.checked_sub(start).is_some_and(|offset| offset.saturating_add(size) <= length)
        })
    };

    let note = spans(libc::PT_NOTE).filter(|(start, size)| is_mapped(*start, *size)).find_map(
        |(start, size)| {
            // SAFETY: the segment is mapped, and aligned for words.
            let words = unsafe { std::slice::from_raw_parts(start as *const u32, size / 4) };
            words.windows(NOTE.len() + 2).find(|words| words.starts_with(&NOTE))
        },
    )?;
    let content = &note[NOTE.len()..];
    let [to_signpost, to_header] = [content[0], content[1]].map(|word| word as i32 as isize);

    // patchelf, and so auditwheel, moves notes. A library's header stays at its base.
    let from_note = content.as_ptr().addr().wrapping_add_signed(to_signpost);
    let from_header = base.wrapping_add_signed(to_signpost - to_header);
    for address in [from_note, from_header] {
        if is_mapped(address, size_of::<Signpost>()) {
            // SAFETY: the memory is mapped, and any bytes are a signpost.
            let signpost = unsafe { (address as *const Signpost).read_unaligned() };
            if signpost.own_address == address {
                return Some(signpost.landmark);
            }
        }
    }
    None
}

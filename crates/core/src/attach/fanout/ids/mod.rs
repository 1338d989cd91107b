//! The ids and handles that the fan-out gives to clients. Each stands for one value per tool.
//!
//! An id has a tag in its top byte, which no address has and which leaves it positive as an
//! `int64_t`. Any other number, such as NULL or an id that the program chose, means the same to
//! every tool. Nothing here locks, so a fork or a signal handler may come at any moment.
//!
//! Header-only clients call the tool in `NVTX_INJECTION64_PATH` directly, and may be handed our
//! domain and string handles. So the program gets that tool's own, and an alias leads to the id.

mod per_thread;
#[allow(unsafe_code)]
mod shared;

use crate::attach::tool::Origin;

const TAG_BITS: u64 = 0xff << 56;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Forever,
    UntilReleased,
}

/// The handles that have aliases. The number is the generation of those aliases, which no id has.
#[derive(Clone, Copy)]
pub enum Handle {
    Domain = shared::GENERATIONS as isize,
    String,
}

fn is_id(number: u64) -> bool {
    matches!(number & TAG_BITS, shared::TAG | per_thread::TAG)
}

/// A new id for the tools' values. 0 if all are 0, or if memory has run out.
#[inline(always)]
pub fn issue(values: &[u64], life: Life) -> u64 {
    if values.iter().all(|value| *value == 0) {
        return 0;
    }
    let id = match life {
        Life::Forever => shared::issue_eternal(values),
        Life::UntilReleased => per_thread::issue(values).or_else(|| shared::issue_mortal(values)),
    };
    id.unwrap_or(0)
}

/// What `id` means to one tool. A released id means 0.
#[inline(always)]
pub fn value_for(id: u64, tool: usize) -> u64 {
    match id & TAG_BITS {
        per_thread::TAG => per_thread::value_for(id, tool),
        shared::TAG => shared::value_for(id, tool),
        _ => id,
    }
}

#[inline(always)]
pub fn release(id: u64) {
    match id & TAG_BITS {
        per_thread::TAG => per_thread::release(id),
        shared::TAG => shared::release(id),
        _ => {}
    }
}

fn has_aliases() -> bool {
    super::tools().first().is_some_and(|tool| tool.origin == Origin::Injected)
}

/// A handle for the tools' values: the injected tool's own, unless that stands for others already.
pub fn issue_handle(values: &[u64], kind: Handle) -> u64 {
    let (id, own) = (issue(values, Life::Forever), values[0]);
    let can_alias = has_aliases() && own != 0 && !is_id(own);
    if can_alias && shared::add_alias(kind, own, id) == Some(id) { own } else { id }
}

/// What a handle means to one tool. One that the injected tool gave to a header-only client means
/// NULL to the others.
#[inline(never)]
pub fn handle_for(handle: u64, kind: Handle, tool: usize) -> u64 {
    if handle == 0 || tool == 0 || is_id(handle) || !has_aliases() {
        return value_for(handle, tool);
    }
    shared::follow_alias(kind, handle).map_or(0, |id| value_for(id, tool))
}

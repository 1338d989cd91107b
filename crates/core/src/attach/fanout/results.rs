//! Making one answer for the client out of the tools' answers.
#![forbid(unsafe_code)]

use super::PerTool;
use super::ids::{self, Handle, Life};
use crate::abi::*;
use crate::attach::tool::Origin;

/// Whether the function's id or handle argument is dead afterwards.
pub const fn ends_a_life(function: Function) -> bool {
    use Function::*;
    matches!(
        function,
        nvtxRangeEnd
            | nvtxDomainRangeEnd
            | nvtxRangeEndPayload
            | nvtxDomainResourceDestroy
            | nvtxDomainSyncUserDestroy
            | nvtxMemHeapUnregister
            | nvtxMemRegionsUnregister
            | nvtxMemPermissionsDestroy
    )
}

const fn life_of_result(function: Function) -> Life {
    use Function::*;
    match function {
        nvtxRangeStartEx
        | nvtxRangeStartA
        | nvtxRangeStartW
        | nvtxDomainRangeStartEx
        | nvtxRangeStartPayload
        | nvtxDomainResourceCreate
        | nvtxDomainSyncUserCreate
        | nvtxMemHeapRegister
        | nvtxMemPermissionsCreate => Life::UntilReleased,
        _ => Life::Forever,
    }
}

/// A return type of NVTX.
pub trait Answer {
    fn to_bits(self) -> u64;
    /// `answered` has a bit for each tool that handled the call.
    fn merge(function: Function, results: &PerTool, answered: u32) -> Self;
}

fn answers(results: &PerTool, answered: u32) -> impl Iterator<Item = u64> {
    let count = (u32::BITS - answered.leading_zeros()) as usize;
    (0..count).filter(move |tool| answered >> tool & 1 != 0).map(|tool| results[tool])
}

impl Answer for () {
    fn to_bits(self) -> u64 {
        0
    }
    fn merge(_: Function, _: &PerTool, _: u32) {}
}

/// A depth. A tool that counts wins over one that returns a negative number.
impl Answer for c_int {
    fn to_bits(self) -> u64 {
        self as u64
    }
    fn merge(_: Function, results: &PerTool, answered: u32) -> Self {
        answers(results, answered).map(|bits| bits as Self).max().unwrap_or(Self::RESULT)
    }
}

/// A domain is enabled if any tool wants it.
impl Answer for u8 {
    fn to_bits(self) -> u64 {
        self.into()
    }
    fn merge(_: Function, results: &PerTool, answered: u32) -> Self {
        answers(results, answered).max().unwrap_or(0) as Self
    }
}

/// A timestamp: that of the first tool that has a clock.
impl Answer for i64 {
    fn to_bits(self) -> u64 {
        self as u64
    }
    fn merge(_: Function, results: &PerTool, answered: u32) -> Self {
        let given = answers(results, answered).find(|bits| *bits != 0).unwrap_or(0);
        let recorder = super::tools().iter().position(|tool| tool.origin == Origin::BuiltIn);
        if let Some(own) =
            recorder.map(|tool| results[tool]).filter(|own| ![0, given].contains(own))
        {
            crate::record::note_provided_timestamp(given as Self, own as Self);
        }
        given as Self
    }
}

/// A range id, or the id of something registered.
impl Answer for u64 {
    fn to_bits(self) -> u64 {
        self
    }
    fn merge(function: Function, results: &PerTool, answered: u32) -> Self {
        // An id that the program chose is the same for every tool, and it may expect it back.
        let chosen = NVTX_PAYLOAD_SCHEMA_ID_STATIC_START..NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START;
        let life = life_of_result(function);
        let mut given = answers(results, answered).filter(|id| *id != 0);
        match given.next() {
            Some(id) if life == Life::Forever && chosen.contains(&id) && given.all(|o| o == id) => {
                id
            }
            _ => ids::issue(results, life),
        }
    }
}

impl<T> Answer for *mut T {
    fn to_bits(self) -> u64 {
        self as u64
    }
    fn merge(function: Function, results: &PerTool, _: u32) -> Self {
        use Function::*;
        let handle = match function {
            nvtxDomainCreateA | nvtxDomainCreateW => ids::issue_handle(results, Handle::Domain),
            nvtxDomainRegisterStringA | nvtxDomainRegisterStringW => {
                ids::issue_handle(results, Handle::String)
            }
            _ => ids::issue(results, life_of_result(function)),
        };
        handle as Self
    }
}

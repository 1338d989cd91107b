//! Making one answer for the client out of the tools' answers.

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
    /// Stands for the answer of a tool that does not handle the call.
    const NONE: u64 = 0;

    fn to_bits(self) -> u64;
    fn merge(function: Function, answers: &[u64]) -> Self;
}

impl Answer for () {
    fn to_bits(self) -> u64 {
        0
    }

    fn merge(_: Function, _: &[u64]) {}
}

/// A depth. A tool that counts wins over one that returns a negative number.
impl Answer for c_int {
    const NONE: u64 = i64::MIN as u64;

    fn to_bits(self) -> u64 {
        self as u64
    }

    #[inline(always)]
    fn merge(_: Function, answers: &[u64]) -> Self {
        let highest = answers.iter().map(|bits| *bits as i64).fold(i64::MIN, i64::max);
        highest.try_into().unwrap_or(Self::RESULT)
    }
}

/// A domain is enabled if any tool wants it.
impl Answer for u8 {
    fn to_bits(self) -> u64 {
        self.into()
    }

    fn merge(_: Function, answers: &[u64]) -> Self {
        answers.iter().max().map_or(0, |bits| *bits as Self)
    }
}

/// A timestamp: that of the first tool that has a clock.
impl Answer for i64 {
    fn to_bits(self) -> u64 {
        self as u64
    }

    fn merge(_: Function, answers: &[u64]) -> Self {
        let given = answers.iter().copied().find(|time| *time != 0).unwrap_or(0);
        for (tool, &own) in super::tools().iter().zip(answers) {
            if tool.origin == Origin::BuiltIn && own != 0 && own != given {
                crate::record::note_provided_timestamp(given as Self, own as Self);
            }
        }
        given as Self
    }
}

/// A range id, or the id of something registered.
impl Answer for u64 {
    fn to_bits(self) -> u64 {
        self
    }

    #[inline(always)]
    fn merge(function: Function, answers: &[u64]) -> Self {
        match life_of_result(function) {
            Life::Forever => {
                chosen_id(answers).unwrap_or_else(|| ids::issue(answers, Life::Forever))
            }
            life => ids::issue(answers, life),
        }
    }
}

/// An id that the program chose is the same for every tool, and it may expect it back.
fn chosen_id(answers: &[u64]) -> Option<u64> {
    let choosable = NVTX_PAYLOAD_SCHEMA_ID_STATIC_START..NVTX_PAYLOAD_SCHEMA_ID_DYNAMIC_START;
    let mut ids = answers.iter().copied().filter(|id| *id != 0);
    let first = ids.next()?;
    (choosable.contains(&first) && ids.all(|id| id == first)).then_some(first)
}

impl<T> Answer for *mut T {
    fn to_bits(self) -> u64 {
        self as u64
    }

    fn merge(function: Function, answers: &[u64]) -> Self {
        use Function::*;
        let handle = match function {
            nvtxDomainCreateA | nvtxDomainCreateW => ids::issue_handle(answers, Handle::Domain),
            nvtxDomainRegisterStringA | nvtxDomainRegisterStringW => {
                ids::issue_handle(answers, Handle::String)
            }
            _ => ids::issue(answers, life_of_result(function)),
        };
        handle as Self
    }
}

//! When and where a deferred event happened, as its payloads' fields say.

use crate::abi::NVTX_SCOPE_NONE;
use crate::os::with_default_float;
use crate::schema::{Entry, EventKind, Moment, Role};
use nvtxide_format::token::{Number, NumberKind};

/// Of two scopes for one end of an event, the later of these holds. The order is NVTX's.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    #[default]
    Default,
    GeneralSemantics,
    Batch,
    GeneralEntry,
    SpecificSemantics,
    SpecificEntry,
}

/// The start or the end of an event. Its ids are the program's.
#[derive(Clone, Copy, Default)]
pub struct Edge {
    pub ticks: Option<i64>,
    pub clock: u64,
    pub scope: u64,
    precedence: Precedence,
}

#[derive(Clone, Copy, Default)]
pub struct Whereabouts {
    /// As the schemas' flags have it, or else the timestamps'.
    pub kind: Option<EventKind>,
    /// An instant has only the first.
    pub edges: [Edge; 2],
    pub range_id: Option<u64>,
    pub pid: u32,
    pub tid: u32,
}

impl Whereabouts {
    pub fn set_scope(&mut self, scope: u64, precedence: Precedence, moment: Moment) {
        let edges = match moment {
            Moment::Begin | Moment::Mark => &mut self.edges[..1],
            Moment::End => &mut self.edges[1..],
            _ => &mut self.edges[..],
        };
        for edge in edges
            .iter_mut()
            .filter(|edge| scope != NVTX_SCOPE_NONE && edge.precedence <= precedence)
        {
            (edge.scope, edge.precedence) = (scope, precedence);
        }
    }

    /// The scope of one counter in a group is not that of the sample.
    pub fn note_semantics(&mut self, entry: &Entry) {
        let precedence = match entry.moment {
            Moment::Counter => return,
            Moment::Any => Precedence::GeneralSemantics,
            _ => Precedence::SpecificSemantics,
        };
        self.set_scope(entry.semantics.scope, precedence, entry.moment);
    }

    /// Returns whether the field is used up. Otherwise it stays in the payload.
    pub fn note_value(&mut self, entry: &Entry, value: Number) -> bool {
        match entry.role {
            Role::Time => self.note_time(entry, ticks(value)),
            Role::Scope if entry.moment == Moment::Any => {
                self.set_scope(value.bits, Precedence::GeneralEntry, Moment::Any)
            }
            Role::Scope => self.set_scope(value.bits, Precedence::SpecificEntry, entry.moment),
            Role::RangeId => self.range_id = Some(value.bits),
            Role::Process => self.pid = value.bits as u32,
            Role::Thread => self.tid = value.bits as u32,
            _ => {}
        }
        match entry.role {
            Role::Time | Role::Scope => true,
            Role::RangeId => self.kind != Some(EventKind::CounterGroup),
            _ => false,
        }
    }

    fn note_time(&mut self, entry: &Entry, ticks: i64) {
        let is_whole_range = matches!(self.kind, Some(EventKind::PushPop | EventKind::StartEnd));
        let is_end = match entry.moment {
            Moment::End => true,
            Moment::Timestamp => is_whole_range && self.edges[0].ticks.is_some(),
            _ => false,
        };
        if matches!(entry.moment, Moment::Begin | Moment::End) {
            self.kind.get_or_insert(EventKind::StartEnd);
        }
        let edge = &mut self.edges[usize::from(is_end)];
        (edge.ticks, edge.clock) = (Some(ticks), entry.semantics.time_domain);
    }
}

fn ticks(value: Number) -> i64 {
    match value.kind {
        NumberKind::F64 => with_default_float(|| f64::from_bits(value.bits) as i64),
        NumberKind::F32 => with_default_float(|| f32::from_bits(value.bits as u32) as i64),
        _ => value.bits as i64,
    }
}

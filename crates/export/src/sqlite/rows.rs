//! Events as rows of `NVTX_EVENTS`.

use super::categories::Categories;
use crate::dictionary::Dictionary;
use crate::json;
use nvtxide_reader::{DomainId, Event, Kind, ThreadId, Value};
use rusqlite::types::ValueRef;
use std::collections::HashSet;

const ROWS_IN_BATCH: usize = 4096;
const TEXT_IN_BATCH: usize = 1 << 20;

/// nsys's `eventType`.
pub mod event_type {
    pub const CATEGORY_NAME: u8 = 33;
    pub const MARK: u8 = 34;
    pub const THREAD_NAME: u8 = 39;
    pub const PUSH_POP: u8 = 59;
    pub const START_END: u8 = 60;
    pub const DOMAIN_NAME: u8 = 75;
}

/// The columns that can hold a value, in the order of [`Row::cells`].
pub const COLUMNS: [&str; 18] = [
    "start",
    "end",
    "eventType",
    "rangeId",
    "category",
    "color",
    "text",
    "globalTid",
    "endGlobalTid",
    "textId",
    "domainId",
    "uint64Value",
    "int64Value",
    "doubleValue",
    "uint32Value",
    "int32Value",
    "floatValue",
    "jsonText",
];
const FIRST_PAYLOAD_COLUMN: usize = 11;

/// nsys packs a virtual machine, which is 1 for a plain host, the pid and the tid into one number.
pub fn global_id(pid: u32, tid: u32) -> i64 {
    1 << 48 | i64::from(pid & 0xff_ffff) << 24 | i64::from(tid & 0xff_ffff)
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Cell {
    #[default]
    Null,
    Integer(i64),
    Real(f64),
    /// A number of [`Batch::texts`].
    Text(u32),
}

impl Cell {
    #[inline]
    pub fn value(self, texts: &Dictionary) -> ValueRef<'_> {
        match self {
            Self::Null => ValueRef::Null,
            Self::Integer(number) => ValueRef::Integer(number),
            Self::Real(number) => ValueRef::Real(number),
            Self::Text(number) => ValueRef::Text(texts.get(number).as_bytes()),
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Row {
    pub start: u64,
    pub end: Option<u64>,
    pub event_type: u8,
    pub range_id: Option<u64>,
    pub category: i64,
    pub color: Option<u32>,
    /// A number of [`Batch::texts`].
    pub text: Option<u32>,
    /// The writer turns a registered text into a `text_id`.
    pub is_registered: bool,
    pub text_id: Option<i64>,
    pub global_tid: i64,
    pub end_global_tid: Option<i64>,
    pub domain: u32,
    pub payload: Cell,
    /// Counted from the first payload column.
    pub payload_column: u8,
    pub is_cut: bool,
    /// A number of [`Batch::texts`].
    pub scope: Option<u32>,
}

impl Row {
    #[inline]
    pub fn cells(&self) -> [Cell; COLUMNS.len()] {
        let integer = |number: Option<i64>| number.map_or(Cell::Null, Cell::Integer);
        let mut cells = [Cell::Null; COLUMNS.len()];
        cells[..FIRST_PAYLOAD_COLUMN].copy_from_slice(&[
            Cell::Integer(self.start as i64),
            integer(self.end.map(u64::cast_signed)),
            Cell::Integer(self.event_type.into()),
            integer(self.range_id.map(u64::cast_signed)),
            integer((self.category != 0).then_some(self.category)),
            integer(self.color.map(i64::from)),
            self.text.map_or(Cell::Null, Cell::Text),
            Cell::Integer(self.global_tid),
            integer(self.end_global_tid),
            integer(self.text_id),
            Cell::Integer(self.domain.into()),
        ]);
        cells[FIRST_PAYLOAD_COLUMN + usize::from(self.payload_column)] = self.payload;
        cells
    }
}

#[derive(Default)]
pub struct Batch {
    pub texts: Dictionary,
    /// Rows that name a thread, domain or category. Each reading thread sends its own.
    pub names: Vec<(Named, Row)>,
    pub events: Vec<Row>,
    pub counter_samples: Vec<Row>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Named {
    Thread(ThreadId),
    Domain { process: usize, domain: DomainId },
    Category { process: usize, domain: DomainId, category: i64 },
}

pub struct RowMaker<'a> {
    pids: &'a [u32],
    categories: &'a Categories<'a>,
    batch: Batch,
    named: HashSet<Named, foldhash::fast::RandomState>,
    json: Vec<u8>,
}

impl<'a> RowMaker<'a> {
    pub fn new(pids: &'a [u32], categories: &'a Categories<'a>) -> Self {
        let (batch, named, json) = Default::default();
        Self { pids, categories, batch, named, json }
    }

    #[inline]
    fn add_name(&mut self, named: Named, name: Option<&str>, row: Row) {
        if let Some(name) = name.filter(|_| self.named.insert(named)) {
            let text = Some(self.batch.texts.number(name));
            self.batch.names.push((named, Row { text, ..row }));
        }
    }

    fn add_names(&mut self, event: &Event<'_>, global_tid: i64, category: i64) {
        let Event { domain, thread, .. } = *event;
        let process = event.process.index;
        let row = Row { start: event.process.start_ns, global_tid, ..Row::default() };
        let of_thread = Row { event_type: event_type::THREAD_NAME, ..row };
        let of_domain = Row { event_type: event_type::DOMAIN_NAME, domain: domain.0, ..row };
        let of_category = Row { event_type: event_type::CATEGORY_NAME, category, ..of_domain };
        self.add_name(Named::Thread(thread.id), thread.name.as_deref(), of_thread);
        self.add_name(Named::Domain { process, domain }, event.domain_name, of_domain);
        self.add_name(
            Named::Category { process, domain, category },
            event.category_name,
            of_category,
        );
    }

    fn payload(&mut self, payload: Option<&Value>) -> (u8, Cell) {
        match payload {
            None | Some(Value::Null) => (0, Cell::Null),
            // As in nsys, the upper half of the values wraps around.
            Some(&Value::U64(number)) => (0, Cell::Integer(number as i64)),
            Some(&Value::I64(number)) => (1, Cell::Integer(number)),
            Some(&Value::F64(number)) => (2, Cell::Real(number)),
            Some(&Value::U32(number)) => (3, Cell::Integer(number.into())),
            Some(&Value::I32(number)) => (4, Cell::Integer(number.into())),
            Some(&Value::F32(number)) => (5, Cell::Real(number.into())),
            Some(fields) => {
                (6, Cell::Text(self.batch.texts.number(json::payload_text(&mut self.json, fields))))
            }
        }
    }

    pub fn add(&mut self, event: &Event<'_>) {
        let pid = self.pids[event.process.index];
        let global_tid = global_id(pid, event.thread.tid);
        let category = self.categories.id(event);
        self.add_names(event, global_tid, category);
        let (payload_column, payload) = self.payload(event.payload);
        let name = Some(event.name.as_str()).filter(|name| !name.is_empty());
        let end_global_tid = event.end_thread.map(|thread| global_id(pid, thread.tid));
        let (rows, event_type) = match event.kind {
            Kind::PushPop => (&mut self.batch.events, event_type::PUSH_POP),
            Kind::StartEnd => (&mut self.batch.events, event_type::START_END),
            Kind::Mark => (&mut self.batch.events, event_type::MARK),
            Kind::Counter => (&mut self.batch.counter_samples, 0),
        };
        rows.push(Row {
            start: event.start_ns,
            end: event.end_ns.filter(|_| event.kind.is_range()),
            event_type,
            range_id: event.range_id,
            category,
            color: event.color,
            text: name.map(|name| self.batch.texts.number(name)),
            is_registered: event.name.is_registered(),
            text_id: None,
            global_tid,
            end_global_tid: end_global_tid.filter(|&end| end != global_tid),
            domain: event.domain.0,
            payload,
            payload_column,
            is_cut: event.cut,
            scope: event.scope().map(|scope| self.batch.texts.number(scope)),
        });
    }

    pub fn is_full(&self) -> bool {
        let Batch { texts, events, counter_samples, .. } = &self.batch;
        events.len() + counter_samples.len() >= ROWS_IN_BATCH || texts.bytes() >= TEXT_IN_BATCH
    }

    pub fn take(&mut self) -> Batch {
        let next = Batch { events: Vec::with_capacity(ROWS_IN_BATCH), ..Batch::default() };
        std::mem::replace(&mut self.batch, next)
    }
}

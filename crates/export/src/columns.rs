//! The columns of JSON Lines and Parquet. `docs/exports.md` says what each holds.

use nvtxide_reader::{Event, Kind, Name, Thread, Value};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Column {
    pub name: &'static str,
    /// The name as it precedes a value in a JSON object.
    pub json_key: &'static str,
    pub kind: Type,
    pub is_nullable: bool,
}

/// Integers are signed, since Spark has no others. A series differs from row to row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Text,
    Flag,
    Int32,
    Int64,
    Series32,
    Series64,
}

#[derive(Clone, Copy)]
pub enum Cell<'a> {
    Null,
    /// One of the program's own words, which needs no escaping.
    Word(&'static str),
    Text(&'a str),
    Name(&'a Name),
    Payload(&'a Value),
    Integer(i64),
    Flag(bool),
}

pub trait Row {
    /// `position` is in [`COLUMNS`].
    fn set(&mut self, position: usize, cell: Cell<'_>);
}

/// Makes [`COLUMNS`], and for each group of them a function that gives an event's cells to a row.
macro_rules! columns {
    (|$event:ident| $($(#[$doc:meta])* fn $group:ident {
        $($name:ident: $kind:ident, $is_nullable:ident = $cell:expr;)*
    })*) => {
        #[allow(non_camel_case_types)]
        pub enum Position {
            $($($name,)*)*
        }

        pub const COLUMNS: &[Column] = &[$($(Column {
            name: stringify!($name),
            json_key: concat!(",\"", stringify!($name), "\":"),
            kind: Type::$kind,
            is_nullable: $is_nullable,
        },)*)*];

        $(
            $(#[$doc])*
            #[inline(always)]
            pub fn $group($event: &Event<'_>, row: &mut impl Row) {
                $(row.set(Position::$name as usize, $cell);)*
            }
        )*
    };
}

const NULLABLE: bool = true;
const REQUIRED: bool = false;

columns! { |event|
    /// Those that are equal for events with one [`Label`].
    fn of_label {
        kind: Text, REQUIRED = Cell::Word(event.kind.column());
        name: Text, REQUIRED = Cell::Name(event.name);
        domain: Text, NULLABLE = text(event.domain_name);
        category: Int64, REQUIRED = integer(event.category);
        category_name: Text, NULLABLE = text(event.category_name);
        color: Int64, NULLABLE = event.color.map_or(Cell::Null, integer);
    }
    fn of_call {
        payload: Text, NULLABLE = event.payload.map_or(Cell::Null, Cell::Payload);
        start_ns: Series64, REQUIRED = large(event.start_ns);
        end_ns: Series64, NULLABLE = event.end_ns.map_or(Cell::Null, large);
        self_ns: Series64, REQUIRED = large(event.self_ns);
        depth: Series32, REQUIRED = integer(event.depth);
        style: Text, NULLABLE = style(event.kind);
        cut: Flag, REQUIRED = Cell::Flag(event.cut);
        end_tid: Int32, NULLABLE = event.end_thread.map_or(Cell::Null, |it| integer(it.tid));
        scope: Text, NULLABLE = text(event.scope());
    }
    /// Those that are equal for the events of a thread.
    fn of_thread {
        pid: Int32, REQUIRED = integer(event.process.pid);
        tid: Int32, REQUIRED = integer(event.thread.tid);
        thread: Text, NULLABLE = text(event.thread.name.as_deref());
        host: Text, REQUIRED = Cell::Text(&event.process.host);
        rank: Int32, NULLABLE = event.process.rank.map_or(Cell::Null, integer);
        process: Int32, REQUIRED = large(event.process.index as u64);
    }
    fn of_nesting {
        id: Series64, REQUIRED = large(event.id);
        parent_id: Series64, NULLABLE = event.parent_id.map_or(Cell::Null, large);
    }
}

/// With one [`Name`], it fixes the columns of [`of_label`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label {
    kind: Kind,
    domain: u32,
    category: u32,
    color: Option<u32>,
}

impl Label {
    #[inline(always)]
    pub fn of(&Event { kind, domain, category, color, .. }: &Event<'_>) -> Self {
        Self { kind, domain: domain.0, category, color }
    }
}

/// Whether the columns of [`of_thread`] are as they were. In a flight recorder, a thread's name may
/// change on the way.
#[inline(always)]
pub fn is_same_thread(earlier: Option<&Thread>, thread: &Thread) -> bool {
    let name = |thread: &Thread| thread.name.as_ref().map(|name| Arc::as_ptr(name).addr());
    earlier.is_some_and(|earlier| earlier.id == thread.id && name(earlier) == name(thread))
}

#[inline(always)]
fn text(text: Option<&str>) -> Cell<'_> {
    text.map_or(Cell::Null, Cell::Text)
}

#[inline(always)]
fn integer<'a>(number: u32) -> Cell<'a> {
    Cell::Integer(number.into())
}

#[inline(always)]
fn large<'a>(number: u64) -> Cell<'a> {
    Cell::Integer(number.cast_signed())
}

#[inline(always)]
fn style<'a>(kind: Kind) -> Cell<'a> {
    match kind {
        Kind::PushPop => Cell::Word("push_pop"),
        Kind::StartEnd => Cell::Word("start_end"),
        Kind::Mark | Kind::Counter => Cell::Null,
    }
}

//! The tables of an export. nsys leaves out those that would be empty, and its versions differ in columns.

use anyhow::{Context, Result, ensure};
use nvtxide_format::token::{Number, NumberKind};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, OpenFlags, Row};
use std::path::Path;

pub const NO_EVENTS: &str = "it holds no NVTX events; was it recorded with `nsys profile -t nvtx`?";

/// In the order of [`NUMBER_COLUMNS`].
const NUMBER_KINDS: [NumberKind; 6] = {
    use NumberKind::*;
    [U64, I64, F64, U32, I32, F32]
};
const NUMBER_COLUMNS: [&str; 6] =
    ["uint64Value", "int64Value", "doubleValue", "uint32Value", "int32Value", "floatValue"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    PushPop,
    StartEnd,
    Mark,
}

pub struct Event<'a> {
    pub kind: Kind,
    pub start_ns: i64,
    /// `None` for a mark, and for a range that never closed.
    pub end_ns: Option<i64>,
    /// nsys's `globalTid`.
    pub thread: i64,
    pub end_thread: Option<i64>,
    pub domain: i64,
    pub name: Option<&'a [u8]>,
    pub category: u32,
    pub color: Option<u32>,
    pub number: Option<Number>,
    pub json: Option<&'a [u8]>,
}

pub struct Database(Connection);

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let path = nvtxide_os::file::full_path(path)?;
        let database = Self(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?);
        let is_from_nsys = database.has("StringIds", "value")?;
        let has_events = database.has("NVTX_EVENTS", "start")?;
        ensure!(is_from_nsys || has_events, "it is an SQLite file, but not an export of nsys");
        ensure!(has_events, NO_EVENTS);
        Ok(database)
    }

    fn has(&self, table: &str, column: &str) -> Result<bool> {
        let query = "SELECT 1 FROM pragma_table_info(?) WHERE name = ?";
        Ok(self.0.prepare(query)?.exists([table, column])?)
    }

    /// `SELECT columns FROM table rest`. There are no rows if the table or a column is missing.
    pub fn select<T>(
        &self,
        table: &str,
        columns: &[&str],
        rest: &str,
        read: impl FnMut(&Row<'_>) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        for column in columns {
            if !self.has(table, column)? {
                return Ok(Vec::new());
            }
        }
        let query = format!("SELECT {} FROM {table} {rest}", columns.join(", "));
        let rows = self.0.prepare(&query)?.query_map([], read)?.collect::<Result<_, _>>();
        rows.with_context(|| format!("its table {table} cannot be read"))
    }

    fn column_or_null(&self, column: &str) -> Result<String> {
        Ok(if self.has("NVTX_EVENTS", column)? { format!("\"{column}\"") } else { "NULL".into() })
    }

    /// A text that is either in the event's row or in `StringIds`.
    fn text(&self, inline: &str, by_id: &str) -> Result<String> {
        let (inline, id) = (self.column_or_null(inline)?, self.column_or_null(by_id)?);
        Ok(match self.has("StringIds", "value")? {
            true => format!("coalesce({inline}, (SELECT value FROM StringIds WHERE id = {id}))"),
            false => inline,
        })
    }

    /// Ranges and marks, by process and then by start, with a range before those within it.
    pub fn for_each_event(&self, mut visit: impl FnMut(Event<'_>) -> Result<()>) -> Result<()> {
        // nsys gives a range that never closed an end on the system's clock, not the session's. A
        // push gets its start on that clock too.
        let session = self.select("ANALYSIS_DETAILS", &["startTime", "duration"], "", |row| {
            Ok((row.get::<_, i64>(0)?, row.get::<_, i64>(1)?))
        })?;
        let (zero, duration) = session.first().copied().unwrap_or((0, i64::MAX));
        let is_on_system_clock =
            |column: &str| format!("({zero} > 0 AND {column} >= {zero} AND {column} > {duration})");
        let (is_unclosed, is_start_shifted) =
            (is_on_system_clock("\"end\""), is_on_system_clock("start"));

        let mut columns = vec![self.text("text", "textId")?, self.text("jsonText", "jsonTextId")?];
        for column in
            ["endGlobalTid", "domainId", "category", "color"].iter().chain(&NUMBER_COLUMNS)
        {
            columns.push(self.column_or_null(column)?);
        }
        // 65, 70 and 71 are the same kinds, from an NVTXT file.
        let query = format!(
            "SELECT eventType,
                    iif({is_start_shifted}, start - {zero}, start) AS startNs,
                    iif({is_unclosed}, NULL, \"end\") AS endNs,
                    coalesce(globalTid, 0) AS thread, {}
             FROM NVTX_EVENTS WHERE eventType IN (34, 59, 60, 65, 70, 71)
             ORDER BY thread >> 24, startNs, eventType IN (34, 65), endNs DESC NULLS FIRST, rowid",
            columns.join(", ")
        );
        let mut statement = self.0.prepare(&query)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            visit(event(row).context("its table NVTX_EVENTS cannot be read")?)?;
        }
        Ok(())
    }
}

fn event<'a>(row: &'a Row<'_>) -> Result<Event<'a>> {
    let kind = match row.get(0)? {
        59 | 70 => Kind::PushPop,
        60 | 71 => Kind::StartEnd,
        _ => Kind::Mark,
    };
    let mut number = None;
    for (column, kind) in (10..).zip(NUMBER_KINDS) {
        number = number.or(match row.get_ref(column)? {
            ValueRef::Real(real) if kind == NumberKind::F32 => Some(Number::float(real as f32)),
            ValueRef::Real(real) => Some(Number::double(real)),
            ValueRef::Integer(bits) if kind.has_64_bits() => {
                Some(Number { kind, bits: bits as u64 })
            }
            ValueRef::Integer(bits) => Some(Number { kind, bits: (bits as u32).into() }),
            _ => None,
        });
    }
    Ok(Event {
        kind,
        start_ns: row.get(1)?,
        end_ns: row.get::<_, Option<i64>>(2)?.filter(|_| kind != Kind::Mark),
        thread: row.get(3)?,
        name: row.get_ref(4)?.as_bytes_or_null()?,
        json: row.get_ref(5)?.as_bytes_or_null()?,
        end_thread: row.get(6)?,
        domain: row.get::<_, Option<i64>>(7)?.unwrap_or(0),
        category: row.get::<_, Option<i64>>(8)?.unwrap_or(0) as u32,
        color: row.get::<_, Option<i64>>(9)?.map(|color| color as u32),
        number,
    })
}

//! SQLite, with the tables that Nsight Systems writes for NVTX.

mod categories;
mod pipeline;
mod rows;

use crate::dictionary::Dictionary;
use crate::{Progress, pids};
use anyhow::{Result, ensure};
use nvtxide_reader::{Findings, Trace};
use rows::{Batch, COLUMNS, Cell, Named, Row, global_id};
use rusqlite::types::ToSqlOutput;
use rusqlite::{Connection, params};
use std::collections::HashSet;
use std::path::Path;

/// Starting a statement costs as much as inserting a row.
const ROWS_IN_STATEMENT: usize = 64;
/// With more text than this in `StringIds`, a text may get a second id.
const REMEMBERED_BYTES: usize = 16 << 20;

/// `path` is an empty file, and of no use after an error.
pub fn write(trace: &Trace, path: &Path, progress: Progress<'_>) -> Result<Findings> {
    let pids = pids::distinct(trace);
    pipeline::run(trace, &pids, progress, |batches| {
        // Nobody else knows of the file, and cluster file systems may have no locks.
        let connection = Connection::open_with_flags_and_vfs(
            nvtxide_os::file::full_path(path)?,
            Default::default(),
            if cfg!(windows) { "win32-none" } else { "unix-none" },
        )?;
        connection.execute_batch(
            "PRAGMA page_size = 65536; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN",
        )?;
        connection.execute_batch(include_str!("schema.sql"))?;
        let mut database = Database::new(&connection);
        database.add_processes(trace, &pids)?;
        for batch in batches {
            ensure!(!nvtxide_os::output::is_interrupted(), "interrupted");
            database.add(batch)?;
        }
        Ok(connection.execute_batch("COMMIT")?)
    })
}

struct Database<'a> {
    connection: &'a Connection,
    named: HashSet<Named>,
    strings: Dictionary,
    forgotten_strings: i64,
    event_rows: i64,
}

impl<'a> Database<'a> {
    fn new(connection: &'a Connection) -> Self {
        let (named, strings) = Default::default();
        Self { connection, named, strings, forgotten_strings: 0, event_rows: 0 }
    }

    fn execute(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.connection.prepare_cached(sql)?.execute(values)?;
        Ok(())
    }

    fn add_processes(&self, trace: &Trace, pids: &[u32]) -> Result<()> {
        self.execute(
            "INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (?1,
                strftime('%FT%T', ?1 / 1000000000, 'unixepoch'),
                strftime('%FT%T', ?1 / 1000000000, 'unixepoch', 'localtime'), NULL)",
            [trace.start_unix_ns() as i64],
        )?;
        for (process, &pid) in trace.processes().iter().zip(pids) {
            let id = global_id(pid, 0);
            self.execute(
                "INSERT INTO PROCESSES VALUES (?, ?, ?)",
                params![id, process.pid, process.command],
            )?;
            self.execute(
                "INSERT INTO NVTXIDE_RANKS VALUES (?, ?, ?)",
                params![id, process.host, process.rank],
            )?;
        }
        Ok(())
    }

    fn string_id(&mut self, text: &str) -> Result<i64> {
        if self.strings.bytes() > REMEMBERED_BYTES {
            self.forgotten_strings += i64::from(self.strings.len());
            self.strings.clear();
        }
        let known = self.strings.len();
        let number = self.strings.number(text);
        let id = self.forgotten_strings + i64::from(number);
        if number == known {
            self.execute("INSERT INTO StringIds VALUES (?, ?)", params![id, text])?;
        }
        Ok(id)
    }

    fn add(&mut self, Batch { texts, names, mut events, counter_samples }: Batch) -> Result<()> {
        let text_of = |row: &Row| row.text.map_or("", |number| texts.get(number));
        let scope_of = |row: &Row| row.scope.map(|number| texts.get(number));
        let mut new_names = Vec::new();
        for (named, row) in names {
            if self.named.insert(named) {
                new_names.push(row);
                if let Named::Thread(_) = named {
                    let name = self.string_id(text_of(&row))?;
                    self.execute(
                        "INSERT INTO ThreadNames VALUES (?, 0, ?)",
                        [name, row.global_tid],
                    )?;
                }
            }
        }
        self.insert_events(&new_names, &texts)?;

        for (row, row_id) in events.iter_mut().zip(self.event_rows + 1..) {
            if row.is_registered {
                row.text_id = Some(self.string_id(text_of(row))?);
                row.text = None;
            }
            if row.is_cut {
                self.execute("INSERT INTO NVTXIDE_CUT_RANGES VALUES (?)", [row_id])?;
            }
            if let Some(scope) = scope_of(row) {
                self.execute("INSERT INTO NVTXIDE_SCOPES VALUES (?, ?)", params![row_id, scope])?;
            }
        }
        self.insert_events(&events, &texts)?;

        let mut insert = self
            .connection
            .prepare_cached("INSERT INTO NVTXIDE_COUNTERS VALUES (?, ?, ?, ?, ?, ?)")?;
        for row in &counter_samples {
            let value = ToSqlOutput::Borrowed(row.payload.value(&texts));
            insert.execute(params![
                row.start as i64,
                text_of(row),
                value,
                row.global_tid,
                row.domain,
                scope_of(row)
            ])?;
        }
        Ok(())
    }

    /// Binds only the columns that these rows use, which are mostly a third of all.
    fn insert_events(&mut self, rows: &[Row], texts: &Dictionary) -> Result<()> {
        let mut is_used = [false; COLUMNS.len()];
        for row in rows {
            for (is_used, cell) in is_used.iter_mut().zip(row.cells()) {
                *is_used |= !matches!(cell, Cell::Null);
            }
        }
        let used: Vec<usize> = (0..COLUMNS.len()).filter(|&column| is_used[column]).collect();
        let names = Vec::from_iter(used.iter().map(|&column| COLUMNS[column])).join(",");
        let one_row = format!("({})", vec!["?"; used.len()].join(","));

        let (many, rest) = rows.split_at(rows.len() - rows.len() % ROWS_IN_STATEMENT);
        for (rows, at_once) in [(many, ROWS_IN_STATEMENT), (rest, 1)] {
            if rows.is_empty() {
                continue;
            }
            // With no journal there is nothing to roll back, so the statement need not prepare to.
            let values = vec![one_row.as_str(); at_once].join(",");
            let sql = format!("INSERT OR FAIL INTO NVTX_EVENTS ({names}) VALUES {values}");
            let mut insert = self.connection.prepare_cached(&sql)?;
            // A value stays bound until it is replaced.
            let mut bound = vec![Cell::Null; at_once * used.len()];
            for group in rows.chunks(at_once) {
                for (row, first) in group.iter().zip((0..).step_by(used.len())) {
                    let cells = row.cells();
                    for (&column, at) in used.iter().zip(first..) {
                        if std::mem::replace(&mut bound[at], cells[column]) != cells[column] {
                            insert.raw_bind_parameter(
                                at + 1,
                                ToSqlOutput::Borrowed(cells[column].value(texts)),
                            )?;
                        }
                    }
                }
                insert.raw_execute()?;
            }
        }
        self.event_rows += rows.len() as i64;
        Ok(())
    }
}

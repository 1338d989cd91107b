//! What an export says of its processes, and the names of their threads, domains and categories.

use crate::database::Database;
use anyhow::Result;
use foldhash::HashMap;
use nvtxide_setup::launcher;
use nvtxide_writer::ProcessInfo;
use rusqlite::Row;

/// nsys packs a machine, a pid and a tid into one number, with 24 bits for each of the last two.
const ID_BITS: u32 = 24;

pub fn process_of(global_id: i64) -> i64 {
    global_id >> ID_BITS
}

pub fn low_id(id: i64) -> u32 {
    (id & ((1 << ID_BITS) - 1)) as u32
}

/// Processes are keyed by [`process_of`].
#[derive(Default)]
pub struct Session {
    start_unix_ns: i64,
    host: String,
    /// That of the command that nsys started.
    rank: Option<u32>,
    ranks: HashMap<i64, u32>,
    hosts: HashMap<i64, String>,
    /// With the pid.
    commands: HashMap<i64, (Option<u32>, String)>,
    pub threads: HashMap<i64, String>,
    /// By process and domain.
    pub domains: HashMap<(i64, i64), String>,
    /// By process: the domain, the category and its name.
    pub categories: HashMap<i64, Vec<(i64, u32, String)>>,
}

fn text(row: &Row<'_>, column: usize) -> rusqlite::Result<String> {
    let bytes = row.get_ref(column)?.as_bytes_or_null()?;
    Ok(String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned())
}

fn integer(row: &Row<'_>, column: usize) -> rusqlite::Result<i64> {
    Ok(row.get::<_, Option<i64>>(column)?.unwrap_or(0))
}

impl Session {
    pub fn read(database: &Database) -> Result<Self> {
        let mut session = Self::default();
        session.read_machine(database)?;
        session.read_processes(database)?;
        session.read_names(database)?;
        Ok(session)
    }

    fn read_machine(&mut self, database: &Database) -> Result<()> {
        database.select("TARGET_INFO_SESSION_START_TIME", &["utcEpochNs"], "", |row| {
            self.start_unix_ns = integer(row, 0)?;
            Ok(())
        })?;
        let wanted = "WHERE name IN ('Hostname', 'DeviceEnvironment')";
        database.select("TARGET_INFO_SYSTEM_ENV", &["name", "value"], wanted, |row| {
            let value = text(row, 1)?;
            if text(row, 0)? == "Hostname" {
                self.host = value;
            } else {
                let variables =
                    HashMap::from_iter(value.split(';').filter_map(|it| it.split_once('=')));
                self.rank =
                    launcher::rank_variables().find_map(|name| variables.get(name)?.parse().ok());
            }
            Ok(())
        })?;
        Ok(())
    }

    fn read_processes(&mut self, database: &Database) -> Result<()> {
        database.select("PROCESSES", &["globalPid", "pid", "name"], "", |row| {
            self.commands.insert(process_of(integer(row, 0)?), (row.get(1)?, text(row, 2)?));
            Ok(())
        })?;
        database.select("MPI_RANKS", &["globalTid", "rank"], "", |row| {
            self.ranks.insert(process_of(integer(row, 0)?), row.get(1)?);
            Ok(())
        })?;
        database.select("NVTXIDE_RANKS", &["globalPid", "host", "rank"], "", |row| {
            let process = process_of(integer(row, 0)?);
            self.hosts.insert(process, text(row, 1)?);
            self.ranks.extend(row.get::<_, Option<u32>>(2)?.map(|rank| (process, rank)));
            Ok(())
        })?;
        Ok(())
    }

    fn read_names(&mut self, database: &Database) -> Result<()> {
        let columns = ["eventType", "globalTid", "domainId", "category", "text"];
        database.select("NVTX_EVENTS", &columns, "WHERE eventType IN (33, 39, 75)", |row| {
            let (thread, domain, name) = (integer(row, 1)?, integer(row, 2)?, text(row, 4)?);
            match integer(row, 0)? {
                33 => {
                    let category = (domain, integer(row, 3)? as u32, name);
                    self.categories.entry(process_of(thread)).or_default().push(category);
                }
                39 => drop(self.threads.insert(thread, name)),
                _ => drop(self.domains.insert((process_of(thread), domain), name)),
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Time 0 stays the session's, unless the process's first event is earlier.
    pub fn process(&self, process: i64, first_ns: i64) -> ProcessInfo<'_> {
        let command = self.commands.get(&process);
        let start_ns = first_ns.min(0);
        ProcessInfo {
            pid: command.and_then(|(pid, _)| *pid).unwrap_or(low_id(process)),
            rank: self.ranks.get(&process).copied().or(self.rank),
            host: self.hosts.get(&process).unwrap_or(&self.host),
            command: command.map_or("", |(_, name)| name),
            start_ns,
            start_unix_ns: self.start_unix_ns.saturating_add(start_ns),
        }
    }
}

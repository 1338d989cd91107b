//! Makes a trace from the NVTX events in an SQLite export of Nsight Systems.
#![forbid(unsafe_code)]

mod database;
mod payload;
mod replay;
mod session;

use anyhow::{Result, ensure};
use database::Database;
use nvtxide_format::file::{EXTENSION, Origin};
use nvtxide_writer::Writer;
use replay::Replay;
use session::{Session, process_of};
use std::path::Path;

#[derive(Clone, Copy, Debug, Default)]
pub struct Imported {
    pub processes: u64,
    pub events: u64,
}

impl Imported {
    /// Writes a file into `folder` for each process of `export`. All that one `Imported` writes is one run.
    pub fn add(&mut self, export: &Path, folder: &Path) -> Result<()> {
        let database = Database::open(export)?;
        let session = Session::read(&database)?;
        let events_before = self.events;
        let mut current: Option<Replay<'_>> = None;
        database.for_each_event(|event| {
            ensure!(!nvtxide_os::output::is_interrupted(), "interrupted");
            let process = process_of(event.thread);
            if let Some(finished) = current.take_if(|replay| replay.process != process) {
                finished.finish()?;
            }
            let replay = match &mut current {
                Some(replay) => replay,
                None => {
                    let path = folder.join(format!("nsys-{}.{EXTENSION}", self.processes));
                    let mut writer =
                        Writer::create(path, &session.process(process, event.start_ns))?;
                    writer.header.origin =
                        Origin { leader: 1, flags: Origin::RECORD, ..Origin::default() };
                    self.processes += 1;
                    current.insert(Replay::new(writer, process, &session))
                }
            };
            self.events += 1;
            replay.add(&event)
        })?;
        current.map(Replay::finish).transpose()?;
        ensure!(self.events > events_before, database::NO_EVENTS);
        Ok(())
    }
}

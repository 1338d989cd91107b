//! Hands a converted trace to the Perfetto UI.

use crate::server::{self, Server, Site, USUAL_PORT, header};
use crate::{notes, progress};
use anyhow::{Result, ensure};
use nvtxide_reader::Trace;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::{Mutex, PoisonError};
use tiny_http::{Method, Request, Response};

const TRACE_NAME: &str = "trace.pftrace";
/// The UI keeps every slice in the browser's memory.
const LARGE_FOR_A_BROWSER: u64 = 500 << 20;

pub struct Perfetto {
    ui: String,
    file: Mutex<File>,
    bytes: u64,
}

impl Perfetto {
    pub fn convert(trace: &Trace, ui: &str) -> Result<Self> {
        let is_plain =
            ui.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":/.-_~%[]".contains(&byte));
        let is_web = ui.starts_with("https://") || ui.starts_with("http://");
        ensure!(is_web && is_plain, "--ui takes a plain address, such as https://ui.perfetto.dev");

        // It has no name, so it is gone however this command ends.
        let file = tempfile::tempfile()?;
        notes::warn_of_losses(&progress::shown("Converting", trace.size(), |progress| {
            nvtxide_export::perfetto::write(trace, &file, progress)
        })?);
        let bytes = file.metadata()?.len();
        if bytes > LARGE_FOR_A_BROWSER {
            notes::warn(
                "this may be too large for Perfetto: narrow it with --from, --to or --rank, or use nvtxide's own viewer",
            );
        }
        Ok(Self { ui: ui.trim_end_matches('/').to_owned(), file: Mutex::new(file), bytes })
    }

    /// What to open in a browser. On any port but the usual one, our page passes the trace on.
    pub fn url(&self, server: &Server) -> String {
        match server.port() {
            USUAL_PORT => format!("{}/#!/?url={}{TRACE_NAME}", self.ui, server.url()),
            _ => server.url(),
        }
    }
}

impl Site for Perfetto {
    fn answer(&self, request: Request, name: Option<&str>) -> io::Result<()> {
        let origin = Vec::from_iter(self.ui.split('/').take(3)).join("/");
        let allow_ui = header("Access-Control-Allow-Origin", &origin);
        match (request.method(), name) {
            (Method::Get | Method::Head, Some(TRACE_NAME)) => {
                let headers = vec![header("Content-Type", "application/octet-stream"), allow_ui];
                let reader = SharedFile { file: &self.file, position: 0 };
                let length = usize::try_from(self.bytes).ok();
                let response = Response::new(200.into(), headers, reader, length, None);
                request.respond(response.with_chunked_threshold(usize::MAX))
            }
            (Method::Get | Method::Head, Some("")) => {
                let page = include_str!("perfetto.html").replace("{ui}", &self.ui);
                server::respond_with_page(request, &page)
            }
            // This also tells the UI, which asks for /status, that we are no trace processor.
            _ => request.respond(Response::empty(404).with_header(allow_ui)),
        }
    }
}

/// Gives each request its own position in the file.
struct SharedFile<'a> {
    file: &'a Mutex<File>,
    position: u64,
}

impl Read for SharedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(self.position))?;
        let bytes = file.read(buffer)?;
        self.position += bytes as u64;
        Ok(bytes)
    }
}

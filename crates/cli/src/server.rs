//! Hands one Perfetto trace to the UI, on loopback and under a path that nobody can guess.

use anyhow::{Context, Result, anyhow, ensure};
use std::fs::File;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::AsRawFd;
use tiny_http::{Header, Method, Request, Response};

/// The only port that the UI may fetch from. On any other, our own page passes it the trace.
const UI_PORT: u16 = 9001;
const TRACE_NAME: &str = "trace.pftrace";

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    /// Starts and ends with a slash.
    folder: String,
    ui: String,
}

impl Server {
    pub fn bind(port: Option<u16>, ui: &str) -> Result<Self> {
        let is_plain =
            ui.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":/.-_~%[]".contains(&byte));
        let is_web = ui.starts_with("https://") || ui.starts_with("http://");
        ensure!(is_web && is_plain, "--ui takes a plain address, such as https://ui.perfetto.dev");

        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => bind(UI_PORT).or_else(|_| bind(0))?,
        };
        Ok(Self {
            port: listener.local_addr()?.port(),
            http: tiny_http::Server::from_listener(listener, None)
                .map_err(|error| anyhow!(error))?,
            folder: format!("/{:016x}{:016x}/", getrandom::u64()?, getrandom::u64()?),
            ui: ui.trim_end_matches('/').to_owned(),
        })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    /// What to open in a browser.
    pub fn url(&self) -> String {
        let page = format!("http://127.0.0.1:{}{}", self.port, self.folder);
        if self.port == UI_PORT { format!("{}/#!/?url={page}{TRACE_NAME}", self.ui) } else { page }
    }

    pub fn serve(&self, trace: &File) {
        std::thread::scope(|scope| {
            for request in self.http.incoming_requests() {
                // A browser that goes away ends only its own request.
                scope.spawn(|| self.answer(request, trace));
            }
        });
    }

    fn answer(&self, request: Request, trace: &File) -> io::Result<()> {
        let header =
            |name: &str, value: &str| Header::from_bytes(name, value).expect("it is ASCII");
        let origin = Vec::from_iter(self.ui.split('/').take(3)).join("/");
        let allow_ui = header("Access-Control-Allow-Origin", &origin);
        match (request.method(), request.url().strip_prefix(&self.folder)) {
            (Method::Get | Method::Head, Some(TRACE_NAME)) => {
                // Opening it anew gives this request its own position in the file.
                let file = File::open(format!("/proc/self/fd/{}", trace.as_raw_fd()))?;
                let response = Response::from_file(file).with_chunked_threshold(usize::MAX);
                let kind = header("Content-Type", "application/octet-stream");
                request.respond(response.with_header(kind).with_header(allow_ui))
            }
            (Method::Get | Method::Head, Some("")) => {
                let page = Response::from_data(include_str!("view.html").replace("{ui}", &self.ui));
                request
                    .respond(page.with_header(header("Content-Type", "text/html; charset=utf-8")))
            }
            // This also tells the UI, which asks for /status, that we are no trace processor.
            _ => request.respond(Response::empty(404).with_header(allow_ui)),
        }
    }
}

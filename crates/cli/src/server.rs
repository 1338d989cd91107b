//! A web server for one user: on loopback, and under a path that nobody can guess.

use anyhow::{Context, Result, anyhow};
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use tiny_http::{Header, Method, Request, Response};

/// The only port that the Perfetto UI may fetch from.
pub const USUAL_PORT: u16 = 9001;

/// What a server serves.
pub trait Site: Sync {
    /// `name` is what follows the secret folder in the path, if the path is in it.
    fn answer(&self, request: Request, name: Option<&str>) -> io::Result<()>;
}

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    /// Starts and ends with a slash.
    folder: String,
}

impl Server {
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = match port {
            Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}"))?,
            None => bind(USUAL_PORT).or_else(|_| bind(0))?,
        };
        Ok(Self {
            port: listener.local_addr()?.port(),
            http: tiny_http::Server::from_listener(listener, None)
                .map_err(|error| anyhow!(error))?,
            folder: format!("/{:016x}{:016x}/", getrandom::u64()?, getrandom::u64()?),
        })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}{}", self.port, self.folder)
    }

    pub fn serve(&self, site: &impl Site) {
        std::thread::scope(|scope| {
            for request in self.http.incoming_requests() {
                // A browser that goes away ends only its own request.
                scope.spawn(|| self.answer(request, site));
            }
        });
    }

    fn answer(&self, request: Request, site: &impl Site) -> io::Result<()> {
        if !is_for_loopback(&request) {
            let refusal = Response::from_string("Open this address as 127.0.0.1 or localhost.\n");
            return request.respond(refusal.with_status_code(403));
        }
        let path = request.url().split('?').next().unwrap_or_default().to_owned();
        site.answer(request, path.strip_prefix(&self.folder))
    }
}

/// Another site can point its own name at 127.0.0.1, but the browser then sends that name. The
/// port is not checked, because a tunnel may use another.
fn is_for_loopback(request: &Request) -> bool {
    let Some(host) = request.headers().iter().find(|header| header.field.equiv("Host")) else {
        return false;
    };
    let host = host.value.as_str();
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|own| name.eq_ignore_ascii_case(own))
}

pub fn header(name: &str, value: &str) -> Header {
    Header::from_bytes(name, value).expect("it is ASCII")
}

pub fn respond(request: Request, content_type: &str, body: Vec<u8>) -> io::Result<()> {
    let response = Response::from_data(body)
        .with_chunked_threshold(usize::MAX)
        .with_header(header("Content-Type", content_type))
        .with_header(header("Cache-Control", "no-store"))
        .with_header(header("X-Content-Type-Options", "nosniff"));
    // In two writes, the body would wait 40 ms for the head to be acknowledged.
    let (version, has_no_body) =
        (request.http_version().clone(), *request.method() == Method::Head);
    let mut whole = Vec::new();
    response.raw_print(&mut whole, version, request.headers(), has_no_body, None)?;
    let mut connection = request.into_writer();
    connection.write_all(&whole)?;
    connection.flush()
}

pub fn respond_with_page(request: Request, page: &str) -> io::Result<()> {
    respond(request, "text/html; charset=utf-8", page.into())
}

/// At most `most_bytes` of what the request carries.
pub fn body(request: &mut Request, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut body = Vec::new();
    request.as_reader().take(most_bytes).read_to_end(&mut body)?;
    Ok(body)
}

mod perfetto;

use crate::grouping::GroupFlag;
use crate::selection::Selection;
use crate::server::{self, Server, Site};
use crate::{notes, text};
use anyhow::Result;
use nvtxide_html::{Refusal, Viewer};
use perfetto::Perfetto;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use tiny_http::{Method, Request, Response};

const PERFETTO_UI: &str = "https://ui.perfetto.dev";
const LONGEST_QUESTION: u64 = 4 << 20;

/// Browse a trace of any size, finished or live
#[derive(clap::Args)]
#[command(after_help = "\
The page is served on loopback under a random path. It needs no internet, and the trace is uploaded nowhere.

Examples:
  nvtxide view trace
  nvtxide view trace --perfetto --rank 0,3 --from 60s --to 62s")]
pub struct Args {
    /// A trace folder, finished or still being written, or a packed trace
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// The port to serve on; 0 is any free one [default: 9001 if it is free]
    #[arg(long)]
    port: Option<u16>,

    /// Only print the address
    #[arg(long)]
    no_open: bool,

    /// Open the trace in the Perfetto UI at ui.perfetto.dev instead
    #[arg(long)]
    perfetto: bool,

    /// Open the trace in a Perfetto UI that is hosted at this address
    #[arg(long, value_name = "URL")]
    ui: Option<String>,

    #[command(flatten)]
    group: GroupFlag,

    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let trace = args.selection.open(&args.trace)?;
    let server = Server::bind(args.port)?;
    if args.perfetto || args.ui.is_some() {
        let perfetto = Perfetto::convert(&trace, args.ui.as_deref().unwrap_or(PERFETTO_UI))?;
        announce(&perfetto.url(&server), server.port(), args.no_open)?;
        server.serve(&perfetto);
    } else {
        let viewer = Viewer::new(trace, args.selection.filter()?, args.group.grouping);
        announce(&server.url(), server.port(), args.no_open)?;
        // The trace is read while the browser starts.
        std::thread::scope(|scope| {
            scope.spawn(|| notes::warn_of_losses(&viewer.prepare()));
            server.serve(&viewer);
        });
    }
    Ok(ExitCode::SUCCESS)
}

impl Site for Viewer {
    fn answer(&self, mut request: Request, name: Option<&str>) -> io::Result<()> {
        match (request.method(), name) {
            (Method::Get | Method::Head, Some("")) => {
                server::respond_with_page(request, &nvtxide_html::served_page())
            }
            (Method::Post, Some("ask")) => {
                match Viewer::answer(self, &server::body(&mut request, LONGEST_QUESTION)?) {
                    Ok(answer) => server::respond(request, "application/octet-stream", answer),
                    Err(Refusal::Replaced) => request.respond(Response::empty(204)),
                    Err(refusal) => {
                        let response = Response::from_string(refusal.to_string());
                        request.respond(response.with_status_code(400))
                    }
                }
            }
            _ => request.respond(Response::empty(404)),
        }
    }
}

fn announce(url: &str, port: u16, no_open: bool) -> io::Result<()> {
    let host = nvtxide_os::process::host_name();
    let host = text::for_terminal(&host);
    writeln!(
        io::stdout(),
        "Open {url}\nFrom another machine, first run: ssh -L {port}:127.0.0.1:{port} {host}\nPress Ctrl-C to stop."
    )?;
    if let Some(mut open) = browser().filter(|_| !no_open) {
        open.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        std::thread::spawn(move || open.status());
    }
    Ok(())
}

/// The command that opens an address, which is its last argument.
fn browser() -> Option<Command> {
    if cfg!(windows) {
        let mut open = Command::new("rundll32");
        open.arg("url.dll,FileProtocolHandler");
        return Some(open);
    }
    if cfg!(target_os = "macos") {
        return Some(Command::new("open"));
    }
    // With no display, xdg-open would start a browser in this terminal.
    let mut settings = ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"].into_iter();
    settings.any(|name| std::env::var_os(name).is_some()).then(|| Command::new("xdg-open"))
}

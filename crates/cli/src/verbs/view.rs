use crate::selection::Selection;
use crate::server::Server;
use crate::{notes, progress, text};
use anyhow::Result;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};

/// The UI keeps every slice in the browser's memory.
const LARGE_FOR_A_BROWSER: u64 = 500 << 20;

/// Open a trace in the Perfetto UI
#[derive(clap::Args)]
#[command(after_help = "\
The trace is served on loopback under a random path, and read by the browser: it is uploaded nowhere.

Examples:
  nvtxide view trace
  nvtxide view trace --rank 0,3 --from 60s --to 62s")]
pub struct Args {
    /// A trace folder, finished or still being written
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// The port to serve on; 0 is any free one [default: 9001 if it is free]
    #[arg(long)]
    port: Option<u16>,

    /// Only print the address
    #[arg(long)]
    no_open: bool,

    /// Where the Perfetto UI is hosted
    #[arg(long, value_name = "URL", default_value = "https://ui.perfetto.dev")]
    ui: String,

    #[command(flatten)]
    selection: Selection,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let trace = args.selection.open(&args.trace)?;
    let server = Server::bind(args.port, &args.ui)?;
    // It has no name, so it is gone however this command ends.
    let file = tempfile::tempfile()?;
    notes::warn_of_losses(&progress::shown("Converting", trace.size(), |progress| {
        nvtxide_export::perfetto::write(&trace, &file, progress)
    })?);
    if file.metadata()?.len() > LARGE_FOR_A_BROWSER {
        notes::warn(
            "this may be too large for a browser: narrow it with --from, --to or --rank, or export it as .html",
        );
    }

    let (url, port) = (server.url(), server.port());
    let host = std::fs::read_to_string("/proc/sys/kernel/hostname")?;
    let host = text::for_terminal(host.trim());
    writeln!(
        io::stdout(),
        "Open {url}\nFrom another machine, first run: ssh -L {port}:127.0.0.1:{port} {host}\nPress Ctrl-C to stop."
    )?;
    // With no display, xdg-open would start a browser in this terminal.
    let has_browser = ["DISPLAY", "WAYLAND_DISPLAY", "BROWSER"]
        .iter()
        .any(|name| std::env::var_os(name).is_some());
    if has_browser && !args.no_open {
        let mut open = Command::new("xdg-open");
        open.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        std::thread::spawn(move || open.status());
    }
    server.serve(&file);
    Ok(ExitCode::SUCCESS)
}

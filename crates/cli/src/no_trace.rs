//! Why a program that `record` ran has left no trace, or an empty one.

use nvtxide_setup::settings::Settings;
use std::io::{self, Write};
use std::process::{Command, ExitStatus};

const NO_CALL: &str = "no NVTX call reached the recorder, so there is no trace.";

const USUAL_CAUSES: &str = "Usual causes:
  - The program was built with NVTX_DISABLE, or has no annotations.
  - Its annotations need switching on, as with torch.autograd.profiler.emit_nvtx().
  - It ran in a container, under sudo or ssh, or cleared its environment.
  - It is setuid, or fully static without libnvtxide.a, and so loads no tool.
Run it again with NVTXIDE_LOG=1 to see whether the recorder attaches.";

pub fn explain(program: &Command, status: ExitStatus, is_folder_there: bool) {
    let name = program.get_program().display();
    let text = match status.code() {
        _ if !is_folder_there => {
            "there is no trace: its folder was removed while the program ran".into()
        }
        Some(0) => format!("{NO_CALL} {USUAL_CAUSES}"),
        Some(code) => format!("{NO_CALL} {name} failed before making one, with status {code}."),
        None => format!("{NO_CALL} {name} was killed before making one, by {status}."),
    };
    let _ = io::stderr().write_all(format!("nvtxide: {text}\n").as_bytes());
}

/// Why processes that have called NVTX have no events.
pub fn why_no_events(settings: &Settings, status: ExitStatus) -> String {
    let mut causes = Vec::new();
    if status.code().is_none() {
        causes.push(format!("the program was killed first, by {status}"));
    }
    if let Some(name) = &settings.capture_range {
        causes.push(match settings.capture_skip {
            0 => format!("the capture range {name:?} never came"),
            skip => format!("the capture range {name:?} came no more than {skip} times"),
        });
    }
    if settings.paused {
        causes.push("recording began paused, and no event came after a resume".into());
    }
    if settings.filters_domains() {
        causes.push("the domain filter left out every domain in use".into());
    }
    if causes.is_empty() {
        return "the program made no range or mark while it was being recorded".into();
    }
    causes.join(", or ")
}

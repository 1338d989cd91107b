//! Hosts that do their worst, and must come to no harm. `make stress` runs these at full size.

mod bad_calls;
mod checkers;
mod faults;
mod kills;
mod life;

use super::*;
use std::convert::Infallible;
use std::sync::LazyLock;

fn is_full_size() -> bool {
    std::env::var_os("STRESS").is_some()
}

fn sized<T>(quick: T, full: T) -> T {
    if is_full_size() { full } else { quick }
}

/// How calls reach the recorder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Way {
    Linked,
    Injected,
    /// Linked, and beside another tool.
    FanOut,
}

impl Way {
    const ALL: [Self; 3] = [Self::Linked, Self::Injected, Self::FanOut];

    fn nvtx(self) -> Nvtx {
        if self == Self::Injected { Nvtx::HeaderOnly } else { Nvtx::Shared }
    }

    fn set_up(self, mut run: Command, folder: impl AsRef<Path>) -> Command {
        static QUIET_TOOL: LazyLock<PathBuf> = LazyLock::new(|| {
            Build::new("tests-c/recorder/robustness/quiet_tool.c", Nvtx::Unlinked)
                .shared_library(fresh_folder("quiet-tool"))
        });
        run.env("NVTXIDE_OUTPUT", folder.as_ref());
        match self {
            Self::Linked => &mut run,
            Self::Injected => run.env("NVTX_INJECTION64_PATH", prefix("lib/libnvtxide.so")),
            Self::FanOut => run.env("NVTXIDE_TOOLS", &*QUIET_TOOL),
        };
        run
    }

    /// A program of `tests-c/recorder/`, set to record into `folder`.
    fn host(self, name: &'static str, folder: impl AsRef<Path>) -> Command {
        self.set_up(command(program(name, self.nvtx())), folder)
    }
}

/// Reads a trace without keeping its events.
fn each_event(folder: impl AsRef<Path>, see: impl FnMut(&Event<'_>)) -> Findings {
    struct Each<F>(F);
    impl<F: FnMut(&Event<'_>)> Visitor for Each<F> {
        type Error = Infallible;

        fn event(&mut self, event: &Event<'_>) -> Result<(), Infallible> {
            self.0(event);
            Ok(())
        }
    }
    match Trace::open(folder, &Filter::default()) {
        Err(nvtxide_reader::Error::NoTrace(_)) => Findings::default(),
        opened => opened.unwrap().read(&mut Each(see)).unwrap(),
    }
}

/// Runs a host that is built on `host.h`, and checks that the trace has exactly the steps that it
/// counted. Returns how many steps no tool heard.
fn assert_steps_kept(run: &mut Command, folder: impl AsRef<Path>) -> (u64, Findings) {
    let (mut counted, mut seen) = ([0, 0], 0);
    for (index, number) in run.quietly().split_whitespace().enumerate() {
        counted[index % 2] += number.parse::<u64>().unwrap();
    }
    let findings = each_event(folder, |event| {
        let name = event.name.as_str();
        assert!(name.starts_with("step") && event.end_ns.is_some(), "{name:?} from {run:?}");
        seen += 1;
    });
    assert!(seen > 0 && findings.losses.is_empty() && findings.strays.is_empty(), "{findings:?}");
    assert_eq!(seen, counted[0], "{run:?}");
    (counted[1], findings)
}

/// Every step of the scenario is heard and kept, whichever way it comes.
fn assert_whole(name: &'static str, scenario: &str, rounds: u32) {
    for way in Way::ALL {
        let folder = scratch();
        let mut run = way.host(name, &folder);
        let (unheard, findings) =
            assert_steps_kept(run.args([scenario, &rounds.to_string()]), &folder);
        assert_eq!((unheard, findings.unkept), (0, Vec::new()), "{run:?}");
    }
}

//! Standing between a program and whoever started it, as if we were not there.

use libc::{SIGCHLD, SIGINT, SIGQUIT, SIGWINCH};
use std::io::{self, ErrorKind, Write};
use std::mem::zeroed;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::ptr::null_mut;

/// All but faults, job control, and the signals that concern only this process.
fn passed_on() -> impl Iterator<Item = i32> {
    use libc::*;
    let asked = [SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM];
    let notices = [SIGPROF, SIGXCPU, SIGWINCH, SIGURG, SIGIO, SIGPWR];
    asked.into_iter().chain(notices).chain(SIGRTMIN()..=SIGRTMAX())
}

pub enum Ending {
    Ran(ExitStatus),
    /// With the status that a shell gives.
    NotStarted(u8),
}

pub fn run(mut program: Command) -> Ending {
    wait_for(&mut program).map(Ending::Ran).unwrap_or_else(|error| {
        let name = program.get_program().display();
        let _ = writeln!(io::stderr(), "nvtxide: cannot run {name}: {error}");
        Ending::NotStarted(if error.kind() == ErrorKind::NotFound { 127 } else { 126 })
    })
}

/// The signals are blocked and not handled, so the program inherits each disposition as it was.
fn wait_for(program: &mut Command) -> io::Result<ExitStatus> {
    // SAFETY: the sets and the info are plain data, and the closure makes only signal-safe calls.
    unsafe {
        let (mut awaited, mut original) = (zeroed(), zeroed());
        libc::sigemptyset(&mut awaited);
        for signal in passed_on().chain([SIGCHLD]) {
            libc::sigaddset(&mut awaited, signal);
        }
        libc::sigprocmask(libc::SIG_BLOCK, &awaited, &mut original);
        let on_child_exit = libc::signal(SIGCHLD, libc::SIG_DFL);
        program.pre_exec(move || {
            libc::signal(SIGCHLD, on_child_exit);
            libc::sigprocmask(libc::SIG_SETMASK, &original, null_mut());
            Ok(())
        });
        let mut child = program.spawn()?;
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            let mut info: libc::siginfo_t = zeroed();
            let signal = libc::sigwaitinfo(&awaited, &mut info);
            // The terminal sends its own signals to the program too.
            let is_terminals =
                matches!(signal, SIGINT | SIGQUIT | SIGWINCH) && info.si_code == libc::SI_KERNEL;
            if passed_on().any(|passed| passed == signal) && !is_terminals {
                libc::kill(child.id() as i32, signal);
            }
        };
        // A signal that ended the program may be pending here as well, and must not end the summary.
        while libc::sigtimedwait(&awaited, null_mut(), &zeroed()) > 0 {}
        libc::sigprocmask(libc::SIG_SETMASK, &original, null_mut());
        // Nor must a stderr that is at its size limit.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        Ok(status)
    }
}

impl Ending {
    pub fn has_run(&self) -> bool {
        matches!(self, Self::Ran(_))
    }

    /// Gives the program's exit code, or dies of its signal.
    pub fn imitate(self) -> ExitCode {
        let status = match self {
            Self::Ran(status) => status,
            Self::NotStarted(code) => return code.into(),
        };
        let Some(signal) = status.signal() else {
            return (status.code().unwrap_or(1) as u8).into();
        };
        // SAFETY: these calls take plain numbers. Our core dump would replace the program's.
        unsafe {
            libc::prctl(libc::PR_SET_DUMPABLE, 0);
            libc::signal(signal, libc::SIG_DFL);
            libc::raise(signal);
        }
        (128 + signal as u8).into()
    }
}

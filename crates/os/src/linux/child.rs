//! Standing between a program and whoever started it, as if we were not there.

use super::witness::Witness;
use crate::child::{Ended, LINGERING, TICK};
use libc::{SIGCHLD, SIGINT, SIGQUIT, SIGWINCH, c_int, pid_t, sigset_t};
use std::io;
use std::mem::zeroed;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitCode, ExitStatus};
use std::ptr::null_mut;
use std::time::{Duration, Instant};

/// Time for a sender that signals each process of a job in turn.
const SIGNAL_SPREAD: Duration = Duration::from_millis(10);

/// All but faults, job control, and the signals that concern only this process.
fn passed_on() -> impl Iterator<Item = c_int> {
    use libc::*;
    let asked = [SIGHUP, SIGINT, SIGQUIT, SIGABRT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM];
    let notices = [SIGPROF, SIGXCPU, SIGWINCH, SIGURG, SIGIO, SIGPWR];
    asked.into_iter().chain(notices).chain(SIGRTMIN()..=SIGRTMAX())
}

/// Runs `program` to its end, and `tick` once a second meanwhile. A signal reaches the program
/// once, whether it is sent to this process or to the group. The caller has no other threads.
pub fn run(program: &mut Command, tick: &mut dyn FnMut()) -> io::Result<Ended> {
    // SAFETY: these calls take plain numbers. As a subreaper, we inherit a program's daemons.
    let on_child_exit = unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1);
        libc::signal(SIGCHLD, libc::SIG_DFL)
    };
    // A shell that becomes this command leaves it its children.
    let had_children = reap(|_, _| {});
    let mut witness = Witness::start();
    let signals = Blocked::new();
    let original = signals.original;
    // SAFETY: the closure makes only signal-safe calls, with plain data.
    unsafe {
        program.pre_exec(move || {
            libc::signal(SIGCHLD, on_child_exit);
            libc::sigprocmask(libc::SIG_SETMASK, &original, null_mut());
            Ok(())
        });
    }
    let child = program.spawn()?.id() as pid_t;

    let mut next_tick = Instant::now() + TICK;
    let status = loop {
        let mut status = None;
        reap(|pid, ending| {
            if pid == child {
                status = Some(ending);
            }
        });
        if let Some(status) = status {
            break status;
        }
        pass_on(&signals, &mut witness, child, next_tick.saturating_duration_since(Instant::now()));
        if Instant::now() >= next_tick {
            tick();
            next_tick = Instant::now() + TICK;
        }
    };
    drop(witness);
    let has_survivors = !had_children && outlast(&signals, LINGERING);
    Ok(Ended { status, has_survivors })
}

/// Waits for signals, and sends the child those that it has not had from their sender.
fn pass_on(signals: &Blocked, witness: &mut Witness, child: pid_t, patience: Duration) {
    let mut received = Vec::new();
    if !witness.has_signals() {
        match signals.take(patience) {
            Some(signal) if signal.si_signo != SIGCHLD => received.push(signal),
            _ => return,
        }
    }
    std::thread::sleep(SIGNAL_SPREAD);
    // The new witness is there before the old one is asked, so no signal passes unseen.
    let old_witness = std::mem::replace(witness, Witness::start());
    received.extend(std::iter::from_fn(|| signals.take(Duration::ZERO)));
    // SAFETY: these calls take plain numbers, and the child has not been waited for.
    let is_in_group = unsafe { libc::getpgid(child) == libc::getpgrp() };
    for signal in received {
        let number = signal.si_signo;
        let is_terminals =
            matches!(number, SIGINT | SIGQUIT | SIGWINCH) && signal.si_code == libc::SI_KERNEL;
        let has_arrived = is_in_group && (is_terminals || old_witness.has(number));
        if number != SIGCHLD && !has_arrived {
            // SAFETY: as above.
            unsafe { libc::kill(child, number) };
        }
    }
}

/// Shows `ended` each child that has ended. Returns whether any is left.
fn reap(mut ended: impl FnMut(pid_t, ExitStatus)) -> bool {
    loop {
        let mut status = 0;
        // SAFETY: `status` is valid for writing.
        match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG) } {
            0 => return true,
            ..0 => return false,
            pid => ended(pid, ExitStatus::from_raw(status)),
        }
    }
}

/// Whether any child is still there after `patience`.
fn outlast(signals: &Blocked, patience: Duration) -> bool {
    let deadline = Instant::now() + patience;
    while reap(|_, _| {}) {
        let Some(left) = deadline.checked_duration_since(Instant::now()) else { return true };
        signals.take(left);
    }
    false
}

/// The signals are blocked and not handled, so the program inherits each disposition as it was.
struct Blocked {
    awaited: sigset_t,
    original: sigset_t,
}

impl Blocked {
    fn new() -> Self {
        // SAFETY: the sets are plain data, and valid for writing.
        unsafe {
            let (mut awaited, mut original) = (zeroed(), zeroed());
            libc::sigemptyset(&mut awaited);
            for signal in passed_on().chain([SIGCHLD]) {
                libc::sigaddset(&mut awaited, signal);
            }
            libc::sigprocmask(libc::SIG_BLOCK, &awaited, &mut original);
            Self { awaited, original }
        }
    }

    fn take(&self, patience: Duration) -> Option<libc::siginfo_t> {
        let (tv_sec, tv_nsec) = (patience.as_secs() as _, patience.subsec_nanos().into());
        // SAFETY: the info is plain data, and valid for writing.
        unsafe {
            let mut info = zeroed();
            let signal =
                libc::sigtimedwait(&self.awaited, &mut info, &libc::timespec { tv_sec, tv_nsec });
            (signal > 0).then_some(info)
        }
    }
}

impl Drop for Blocked {
    fn drop(&mut self) {
        // A signal that ended the program may be pending here as well, and must not end the summary.
        while self.take(Duration::ZERO).is_some() {}
        // SAFETY: the set is the one that the process had.
        unsafe {
            libc::sigprocmask(libc::SIG_SETMASK, &self.original, null_mut());
            // Nor must a stderr that is at its size limit.
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
        }
    }
}

/// Gives the program's exit code, or dies of its signal.
pub fn imitate(status: ExitStatus) -> ExitCode {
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

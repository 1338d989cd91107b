//! Standing between a program and whoever started it, as if we were not there.

use crate::child::{Ended, LINGERING, TICK};
use std::ffi::OsStr;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, ExitStatus};
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use std::time::Instant;
use std::{env, io};
use windows_sys::Win32::Foundation::WAIT_TIMEOUT;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::Win32::System::Environment::NeedCurrentDirectoryForExePathW;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, WaitForSingleObject};
use windows_sys::core::BOOL;

/// When the program ended.
static ENDED: OnceLock<Instant> = OnceLock::new();

/// The extensions in the default `PATHEXT` that need no interpreter, in its order.
const EXTENSIONS: [&str; 4] = [".com", ".exe", ".bat", ".cmd"];

/// The program that `cmd.exe` would run for `name`. It looks in the working folder before `PATH`.
pub fn command(name: &OsStr) -> Command {
    let is_bare = Path::new(name).file_name() == Some(name);
    let mut folders = Vec::new();
    // SAFETY: the name ends in a zero.
    if unsafe { NeedCurrentDirectoryForExePathW(super::wide(name.as_ref()).as_ptr()) } != 0
        || !is_bare
    {
        folders.push(PathBuf::from("."));
    }
    if is_bare && let Some(path) = crate::setting("PATH") {
        folders.extend(env::split_paths(&path).filter(|folder| folder.has_root()));
    }

    // A file with no extension, such as a script for another shell, is no program.
    let as_given = Path::new(name).extension().map(|_| "");
    let names =
        as_given.into_iter().chain(EXTENSIONS).map(|it| [name, it.as_ref()].join(OsStr::new("")));
    let mut paths = folders.iter().flat_map(|folder| names.clone().map(|name| folder.join(name)));
    Command::new(paths.find(|path| path.is_file()).unwrap_or(name.into()))
}

/// Runs `program` to its end, and `tick` once a second meanwhile. The program shares our console,
/// and gets Ctrl-C from there.
pub fn run(program: &mut Command, tick: &mut dyn FnMut()) -> io::Result<Ended> {
    let family = Family::found();
    // SAFETY: the handler is a plain function. Unlike ignoring Ctrl-C, it is not inherited.
    unsafe { SetConsoleCtrlHandler(Some(leave_to_program), 1) };
    let mut child = program.spawn()?;
    let tick_ms = TICK.as_millis() as u32;
    // SAFETY: the handle is open.
    while unsafe { WaitForSingleObject(child.as_raw_handle(), tick_ms) } == WAIT_TIMEOUT {
        tick();
    }
    let status = child.wait()?;
    let _ = ENDED.set(Instant::now());
    // A process counts as active while there is a handle to it.
    drop(child);
    let has_survivors = family.is_some_and(|family| family.outlasts_program());
    Ok(Ended { status, has_survivors })
}

extern "system" fn leave_to_program(event: u32) -> BOOL {
    // The Ctrl-C that has ended the program may get here late. One after that is meant for us.
    let is_programs = ENDED.get().is_none_or(|ended| ended.elapsed() < TICK);
    (is_programs && matches!(event, CTRL_C_EVENT | CTRL_BREAK_EVENT)).into()
}

/// A job that holds this process, and so all that it starts. It limits nothing.
struct Family(OwnedHandle);

impl Family {
    fn found() -> Option<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // Or starting a process with CREATE_BREAKAWAY_FROM_JOB would fail.
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_BREAKAWAY_OK;
        let (limits, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
        // SAFETY: the handle is new, and the struct is the one for this class.
        unsafe {
            let family = Self(super::owned(CreateJobObjectW(null(), null()))?);
            let job = family.0.as_raw_handle();
            let has_joined =
                SetInformationJobObject(job, JobObjectExtendedLimitInformation, limits, size) != 0
                    && AssignProcessToJobObject(job, GetCurrentProcess()) != 0;
            has_joined.then_some(family)
        }
    }

    fn outlasts_program(&self) -> bool {
        let deadline = Instant::now() + LINGERING;
        while self.size() > 1 {
            if Instant::now() > deadline {
                return true;
            }
            std::thread::sleep(LINGERING / 20);
        }
        false
    }

    fn size(&self) -> u32 {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (place, size) = ((&raw mut account).cast(), size_of_val(&account) as u32);
        let (job, class) = (self.0.as_raw_handle(), JobObjectBasicAccountingInformation);
        // SAFETY: the handle is open, and the struct is the one for this class.
        unsafe { QueryInformationJobObject(job, class, place, size, null_mut()) };
        account.ActiveProcesses
    }
}

/// Gives the program's exit code. One that needs all 32 bits, as that of a crash does, ends this
/// process at once.
pub fn imitate(status: ExitStatus) -> ExitCode {
    let code = status.code().unwrap_or(1);
    match u8::try_from(code) {
        Ok(code) => code.into(),
        Err(_) => std::process::exit(code),
    }
}

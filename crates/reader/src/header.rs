//! What a file's header says about its process, in any version.

use crate::blocks::read_pod;
use crate::deferred::Survey;
use crate::packed::index::{PackedBlocks, is_packed};
use crate::{Error, Loss, LossKind, Unkept, v1};
use bytemuck::Zeroable;
use foldhash::HashSet;
use nvtxide_format::file::{EXTENSION, FileHeader, HEADER_SIZE, Stop, VERSION, version_of};
use nvtxide_os::reading::{mapped_files, read_at};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// One process's share of a file, of which only the header has been read.
#[derive(Clone)]
pub struct ProcessFile {
    pub path: PathBuf,
    /// 0 if the header is damaged.
    pub version: u32,
    /// That of version 1 has been converted. A damaged one is all zeros.
    pub header: Box<FileHeader>,
    /// Where the header is. Only a guest's is not at 0.
    pub(crate) offset: u64,
    pub(crate) losses: Vec<Loss>,
    /// Set for a process in a packed file.
    pub(crate) packed: Option<Arc<PackedBlocks>>,
    /// Empty until the file has been chosen, and if it has no deferred events.
    pub(crate) survey: Arc<Survey>,
}

impl ProcessFile {
    /// The processes in a file. There are none if it is empty, packed, or no regular one.
    pub fn read(path: &Path) -> Result<Vec<Self>, Error> {
        let failed = |cause| Error::Io { path: path.to_owned(), cause };
        if !path.metadata().map_err(failed)?.is_file() {
            return Ok(Vec::new());
        }
        let file = File::open(path).map_err(failed)?;
        // What is left of a header that was cut off may still say whose it is.
        let mut bytes = [0; HEADER_SIZE];
        if read_at(&file, 0, &mut bytes).map_err(failed)? == 0 || is_packed(&bytes) {
            return Ok(Vec::new());
        }
        match version_of(&bytes) {
            Some(1) => Ok(vec![Self::new(path, 1, v1::header(&bytes), 0)]),
            Some(VERSION) => {
                let header = bytemuck::pod_read_unaligned(&bytes[..size_of::<FileHeader>()]);
                Ok(Self::new(path, VERSION, header, 0).with_guests(&file))
            }
            Some(version) if version > VERSION => {
                Err(Error::Newer { path: path.to_owned(), version })
            }
            _ => {
                let mut unknown = Self::new(path, 0, FileHeader::zeroed(), 0);
                unknown.lose(LossKind::Damaged, "the header is damaged, so the process is unknown");
                Ok(vec![unknown])
            }
        }
    }

    pub(crate) fn new(path: &Path, version: u32, header: FileHeader, offset: u64) -> Self {
        let (path, header) = (path.to_owned(), header.into());
        Self {
            path,
            version,
            header,
            offset,
            losses: Vec::new(),
            packed: None,
            survey: Arc::default(),
        }
    }

    fn with_guests(self, file: &File) -> Vec<Self> {
        let (mut offset, mut seen) = (self.header.guest, HashSet::default());
        let mut all = vec![self];
        while offset != 0 && seen.insert(offset) {
            let guest = read_pod::<FileHeader>(file, offset);
            let is_sound = |it: &FileHeader| version_of(bytemuck::bytes_of(it)) == Some(VERSION);
            let Some(guest) = guest.filter(is_sound) else {
                all[0].lose(LossKind::Damaged, "the header of a forked child is damaged");
                break;
            };
            all.push(Self::new(&all[0].path, VERSION, guest, offset));
            offset = guest.guest;
        }
        all
    }

    pub fn has_header(&self) -> bool {
        self.version != 0
    }

    pub fn rank(&self) -> Option<u32> {
        u32::try_from(self.header.rank).ok().filter(|_| self.has_header())
    }

    /// `None` if it cannot be told from here. After `exec`, a process is still the same one.
    pub fn is_alive(&self) -> Option<bool> {
        let FileHeader { pid, birth, pid_space, .. } = *self.header;
        nvtxide_os::process::is_alive(pid, birth, pid_space)
    }

    pub(crate) fn has_flag(&self, flag: u64) -> bool {
        self.header.flags & flag != 0
    }

    pub(crate) fn loss(&self, kind: LossKind, detail: impl Into<String>) -> Loss {
        Loss { file: self.path.clone(), kind, detail: detail.into() }
    }

    pub(crate) fn lose(&mut self, kind: LossKind, detail: impl Into<String>) {
        self.losses.push(self.loss(kind, detail));
    }

    /// Adds the losses that the header tells of, given the file's length.
    pub(crate) fn check(&mut self, length: u64) {
        let FileHeader { stop, length: whole, is_complete, .. } = *self.header;
        if stop != 0 {
            let reason = Stop::from_code(stop as u8).map_or("no reason given", Stop::reason);
            let cause = match (stop >> 32) as u32 {
                0 => String::new(),
                code => format!(": {}", nvtxide_os::error_code::describe(code)),
            };
            self.lose(LossKind::Stopped, format!("recording stopped early, as {reason}{cause}"));
        }
        if length < whole {
            self.lose(
                LossKind::Damaged,
                format!("the file is cut off at byte {length} of {whole}"),
            );
        }
        if self.has_flag(FileHeader::LOCAL_BUFFERS)
            && is_complete == 0
            && self.is_alive() != Some(true)
        {
            let host = unpadded(&self.header.host);
            self.lose(LossKind::Stopped, format!("its newest events are still on the host {host}"));
        }
    }

    pub(crate) fn unkept(&self) -> impl Iterator<Item = Unkept> {
        let counted = self.header.unkept.iter().filter(|entry| entry.count > 0);
        counted.map(|entry| Unkept { what: unpadded(&entry.what), count: entry.count })
    }
}

/// The file that the calling process records into, if it does.
/// [`Trace::open`](crate::Trace::open) takes it. A process has one from its first NVTX call.
pub fn own_recording() -> Option<PathBuf> {
    // A forked child has its parent's file mapped as well.
    let is_own = |file: &ProcessFile| file.header.pid == std::process::id();
    // The mapped one may have only the buffers, and the host may have closed the descriptor.
    let mut files = nvtxide_os::lineage::Process::own().open_files().chain(mapped_files());
    files.find(|path| {
        path.extension() == Some(EXTENSION.as_ref())
            && !nvtxide_setup::local::is_local_file(path)
            && ProcessFile::read(path).is_ok_and(|files| files.iter().any(is_own))
    })
}

pub(crate) fn unpadded(text: &[u8]) -> String {
    String::from_utf8_lossy(text.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}

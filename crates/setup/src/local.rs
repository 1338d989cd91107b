//! Buffers on the host's own storage, for a trace folder that is not safe to map: on NFS, Lustre or
//! FUSE. The process maps a *local file*, which has its headers and buffers at the same offsets as
//! its file in the folder, and only `write` ever touches the folder.
//!
//! The process copies its buffers over as it goes, and at exit. If it dies, whoever comes next on
//! its host does: `nvtxide record`, a reader, or another process of the job.

use crate::control;
use bytemuck::Pod;
use nvtxide_format::block::{BlockHeader, MAX_BUFFER, TRAILER};
use nvtxide_format::file::{EXTENSION, FileHeader, Origin};
use nvtxide_os::{file, process, storage};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A dead process's local file waits this long for its folder, which may only have been moved.
const PATIENCE: Duration = Duration::from_secs(7 * 24 * 3600);

/// The local file that goes with a process's file in the folder.
pub fn path_for(file: &Path) -> io::Result<PathBuf> {
    Ok(storage::private_folder()?.join(file.file_name().ok_or(ErrorKind::InvalidInput)?))
}

pub fn is_local_file(path: &Path) -> bool {
    path.parent().is_some_and(storage::is_private_folder)
}

/// Whether the host may have more than the file with this header.
pub fn may_be_behind(header: &FileHeader) -> bool {
    header.flags & FileHeader::LOCAL_BUFFERS != 0 && (header.is_complete == 0 || header.guest != 0)
}

/// Brings a process's file up to date, if this host has its local file. That goes once the process
/// has ended.
pub fn catch_up(file: &Path) -> io::Result<()> {
    if is_local_file(file) {
        return Ok(());
    }
    let local_path = path_for(file)?;
    let local = match File::open(&local_path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        opened => opened?,
    };
    let target = File::options().read(true).write(true).open(file)?;
    let has_ended = copy(&local, &target, false)?;
    if has_ended {
        // Windows refuses this to a process that is exiting and still has the file mapped.
        let _ = fs::remove_file(&local_path);
    }
    // Two may copy at once, and the slower write what is older. So whoever finds the end has come
    // copies once more.
    if has_ended || !local_path.exists() {
        copy(&local, &target, true)?;
    }
    Ok(())
}

/// Does so for a reader, which may have been given a copy of the folder. The local file then stays,
/// since the original needs it too.
pub fn catch_up_for_reading(file: &Path, origin: &Origin) -> io::Result<()> {
    if is_local_file(file) || file.parent().is_some_and(|it| control::is_there(it, origin)) {
        return catch_up(file);
    }
    let local = File::open(path_for(file)?)?;
    let target = File::options().read(true).write(true).open(file)?;
    // A shorter copy lacks the blocks that come before today's buffers.
    let has_all_blocks = read_header(&local, 0)?.length <= target.metadata()?.len();
    if has_all_blocks && copy(&local, &target, false)? {
        copy(&local, &target, true)?;
    }
    Ok(())
}

/// Catches up each process that records into `folder` from this host. Returns how many still do.
pub fn catch_up_folder(folder: &Path) -> usize {
    if storage::is_local(folder) {
        return 0;
    }
    let Ok(entries) = storage::private_folder().and_then(fs::read_dir) else { return 0 };
    let mut running = 0;
    for entry in entries.map_while(Result::ok) {
        let (local, file) = (entry.path(), folder.join(entry.file_name()));
        if local.extension().is_none_or(|it| it != EXTENSION) {
            continue;
        }
        if file.exists() {
            let _ = catch_up(&file);
            running += usize::from(local.exists());
        } else if is_abandoned(&local).unwrap_or(false) {
            let _ = fs::remove_file(local);
        }
    }
    running
}

/// For `nvtxide record` when its program has ended. It leaves nothing on the host, if it is the last.
pub fn finish(folder: &Path) {
    if catch_up_folder(folder) == 0 && !storage::is_local(folder) {
        for path in control::files(folder).unwrap_or_default() {
            let _ = fs::remove_file(path);
        }
    }
}

/// For a process at exit, once it has marked its header complete.
pub fn leave(file: &Path, origin: &Origin) {
    let Some(folder) = file.parent() else { return };
    if !file.exists() {
        let _ = path_for(file).and_then(fs::remove_file);
    }
    if origin.has(Origin::RECORD) {
        let _ = catch_up(file);
    } else {
        finish(folder);
    }
}

fn is_abandoned(local: &Path) -> io::Result<bool> {
    let age = local.metadata()?.modified()?.elapsed().unwrap_or_default();
    Ok(age > PATIENCE && has_ended(&*read_header(&File::open(local)?, 0)?))
}

fn has_ended(header: &FileHeader) -> bool {
    header.is_complete != 0
        || process::is_alive(header.pid, header.birth, header.pid_space) == Some(false)
}

/// Returns whether the file's process and all its guests had ended before this began.
fn copy(local: &File, target: &File, is_final: bool) -> io::Result<bool> {
    let (mut headers, mut offset, mut have_ended) = (Vec::new(), 0, true);
    loop {
        have_ended &= has_ended(&*read_header(local, offset)?);
        let header = read_header(local, offset)?;
        let next = header.guest;
        headers.push((offset, header));
        if next == 0 {
            break;
        }
        offset = next;
    }
    // The file's first header comes last, so that all it leads to is there before it.
    for (offset, mut header) in headers.into_iter().rev() {
        let mut buffer = header.newest_buffer;
        while buffer != 0 {
            buffer = copy_buffer(local, target, buffer)?;
        }
        header.is_complete = is_final.into();
        file::write_all_at(target, bytemuck::bytes_of(&*header), offset)?;
    }
    Ok(have_ended)
}

/// Returns the offset of the next buffer in the list.
fn copy_buffer(local: &File, target: &File, offset: u64) -> io::Result<u64> {
    // As a reader does: the header, then the records, then the trailer that tells whether they held.
    let header: BlockHeader = read(local, offset)?;
    let (size, end) = (header.size as usize, BlockHeader::SIZE + header.used as usize);
    if size > MAX_BUFFER || end + TRAILER > size {
        return Err(ErrorKind::InvalidData.into());
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(end)?;
    bytes.extend(bytemuck::bytes_of(&header));
    local.take(header.used.into()).read_to_end(&mut bytes)?;
    let trailer = offset + (size - TRAILER) as u64;
    if read::<u32>(local, trailer)? == header.sequence {
        file::write_all_at(target, &bytes, offset)?;
        file::write_all_at(target, &header.sequence.to_le_bytes(), trailer)?;
    }
    Ok(header.link)
}

fn read_header(mut file: &File, offset: u64) -> io::Result<Box<FileHeader>> {
    // On the heap, since the stack may be small.
    let mut header = bytemuck::try_zeroed_box().map_err(|()| ErrorKind::OutOfMemory)?;
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytemuck::bytes_of_mut::<FileHeader>(&mut header))?;
    Ok(header)
}

fn read<T: Pod>(mut file: &File, offset: u64) -> io::Result<T> {
    let mut value = T::zeroed();
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytemuck::bytes_of_mut(&mut value)).map(|()| value)
}

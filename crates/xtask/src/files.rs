//! Copying trees, and scratch folders.

use crate::Result;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// A folder that is removed when dropped.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        let folder = parent.join(format!("xtask-{}", std::process::id()));
        let _ = fs::remove_dir_all(&folder);
        create_folder(&folder)?;
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Copies a file or a tree, readable by all whatever the umask. Each file is replaced by a rename,
/// since running programs may have the old one mapped. Equal files keep their timestamps, so that
/// nothing recompiles.
pub fn publish(from: &Path, to: &Path) -> Result {
    if from.is_dir() && !from.is_symlink() {
        create_folder(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            publish(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }
    create_folder(to.parent().ok_or("a file needs a folder")?)?;
    let failure = |error| format!("cannot copy {} to {}: {error}", from.display(), to.display());
    Ok(replace_file(from, to).map_err(failure)?)
}

fn replace_file(from: &Path, to: &Path) -> io::Result<()> {
    let mut temporary = to.as_os_str().to_owned();
    temporary.push(format!(".{}.new", std::process::id()));
    let temporary = Path::new(&temporary);
    if let Ok(target) = fs::read_link(from) {
        if fs::read_link(to).is_ok_and(|old| old == target) {
            return Ok(());
        }
        symlink(&target, temporary)?;
    } else {
        let content = fs::read(from)?;
        if !to.is_symlink() && fs::read(to).is_ok_and(|old| old == content) {
            return Ok(());
        }
        fs::write(temporary, content)?;
        open_to_all(temporary, from)?;
    }
    fs::rename(temporary, to)
}

pub fn create_folder(folder: &Path) -> Result {
    if folder.is_dir() || folder.as_os_str().is_empty() {
        return Ok(());
    }
    if let Some(parent) = folder.parent() {
        create_folder(parent)?;
    }
    let created = fs::create_dir_all(folder).and_then(|()| open_to_all(folder, folder));
    Ok(created.map_err(|error| format!("cannot create {}: {error}", folder.display()))?)
}

#[cfg(unix)]
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

#[cfg(windows)]
pub fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    std::os::windows::fs::symlink_file(target, link)
}

/// Lets everyone read `path`, and run or enter it if the owner may do that with `model`.
#[cfg(unix)]
fn open_to_all(path: &Path, model: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let is_executable = model.metadata()?.permissions().mode() & 0o100 != 0;
    fs::set_permissions(path, PermissionsExt::from_mode(if is_executable { 0o755 } else { 0o644 }))
}

#[cfg(not(unix))]
fn open_to_all(_path: &Path, _model: &Path) -> io::Result<()> {
    Ok(())
}

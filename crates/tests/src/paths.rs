//! Where the checkout, the tree under test and the fetched dependencies are.

use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// A path in the checkout.
pub fn repo(path: impl AsRef<Path>) -> PathBuf {
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR"));
    manifest.ancestors().nth(2).unwrap().join(path)
}

/// A path in the installed tree under test.
pub fn prefix(path: &str) -> PathBuf {
    let tree = std::env::var_os("NVTXIDE_TEST_PREFIX").unwrap_or("build/prefix".into());
    existing(repo(tree).join(path), "make")
}

/// A path below `.deps/`.
pub fn dep(path: &str) -> PathBuf {
    needs_download();
    existing(repo(".deps").join(path), "scripts/fetch-deps.sh")
}

/// Under a plain `cargo test`, ends the test as ignored. Each then has a process of its own.
pub(crate) fn needs_download() {
    if std::env::var_os("NVTXIDE_TEST_WITHOUT_DOWNLOADS").is_some() {
        std::process::exit(77);
    }
}

/// A folder outside the checkout that is removed when dropped.
pub fn scratch() -> TempDir {
    TempDir::with_prefix("nvtxide-test-").unwrap()
}

fn existing(path: PathBuf, remedy: &str) -> PathBuf {
    assert!(path.exists(), "{} is missing: run `{remedy}`", path.display());
    path
}

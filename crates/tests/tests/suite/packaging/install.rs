//! `make install`, and what it installs.

use super::workspace::{Cmake, Workspace};
use super::*;
use nvtxide_tests::repo;
use std::fs;
use std::io::Read;
use std::os::unix::fs::PermissionsExt;

/// Runs with no cargo on the path and a strict umask, as `sudo` may.
fn make_install(workspace: &Workspace, variables: &str) {
    let script = format!(r#"umask 077; make -C "$0" install {variables}"#);
    workspace.shell(&script).arg(repo("")).env_remove("PREFIX").succeed();
}

#[test]
fn the_default_prefix_goes_below_destdir_and_is_readable_by_all() {
    let workspace = Workspace::without_rust(Cmake::Newest);
    make_install(&workspace, r#"DESTDIR="$PWD/stage area""#);

    let tree = workspace.path("stage area/opt/nvtxide");
    command("diff").args(["-r", "--no-dereference"]).arg(repo("build/prefix")).arg(&tree).quietly();
    assert_eq!(command("find").arg(&tree).args(["!", "-perm", "-o=r"]).quietly(), "");
    let mode = fs::metadata(tree.join("bin/nvtxide")).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o755);
}

#[test]
fn reinstalling_leaves_a_library_in_use_as_it_was() {
    let workspace = Workspace::without_rust(Cmake::Newest);
    let library = workspace.path("user's  tree/lib/libnvtxide.so.1");
    fs::create_dir_all(library.parent().unwrap()).unwrap();
    fs::write(&library, "an older release").unwrap();
    let mut in_use = fs::File::open(&library).unwrap();

    make_install(&workspace, r#"PREFIX="$PWD/user's  tree""#);

    let mut seen = String::new();
    in_use.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, "an older release");
    command("cmp").arg(library).arg(repo("build/prefix/lib/libnvtxide.so.1")).quietly();
}

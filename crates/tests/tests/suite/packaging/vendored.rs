//! Building nvtxide inside another project's CMake build.

use super::workspace::{Cmake, SharedTarget, Workspace, git_url, setting};
use super::*;
use std::ffi::OsString;
use std::fs;
use std::os::unix::fs::PermissionsExt;

/// Checks the programs of the project `add-subdirectory`.
pub fn assert_every_target_works(built: &Path) {
    let programs = ["app", "app_cpp", "nvtx3_c", "nvtx3_cpp", "nvtx3__nvtx3_c", "nvtxide__static"];
    for program in programs.into_iter().chain(["nvtxide__header_only"]) {
        assert_works(built.join(program), None);
    }
    assert_is_recorded(&built.join("app"));
    assert_works(built.join("nvtxide__shared"), Some("libnvtxide.so.1"));
    assert!(!needed_by(&built.join("libstep.so")).concat().contains("libnv"));
    assert_exports_only_step(&built.join("libstep.so"));
}

#[test]
fn add_subdirectory_builds_once_and_leaves_the_source_alone() {
    let workspace = Workspace::with_rust(Cmake::Newest);
    let source = workspace.source_repository("nvtx source");
    let target = SharedTarget::take();
    let mut settings = target.cmake_settings().to_vec();
    settings.extend([setting("NVTX_SOURCE", &source), "-GNinja".into()]);
    // A toolchain in folders with spaces, for a system whose processor it leaves unnamed.
    workspace.shell(r#"ln -s / "sys root"; ln -s "$(command -v cc)" "c compiler""#).quietly();
    settings.extend([
        setting("CMAKE_SYSTEM_NAME", "Linux"),
        setting("CMAKE_SYSROOT", workspace.path("sys root")),
        setting("CMAKE_C_COMPILER", workspace.path("c compiler")),
    ]);
    let built = workspace.build("add-subdirectory", &settings);
    drop(target);

    assert_every_target_works(&built);
    let changes = command("git").args(["status", "-s", "--ignored"]).current_dir(source).quietly();
    assert_eq!(changes, "");
    let again = workspace.command("cmake").arg("--build").arg(&built).quietly();
    assert_eq!(again, "ninja: no work to do.\n");

    workspace.command("cmake").arg("--install").arg(built).args(["--prefix", "tree"]).succeed();
    assert!(!workspace.path("tree").exists(), "nothing is installed unless NVTX3_INSTALL is on");
}

fn export_and_use(cmake: Cmake, choose: fn(&Path) -> OsString) {
    let workspace = Workspace::with_rust(cmake);
    let source = workspace.source_repository("source");
    let target = SharedTarget::take();
    let mut settings = target.cmake_settings().to_vec();
    settings.extend([setting("NVTX_URL", git_url(&source)), choose(&source)]);
    let built = workspace.build("rapids", &settings);
    drop(target);

    let use_from = |search_path: String| {
        let user = Workspace::without_rust(cmake);
        let programs = user.build("downstream", &[setting("CMAKE_PREFIX_PATH", search_path)]);
        assert_works(programs.join("app"), None);
        assert_works(programs.join("app_cpp"), None);
    };
    use_from(format!("{0};{0}/_deps/nvtx3-build", built.display()));

    workspace.command("cmake").arg("--install").arg(&built).args(["--prefix", "first"]).succeed();
    fs::remove_dir_all(built).unwrap();
    fs::rename(workspace.path("first"), workspace.path("moved tree")).unwrap();
    use_from(workspace.path("moved tree").display().to_string());
}

#[test]
fn rapids_arguments_install_a_package_that_the_project_reexports() {
    export_and_use(Cmake::Oldest, |_| setting("EXPORT_IT_OURSELVES", "OFF"));
}

#[test]
fn a_later_copy_can_ask_for_the_install() {
    export_and_use(Cmake::Newest, |source| setting("EARLIER_COPY", source));
}

#[test]
fn a_project_can_export_the_targets_itself() {
    export_and_use(Cmake::Newest, |_| setting("EXPORT_IT_OURSELVES", "ON"));
}

/// As rapids-cmake's test of its own install rules does.
#[test]
fn a_copy_that_is_installed_with_no_build_has_the_library_and_its_notices() {
    let workspace = Workspace::with_rust(Cmake::Newest);
    let target = SharedTarget::take();
    let mut settings = target.cmake_settings().to_vec();
    settings.extend([
        setting("NVTX_SOURCE", workspace.source_repository("source")),
        setting("NVTX3_INSTALL", "ON"),
    ]);
    workspace.configure("vendors", &settings).succeed();
    drop(target);

    let built = workspace.build_folder("vendors");
    workspace.command("cmake").arg("--install").arg(&built).args(["--prefix", "tree"]).succeed();
    fs::remove_dir_all(built).unwrap();
    let programs =
        workspace.build("find-nvtx3", &[setting("CMAKE_PREFIX_PATH", workspace.path("tree"))]);
    assert_is_recorded(&programs.join("app_cpp"));
    let notices =
        fs::read_to_string(workspace.path("tree/share/nvtxide/THIRD-PARTY-NOTICES")).unwrap();
    assert!(notices.contains("\nlibloading ") && !notices.contains("\nparquet "), "{notices}");
}

#[test]
fn as_the_top_project_it_installs_the_libraries_and_packages() {
    let workspace = Workspace::with_rust(Cmake::Oldest);
    workspace.source_repository("source");
    let target = SharedTarget::take();
    let built = workspace.build("source", &target.cmake_settings());
    drop(target);

    workspace.command("cmake").arg("--install").arg(built).args(["--prefix", "tree"]).succeed();
    let settings = [setting("CMAKE_PREFIX_PATH", workspace.path("tree"))];
    let programs = workspace.build("find-nvtxide", &settings);
    assert_works(programs.join("shared"), Some("libnvtxide.so.1"));
}

#[test]
fn the_imported_targets_need_no_rust() {
    let workspace = Workspace::without_rust(Cmake::Oldest);
    let source = setting("NVTX_SOURCE", nvtxide_tests::repo(""));
    assert_works(workspace.build("imported-targets", &[source]).join("app"), None);
}

/// What CMake says when it configures the project `vendors`, on one line.
fn configure_vendors(workspace: &Workspace, more: &[OsString]) -> (bool, String) {
    let source = setting("NVTX_SOURCE", nvtxide_tests::repo(""));
    let ran = workspace.configure("vendors", &[&[source], more].concat()).finish();
    let words = ran.stdout.split_whitespace().chain(ran.stderr.split_whitespace());
    (ran.status.success(), Vec::from_iter(words).join(" "))
}

#[test]
fn without_a_fit_cargo_the_headers_serve_alone_unless_the_library_is_demanded() {
    let workspace = Workspace::without_rust(Cmake::Oldest);
    let fake_cargo = |name, script| {
        let path = workspace.path(name);
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        setting("NVTXIDE_CARGO", path)
    };
    for (cargo, reason) in [
        (setting("CMAKE_FIND_USE_CMAKE_SYSTEM_PATH", "OFF"), "cargo was not found"),
        (fake_cargo("old", "echo cargo 1.9.0"), "old is 1.9.0, and the library needs Rust 1."),
        (fake_cargo("offline", "echo cargo 1.99.0; test $1 = --version"), "did not build"),
    ] {
        let demand = setting("NVTXIDE_USE_LIBRARY", "ON");
        let (is_configured, said) = configure_vendors(&workspace, &[cargo, demand]);
        assert!(!is_configured && said.contains(reason), "{said}");
        let (is_configured, said) =
            configure_vendors(&workspace, &[setting("NVTXIDE_USE_LIBRARY", "AUTO")]);
        assert!(is_configured && said.contains(reason), "{said}");
        assert_eq!(said.matches("nvtxide: using the headers alone").count(), 1, "{said}");
    }
    let (_, said) = configure_vendors(&workspace, &[setting("NVTXIDE_USE_LIBRARY", "OFF")]);
    assert!(said.contains("since NVTXIDE_USE_LIBRARY is OFF"), "{said}");
    assert_works(workspace.build("vendors", &[]).join("app"), None);
}

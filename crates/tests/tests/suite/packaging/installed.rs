//! Building against an installed tree that was moved, on a machine with no Rust.

use super::workspace::{Cmake, Workspace, setting};
use super::*;
use nvtxide_tests::{dep, log_tool_build};

fn build_with_prefix_path(cmake: Cmake, project: &str) -> (Workspace, std::path::PathBuf) {
    let workspace = Workspace::without_rust(cmake);
    let built = workspace.build(project, &[setting("CMAKE_PREFIX_PATH", workspace.moved_tree())]);
    (workspace, built)
}

#[test]
fn package_nvtx3_has_both_spellings_and_adds_no_library() {
    for cmake in Cmake::BOTH {
        let (_workspace, built) = build_with_prefix_path(cmake, "find-nvtx3");
        for program in ["app", "app_cpp", "short_name"] {
            assert_works(built.join(program), None);
        }
    }
}

#[test]
fn package_nvtxide_is_shared_static_or_header_only() {
    for cmake in Cmake::BOTH {
        let (_workspace, built) = build_with_prefix_path(cmake, "find-nvtxide");
        assert_works(built.join("shared"), Some("libnvtxide.so.1"));
        assert_works(built.join("static"), None);
        assert_works(built.join("header_only"), None);
    }
}

/// As /lib leads to /usr/lib.
#[test]
fn a_package_found_through_a_link_knows_its_real_prefix() {
    let workspace = Workspace::without_rust(Cmake::Newest);
    std::os::unix::fs::symlink(workspace.moved_tree().join("lib"), workspace.path("lib")).unwrap();
    let settings = [setting("CMAKE_PREFIX_PATH", workspace.path(""))];
    assert_works(workspace.build("find-nvtxide", &settings).join("header_only"), None);
}

#[test]
fn find_library_and_find_path_need_only_the_prefix() {
    for cmake in Cmake::BOTH {
        let (_workspace, built) = build_with_prefix_path(cmake, "find-library");
        assert_is_recorded(&built.join("app"));
    }
}

#[test]
fn cuda_targets_exist_with_and_without_a_toolkit() {
    for cmake in Cmake::BOTH {
        for toolkit in [None, Some(dep("cuda-toolkit/toolkit"))] {
            let workspace = Workspace::without_rust(cmake);
            let targets = workspace.moved_tree().join("lib/cmake/nvtxide/cuda-targets.cmake");
            let mut settings = vec![setting("CMAKE_PROJECT_INCLUDE", targets)];
            settings.extend(toolkit.map(|root| setting("CUDAToolkit_ROOT", root)));
            let built = workspace.build("cuda-targets", &settings);
            assert_works(built.join("app"), Some("libnvToolsExt.so.1"));
            assert_is_recorded(&built.join("old_variable"));
            assert_works(built.join("interop"), Some("libnvtx3interop.so.1"));
            assert_works(built.join("header_only"), None);
        }
    }
}

#[test]
fn pkg_config_links_shared_and_static() {
    let workspace = Workspace::without_rust(Cmake::Newest);
    let tool = log_tool_build(&["-DSTATIC"]).object(workspace.path(""));
    // pkg-config escapes the space for a shell that reads its output, as a Makefile's does.
    let script = r#"
        eval "cc app.c -o shared $(pkg-config --cflags --libs nvtxide)"
        eval "cc app.c -o static $(pkg-config --cflags nvtxide) \
            -Wl,-Bstatic $(pkg-config --static --libs nvtxide) -Wl,-Bdynamic"
        eval "cc app.c '$0' -o all-static -static $(pkg-config --static --cflags --libs nvtxide)""#;
    let search_path = workspace.moved_tree().join("lib/pkgconfig");
    workspace.shell(script).arg(tool).env("PKG_CONFIG_PATH", search_path).succeed();

    assert_works(workspace.path("shared"), Some("libnvtxide.so.1"));
    assert_works(workspace.path("static"), None);
    assert_eq!(steps_in(&command(workspace.path("all-static")).quietly()), 1);
}

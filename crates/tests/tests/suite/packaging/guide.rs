//! Runs the recipes of `docs/replacing-nvtx.md`, taken from its text.

use super::workspace::{Cmake, SharedTarget, Workspace, git_url};
use super::*;
use nvtxide_tests::{Build, Nvtx, repo};
use std::fs;

const RECIPES: [&str; 5] = [
    "A prebuilt program",
    "A CMake project",
    "A project that vendors NVTX",
    "A Makefile",
    "Fortran",
];

fn sections() -> Vec<String> {
    let guide = fs::read_to_string(repo("docs/replacing-nvtx.md")).unwrap();
    guide.split("\n## ").skip(1).map(String::from).collect()
}

/// The code in one language under a heading.
fn code(heading: &str, language: &str) -> String {
    let section = sections().into_iter().find(|section| section.starts_with(heading)).unwrap();
    let blocks = section.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)).collect()
}

/// The shell that runs a recipe in a project's folder, with the logging tool attached.
fn recipe(workspace: &Workspace, heading: &str, project: &str) -> Command {
    let mut shell = workspace.shell(&code(heading, "sh"));
    shell.current_dir(workspace.path(project)).env("NVTX_INJECTION64_PATH", log_tool());
    shell
}

/// Runs a recipe against an installed tree, and counts the ranges that the tool received.
fn follow(heading: &str, project: &str, prepare: impl Fn(&Workspace)) -> usize {
    let workspace = Workspace::without_rust(Cmake::Newest);
    prepare(&workspace);
    let mut shell = recipe(&workspace, heading, project);
    steps_in(&shell.env("NVTXIDE", workspace.moved_tree()).succeed().stdout)
}

#[test]
fn every_recipe_has_a_test() {
    let sections = sections();
    let headings: Vec<_> = sections.iter().map(|text| text.lines().next().unwrap()).collect();
    assert_eq!(headings, RECIPES);
}

#[test]
fn dlopen() {
    let compile =
        |workspace: &Workspace| drop(workspace.shell("cc dlopen.c -o app -ldl").quietly());
    assert_eq!(follow(RECIPES[0], "", compile), 1);
}

#[test]
fn cmake() {
    for project in ["cuda-targets", "find-library"] {
        assert_eq!(follow(RECIPES[1], project, |_| ()), 1);
    }
}

#[test]
fn vendored() {
    let workspace = Workspace::with_rust(Cmake::Newest);
    let url = git_url(&workspace.source_repository("source"));
    fs::write(workspace.path("fetch-content/recipe.cmake"), code(RECIPES[2], "cmake")).unwrap();

    let target = SharedTarget::take();
    let mut preset = workspace.command("cmake");
    preset.args(["-S", "fetch-content", "-B", "fetch-content/build"]).args(target.cmake_settings());
    preset.arg(format!("-DNVTX_URL={url}")).succeed();
    let ran = recipe(&workspace, RECIPES[2], "fetch-content").env("NVTX_URL", url).succeed();
    assert_eq!(steps_in(&ran.stdout), 1);
}

#[test]
fn makefile() {
    assert_eq!(follow(RECIPES[3], "makefile", |_| ()), 1);
}

#[test]
fn fortran() {
    assert_eq!(follow(RECIPES[4], "", |_| ()), 1);
}

#[test]
fn prebuilt_binary() {
    for (source, nvtx) in [("legacy.c", Nvtx::NvidiaV2), ("app.c", Nvtx::NvidiaInterop)] {
        // With no run path, so that NVIDIA's library is gone when the program starts.
        let link_to_nvidia = |workspace: &Workspace| {
            let mut link = Build::new(workspace.path(source), nvtx).command();
            link.arg(nvtx.library().unwrap()).arg("-o").arg(workspace.path("app")).quietly();
        };
        assert_eq!(follow(RECIPES[0], "", link_to_nvidia), 1);
    }
}

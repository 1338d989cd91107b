//! Writes the C headers in `c/include/`. Each is a template in which directives, lines such as
//! `@types base`, stand for what derives from the Rust source. It also writes
//! `docs/functions.md`.

mod bindgen;
mod function_table;
mod functions;
mod recorder_effects;

use nvtxide_abi as abi;
use std::fs;
use std::path::{Path, PathBuf};

const PREAMBLE: &str = "\
/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

";

const QUIET_INLINING: &str = "\
/* For the rest of this file. Nothing else keeps gcc's -Winline from blaming the caller. */
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ > 0
#pragma GCC system_header
#endif

";

fn repo(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

fn expand(line: &str) -> String {
    let Some(directive) = line.strip_prefix('@') else { return format!("{line}\n") };
    let (name, argument) = directive.split_once(' ').unwrap_or((directive, ""));
    let selected = || functions::select(argument);
    match name {
        "begin_c" => "#ifdef __cplusplus\nextern \"C\" {\n#endif\n".into(),
        "end_c" => "#ifdef __cplusplus\n}\n#endif\n".into(),
        "define" => argument.split(' ').map(|guard| format!("#define {guard}\n")).collect(),
        "types" => bindgen::to_c(
            &fs::read_to_string(repo(&format!("crates/abi/src/{argument}.rs"))).unwrap(),
        ),
        "prototypes" => functions::prototypes(&selected()),
        "quiet_inlining" => QUIET_INLINING.into(),
        "definitions" => QUIET_INLINING.to_owned() + &functions::definitions(&selected()),
        "callback_types" => functions::callback_types(&selected()),
        "fake_callback_types" => functions::fake_callback_types(&selected()),
        "callback_ids" => functions::callback_ids(&selected()),
        "generic_names" => functions::generic_names(&selected()),
        "slot_names" => functions::slot_names(&selected()),
        "module_numbers" => functions::module_numbers(),
        _ => panic!("unknown directive: {line}"),
    }
}

/// Each header's place below `c/include/`, and its text.
fn headers() -> Vec<(PathBuf, String)> {
    let templates = repo("crates/headergen/templates");
    let mut headers = Vec::new();
    for folder in ["", "nvtx3", "nvtx3/nvtxDetail", "nvtxw3"] {
        for entry in fs::read_dir(templates.join(folder)).unwrap() {
            let template = entry.unwrap().path();
            if template.is_file() {
                let body: String =
                    fs::read_to_string(&template).unwrap().lines().map(expand).collect();
                let place = repo("c/include").join(folder).join(template.file_stem().unwrap());
                headers.push((place, format!("{PREAMBLE}{body}")));
            }
        }
    }
    headers
}

fn outputs() -> impl Iterator<Item = (PathBuf, String)> {
    headers().into_iter().chain([(repo("docs/functions.md"), function_table::page())])
}

fn main() {
    for (path, text) in outputs() {
        fs::write(path, text).unwrap();
    }
}

#[test]
fn the_committed_headers_and_function_table_match_the_source() {
    let outputs = Vec::from_iter(outputs());
    assert!(outputs.iter().any(|(path, _)| path.ends_with("nvtx3/nvToolsExt.h")));
    for (path, text) in outputs {
        let committed = fs::read_to_string(&path).unwrap_or_default();
        assert!(committed == text, "{} has drifted: run `make headers`", path.display());
    }
}

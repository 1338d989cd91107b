//! Every type, constant and signature equals NVIDIA's. The names come from NVIDIA's headers.

use nvtxide_tests::*;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

const PRELUDE: &str = r#"
#include <cstddef>
#include <cstdio>
#include <typeinfo>
#define TEXT(x) #x
#define EXPANDED(x) TEXT(x)
#define TYPE(x) std::printf("type %s %s\n", #x, typeid(x*).name());
#define SIZE(x) std::printf("size %s %zu %zu\n", #x, sizeof(x), alignof(x));
#define FIELD(x, f) std::printf("field %s.%s %zu %s\n", #x, #f, offsetof(x, f), typeid(&x::f).name());
#define VALUE(x) std::printf("value %s %lld %s\n", #x, (long long)(x), typeid(x).name());
#define FUNCTION(x) std::printf("function %s %s\n", #x, typeid(&x).name());
"#;

/// NVIDIA's loader and the macros that only name its parts.
pub fn is_private(name: &str) -> bool {
    ["_v3", "Globals", "nvtx_payload_pointer", "VERSIONED_ID", "_GUARD", "NVTX_V2_"]
        .iter()
        .any(|part| name.contains(part))
}

pub fn headers_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension() == Some("h".as_ref())).collect()
}

pub fn children(node: &Value) -> impl Iterator<Item = &Value> {
    node["inner"].as_array().into_iter().flatten()
}

fn check_declaration(node: &Value, outer: &str, checks: &mut BTreeSet<String>) {
    let Some(name) = node["name"].as_str().filter(|name| !is_private(name)) else { return };
    let name = format!("{outer}{name}");
    match node["kind"].as_str().unwrap() {
        "TypedefDecl" => _ = checks.insert(format!("TYPE({name})")),
        "FunctionDecl" => _ = checks.insert(format!("FUNCTION({name})")),
        "EnumConstantDecl" => _ = checks.insert(format!("VALUE({name})")),
        "FieldDecl" => {
            let (record, field) = name.rsplit_once("::").unwrap();
            checks.insert(format!("FIELD({record}, {field})"));
        }
        kind @ ("EnumDecl" | "RecordDecl") if node.get("inner").is_some() => {
            checks.insert(format!("SIZE({name})"));
            let scope = if kind == "EnumDecl" { String::new() } else { format!("{name}::") };
            children(node).for_each(|child| check_declaration(child, &scope, checks));
        }
        _ => {}
    }
}

fn check_macro(definition: &str, public_text: &str, checks: &mut BTreeSet<String>) {
    let (head, body) = definition.split_once(' ').unwrap_or((definition, ""));
    let name = head.split('(').next().unwrap();
    let is_public =
        [' ', '(', '\n'].iter().any(|end| public_text.contains(&format!("define {name}{end}")));
    if !is_public || is_private(name) || !name.to_lowercase().starts_with("nvtx") {
        return;
    }
    let is_no_value =
        ["__attribute__", "inline", "INLINE", "NULL", "extern"].iter().any(|s| body.contains(s));
    checks.insert(if head.contains('(') || body.is_empty() || is_no_value {
        format!("#ifndef {name}\n#error {name}\n#endif")
    } else if name.starts_with("NVTXW_LIB") || body.starts_with('"') {
        format!("std::printf(\"text {name} %s\\n\", {name});")
    } else if name.starts_with("nvtx") {
        format!("std::puts(\"name {name} \" EXPANDED({name}));")
    } else {
        format!("VALUE({name})")
    });
}

/// What a program prints about every name in `reference`'s headers, built with those and with ours.
fn described(reference: Nvtx, folder: &str) -> [BTreeSet<String>; 2] {
    let out = scratch();
    let headers = headers_in(&reference.include_dir().join(folder));
    let (mut includes, mut public_text) = (String::new(), String::new());
    for header in &headers {
        writeln!(includes, "#include <{folder}{}>", header.file_name().unwrap().display()).unwrap();
        public_text += &String::from_utf8_lossy(&fs::read(header).unwrap());
    }
    let survey = out.path().join("survey.c");
    fs::write(&survey, &includes).unwrap();
    let survey = Build::new(survey, reference).compiler(Compiler::Clang).with_cuda();
    let clang = |flags: &str| survey.command().args(flags.split(' ')).succeed().stdout;

    let mut checks = BTreeSet::new();
    let ast: Value = serde_json::from_str(&clang("-fsyntax-only -Xclang -ast-dump=json")).unwrap();
    let is_nvtx = |node: &&Value| node["name"].as_str().is_some_and(|name| name.contains("vtx"));
    children(&ast).filter(is_nvtx).for_each(|node| check_declaration(node, "", &mut checks));
    for line in clang("-E -dM").lines() {
        check_macro(line.strip_prefix("#define ").unwrap().trim(), &public_text, &mut checks);
    }

    let checks = Vec::from_iter(checks).join("\n");
    let source = out.path().join("describe.cpp");
    fs::write(&source, format!("{includes}{PRELUDE}int main() {{\n{checks}\n}}\n")).unwrap();
    [reference, Nvtx::Unlinked].map(|nvtx| {
        let program = Build::new(&source, nvtx).with_cuda().args(["-O0", "-w"]).program(&out);
        command(program).quietly().lines().map(String::from).collect()
    })
}

#[test]
fn nvtx3_headers_declare_what_nvidias_do() {
    let [theirs, ours] = described(Nvtx::Nvidia, "nvtx3/");
    let count = |kind: &str| theirs.iter().filter(|line| line.starts_with(kind)).count();
    assert_eq!(count("function"), 105);
    assert!(count("value") > 350 && count("field") > 150 && count("type") > 200);
    assert_eq!(&ours ^ &theirs, BTreeSet::new());
}

#[test]
fn nvtxw3_headers_declare_what_nvidias_do() {
    let [theirs, ours] = described(Nvtx::Nvidia, "nvtxw3/");
    assert!(theirs.iter().any(|line| line.starts_with("field nvtxwInterface_v2.reserved 168")));
    assert_eq!(&ours ^ &theirs, BTreeSet::new());
}

#[test]
fn nvtx2_paths_declare_what_nvidias_do() {
    let [theirs, ours] = described(Nvtx::NvidiaV2, "");
    assert!(theirs.len() > 200);
    // Ours are NVTX 3 underneath, which changed these and renamed the structs behind two handles.
    let in_version_3 = |line: &String| {
        line.replace("16nvtxDomainHandle", "25nvtxDomainRegistration_st")
            .replace("16nvtxStringHandle", "25nvtxStringRegistration_st")
    };
    let missing: Vec<_> = theirs.iter().map(in_version_3).filter(|l| !ours.contains(l)).collect();
    assert_eq!(
        missing,
        [
            "function nvtxInitialize PFiPK31nvtxInitializationAttributes_v2E",
            "value NVTX_VERSION 2 i"
        ]
    );
}

//! Lists each public name of NVIDIA's headers that ours lack. Point `Nvtx::Nvidia` at a new release
//! to see what it adds.

use super::layout::{children, headers_in, is_private};
use nvtxide_tests::*;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

#[derive(Default)]
struct Names {
    declared: BTreeSet<String>,
    /// The types that each class inherits from.
    bases: BTreeMap<String, Vec<String>>,
}

impl Names {
    /// `outer` ends in `::`, or is empty. Inline namespaces are left out of it.
    fn collect(&mut self, node: &Value, outer: &str) {
        let (kind, name) = (node["kind"].as_str().unwrap_or(""), node["name"].as_str());
        let Some(name) = name.filter(|_| node["isImplicit"] != true) else { return };
        let name = name.split('<').next().filter(|name| *name != "operator").unwrap_or(name);
        let inner = format!("{outer}{name}::");
        match kind {
            "NamespaceDecl" if node["isInline"] == true || name == "v1" => {
                self.members(node, outer)
            }
            "NamespaceDecl" => self.members(node, &inner),
            "ClassTemplateDecl" => {
                let class = children(node).find(|child| child["kind"] == "CXXRecordDecl");
                self.collect(class.unwrap(), outer);
            }
            // A member that is defined outside its class.
            _ if node.get("parentDeclContextId").is_some() => {}
            // A class has these whether or not it declares them.
            "CXXDestructorDecl" | "TemplateTypeParmDecl" => {}
            _ if name == "operator=" => {}
            _ => {
                self.declared.insert(format!("{outer}{name}"));
                if matches!(kind, "CXXRecordDecl" | "EnumDecl") {
                    self.members(node, &inner);
                }
                for base in node["bases"].as_array().into_iter().flatten() {
                    let base =
                        base["type"]["qualType"].as_str().unwrap().split('<').next().unwrap();
                    self.bases.entry(inner.clone()).or_default().push(format!("{outer}{base}::"));
                }
            }
        }
    }

    fn members(&mut self, node: &Value, inner: &str) {
        let mut is_public = node["tagUsed"] != "class";
        for child in children(node) {
            if child["kind"] == "AccessSpecDecl" {
                is_public = child["access"] == "public";
            } else if is_public {
                self.collect(child, inner);
            }
        }
    }

    fn has(&self, name: &str) -> bool {
        let inherits = |(class, bases): (&String, &Vec<String>)| {
            let member = name.strip_prefix(class.as_str());
            member
                .is_some_and(|member| bases.iter().any(|base| self.has(&format!("{base}{member}"))))
        };
        self.declared.contains(name) || self.bases.iter().any(inherits)
    }
}

fn names_of(nvtx: Nvtx, source: &Path) -> Names {
    let build =
        Build::new(source, nvtx).compiler(Compiler::Clang).with_cuda().args(["-w", "-std=c++17"]);
    let clang = |flags: &str| build.command().args(flags.split(' ')).succeed().stdout;
    let mut names = Names::default();
    for prefix in ["nvtx", "Nvtx"] {
        let tree = clang(&format!(
            "-fsyntax-only -DNVTX_NO_IMPL -Xclang -ast-dump=json -Xclang -ast-dump-filter={prefix}"
        ));
        for node in serde_json::Deserializer::from_str(&tree).into_iter::<Value>() {
            let node = node.unwrap();
            if node["name"].as_str().is_some_and(|name| name.starts_with(prefix)) {
                names.collect(&node, "");
            }
        }
    }
    let macros = clang("-E -dM");
    names
        .declared
        .extend(macros.lines().filter_map(|line| line.split([' ', '(']).nth(1)).map(String::from));
    names
}

#[test]
fn no_public_name_of_nvidias_headers_is_missing() {
    let root = Nvtx::Nvidia.include_dir();
    let mut headers = vec![root.join("nvtx3/nvtx3.hpp")];
    headers.extend(
        fs::read_dir(&root).unwrap().flat_map(|folder| headers_in(&folder.unwrap().path())),
    );
    let (mut includes, mut public_text) = (String::new(), String::new());
    for header in &headers {
        let name = header.strip_prefix(&root).unwrap();
        assert!(Nvtx::Unlinked.include_dir().join(name).exists(), "{name:?} is missing");
        includes += &format!("#include <{}>\n", name.display());
        public_text += &String::from_utf8_lossy(&fs::read(header).unwrap());
    }
    // Tools are written against these two.
    for header in ["nvtxTypes.h", "nvtxExtTypes.h"] {
        public_text += &fs::read_to_string(root.join("nvtx3/nvtxDetail").join(header)).unwrap();
    }
    let words = BTreeSet::from_iter(public_text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    let out = scratch();
    let source = out.path().join("survey.cpp");
    fs::write(&source, includes).unwrap();

    let mut public = names_of(Nvtx::Nvidia, &source).declared;
    public.retain(|name| {
        let first = name.split("::").next().unwrap();
        first.to_lowercase().starts_with("nvtx")
            && words.contains(first)
            && !is_private(name)
            && !name.contains("detail::")
    });
    for sample in ["nvtx3::counter_in::sample", "nvtxwInterface_v2::EventWrite", "NVTX3_SEMANTIC"] {
        assert!(public.contains(sample), "{sample} was not found among NVIDIA's names");
    }
    let ours = names_of(Nvtx::Unlinked, &source);
    public.retain(|name| !ours.has(name));
    assert!(public.is_empty(), "our headers lack {public:#?}");
}

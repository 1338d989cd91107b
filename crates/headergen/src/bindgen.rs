//! Rust source to C declarations: cbindgen, and the few things that it cannot say.

use cbindgen::{Config, DocumentationStyle, Language, Layout, Style};

/// The unions that NVTX defines inside a struct. C++ users name them `Struct::union_t`.
const NESTED_UNIONS: [&str; 2] = ["payload_t", "identifier_t"];

/// The function pointers of the injection protocol, which have NVTX's calling convention.
const PROTOCOL_POINTERS: [&str; 6] = [
    "NvtxGetExportTableFunc_t",
    "NvtxInitializeInjectionNvtxFunc_t",
    "GetModuleFunctionTable",
    "SetInjectionNvtxVersion",
    "NvtxExtGetExportFunction_t",
    "NvtxExtInitializeInjectionFunc_t",
];

pub fn to_c(rust: &str) -> String {
    let mut config = Config {
        language: Language::C,
        no_includes: true,
        style: Style::Both,
        documentation_style: DocumentationStyle::Doxy,
        tab_width: 4,
        line_length: usize::MAX,
        ..Config::default()
    };
    config.function.prefix = Some("NVTX_DECLSPEC".into());
    config.function.args = Layout::Horizontal;
    // cbindgen would else leave out the types that no function in this source uses.
    config.export.include = rust.lines().filter_map(type_name).map(String::from).collect();

    let source = tempfile::NamedTempFile::with_suffix(".rs").unwrap();
    std::fs::write(&source, rust).unwrap();
    let mut c = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(&source)
        .generate()
        .unwrap()
        .write(&mut c);

    // C90 allows no comma after the last enumerator.
    let c = String::from_utf8(c).unwrap().replace(",\n}", "\n}");
    let c = NESTED_UNIONS.iter().fold(c, |c, name| nest_union(c, name));
    let c = PROTOCOL_POINTERS
        .iter()
        .fold(c, |c, name| c.replace(&format!("(*{name})"), &format!("(NVTX_API *{name})")));
    c.trim().lines().map(|line| with_portable_cast(line) + "\n").collect()
}

fn type_name(line: &str) -> Option<&str> {
    let (kind, rest) = line.strip_prefix("pub ")?.split_once(' ')?;
    ["struct", "enum", "union", "type"].contains(&kind).then(|| rest.split([' ', ';']).next())?
}

fn nest_union(c: String, name: &str) -> String {
    let (opening, closing) = (format!("typedef union {name} {{\n"), format!("}} {name};\n\n"));
    let Some((before, rest)) = c.split_once(&opening) else { return c };
    let (members, after) = rest.split_once(&closing).unwrap();
    let members: String = members.lines().map(|member| format!("    {member}\n")).collect();
    let member = format!("union {name} ");
    format!("{before}{}", after.replace(&member, &format!("{member}{{\n{members}    }} ")))
}

/// Keeps `-Wold-style-cast` quiet in the code that uses a constant.
fn with_portable_cast(line: &str) -> String {
    for kind in ["uint64_t", "int32_t", "int16_t"] {
        let cast = line.split_once(&format!("({kind})")).filter(|_| line.starts_with("#define"));
        if let Some((before, rest)) = cast {
            let (value, after) = rest.split_at(rest.find([' ', ')']).unwrap_or(rest.len()));
            return format!("{before}NVTX_STATIC_CAST({kind}, {value}){after}");
        }
    }
    line.into()
}

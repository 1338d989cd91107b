use crate::programs::Programs;
use crate::table::{Table, Target, Unit};
use crate::whole_process::{race, time};
use nvtxide_tests::{Build, Nvtx, Run, command, prefix};
use std::path::Path;

/// The header, the language, and how many times faster than NVIDIA's it must compile.
const FILES: [(&str, &str, f64); 4] = [
    ("nvToolsExt.h", "C17", 8.0),
    ("nvToolsExt.h", "C++17", 8.0),
    ("nvtx3.hpp", "C++17", 2.5),
    ("nvtx3.hpp", "C++20", 2.5),
];

pub fn run(programs: &Programs, table: &mut Table) {
    for (header, language, times) in FILES {
        let compiler = |name: &str, text: &str, nvtx: Nvtx| {
            let extension = if language.contains("++") { "cpp" } else { "c" };
            let source = programs.folder().join(name).with_extension(extension);
            std::fs::write(&source, text).unwrap();
            let build = Build::new(&source, nvtx).arg(format!("-std={}", language.to_lowercase()));
            let build = build.args(["-c", "-o"]).arg(source.with_extension("o"));
            move || time(&mut build.command())
        };
        let include = &format!("#include <nvtx3/{header}>\n");
        let call =
            &format!("{include}void work(void) {{ nvtxRangePushA(\"work\"); nvtxRangePop(); }}\n");
        let [linked, header_only, nvidia, floor, our_call, their_call] = race(
            7,
            [
                &compiler("linked", include, Nvtx::Shared),
                &compiler("header_only", include, Nvtx::HeaderOnly),
                &compiler("nvidia", include, Nvtx::Nvidia),
                &compiler("floor", &standard_headers(header), Nvtx::Shared),
                &compiler("our_call", call, Nvtx::Shared),
                &compiler("their_call", call, Nvtx::Nvidia),
            ],
        );
        let (work, theirs) = (&format!("`{header}` as {language}"), ("NVIDIA's", nvidia.ns));
        table.time(work, linked.ns, theirs, Target::Below(times));
        table.time(work, linked.ns, ("its standard headers", floor.ns), Target::None);
        table.time(&format!("{work}, header-only"), header_only.ns, theirs, Target::Below(times));
        let theirs = ("NVIDIA's", their_call.ns);
        table.time(&format!("{work}, with one range"), our_call.ns, theirs, Target::None);
        let [ours, theirs] =
            ["linked.o", "nvidia.o"].map(|name| code(&programs.folder().join(name)));
        let work = format!("{work}, code");
        table.compare(Unit::Bytes, &work, ours, ("NVIDIA's", theirs), Target::Below(10.0));
    }
}

/// The lines that include the standard headers which programs expect `header` to bring.
fn standard_headers(header: &str) -> String {
    let read = |name| std::fs::read_to_string(prefix("include/nvtx3").join(name)).unwrap();
    let text = read("nvtxDetail/nvtxidePlatform.h") + &read(header);
    let is_wanted = |line: &&str| line.starts_with("#include <") && !line.contains("windows.h");
    text.split_inclusive('\n').filter(is_wanted).collect()
}

fn code(object: &Path) -> f64 {
    let sizes = command("size").arg(object).succeed().stdout;
    sizes.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

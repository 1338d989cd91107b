use crate::programs::Programs;
use crate::table::{Table, Target, Unit};
use crate::whole_process::{race, time};
use nvtxide_tests::{Build, Nvtx, Run, command, prefix};
use std::path::Path;

pub fn run(programs: &Programs, table: &mut Table) {
    let compiler = |name: &str, extension: &str, text: &str, nvtx: Nvtx| {
        let source = programs.folder().join(name).with_extension(extension);
        std::fs::write(&source, text).unwrap();
        let build = Build::new(&source, nvtx).args(["-c", "-o"]).arg(source.with_extension("o"));
        move || time(&mut build.command())
    };
    let system_headers = system_headers();
    for (header, extension, title, times) in [
        ("nvToolsExt.h", "c", "`nvToolsExt.h` as C", 8.0),
        ("nvToolsExt.h", "cpp", "`nvToolsExt.h` as C++", 8.0),
        ("nvtx3.hpp", "cpp", "`nvtx3.hpp`", 2.5),
    ] {
        let include = &format!("#include <nvtx3/{header}>\n");
        let [linked, header_only, nvidia, floor] = race(
            9,
            [
                &compiler("linked", extension, include, Nvtx::Shared),
                &compiler("header_only", extension, include, Nvtx::HeaderOnly),
                &compiler("nvidia", extension, include, Nvtx::Nvidia),
                &compiler("floor", extension, &system_headers, Nvtx::Shared),
            ],
        );
        let theirs = ("NVIDIA's", nvidia.ns);
        table.time(title, linked.ns, theirs, Target::Below(times));
        if header == "nvToolsExt.h" {
            table.time(title, linked.ns, ("its libc headers alone", floor.ns), Target::None);
        }
        table.time(&format!("{title}, header-only"), header_only.ns, theirs, Target::Below(times));
        let [ours, theirs] =
            ["linked.o", "nvidia.o"].map(|name| code(&programs.folder().join(name)));
        let work = format!("{title}, code");
        table.compare(Unit::Bytes, &work, ours, ("NVIDIA's", theirs), Target::Below(10.0));
    }
}

/// The lines that include the libc headers which programs expect NVTX to bring.
fn system_headers() -> String {
    let binding = prefix("include/nvtx3/nvtxDetail/nvtxideBinding.h");
    let binding = std::fs::read_to_string(binding).unwrap();
    binding.split_inclusive('\n').filter(|line| line.starts_with("#include <")).collect()
}

fn code(object: &Path) -> f64 {
    let sizes = command("size").arg(object).succeed().stdout;
    sizes.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

use crate::programs::Programs;
use crate::table::{Table, Target, Unit};
use crate::whole_process::{race, time};
use nvtxide_tests::{Build, Nvtx, Run, command};
use std::path::Path;

pub fn run(programs: &Programs, table: &mut Table) {
    let headers = [("nvToolsExt.h", "c", "-std=c17", 8.0), ("nvtx3.hpp", "cpp", "-std=c++17", 2.5)];
    for (header, extension, standard, times) in headers {
        let source = programs.folder().join("include_only").with_extension(extension);
        std::fs::write(&source, format!("#include <nvtx3/{header}>\n")).unwrap();
        let object = |nvtx: Nvtx| programs.folder().join(format!("{nvtx:?}.o"));
        let roots = [Nvtx::Shared, Nvtx::HeaderOnly, Nvtx::Nvidia];
        let [linked, header_only, nvidia] = roots.map(|nvtx| {
            let build = Build::new(&source, nvtx).args([standard, "-c", "-o"]).arg(object(nvtx));
            move || time(&mut build.command())
        });
        let [linked, header_only, nvidia] = race(7, [&linked, &header_only, &nvidia]);
        for (root, nvtx, cost) in [("", roots[0], linked), (", header-only", roots[1], header_only)]
        {
            let work = format!("Compiling `{header}`{root}");
            table.time(&work, cost.ns, ("NVIDIA's", nvidia.ns), Target::Below(times));
            let (work, theirs) = (format!("Code from `{header}`{root}"), code(&object(roots[2])));
            let ours = code(&object(nvtx));
            table.compare(Unit::Bytes, &work, ours, ("NVIDIA's", theirs), Target::Below(10.0));
        }
    }
}

fn code(object: &Path) -> f64 {
    let sizes = command("size").arg(object).succeed().stdout;
    sizes.split_whitespace().find_map(|word| word.parse().ok()).unwrap()
}

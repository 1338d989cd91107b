use crate::job::Job;
use crate::programs::Programs;
use crate::race::{Contender, race};
use crate::table::{Table, Target};
use crate::tool::Tool;
use nvtxide_tests::Nvtx;

pub const CORE: [(&str, &str); 6] = [
    ("push", "`PushA`, `Pop`"),
    ("push_attributes", "`PushEx`, `Pop`"),
    ("push_registered", "Registered name in a domain"),
    ("push_wide", "`PushW`, `Pop`"),
    ("start", "`StartA`, `End`"),
    ("mark", "`MarkA`"),
];
pub const EXTENSIONS: [(&str, &str); 2] =
    [("push_struct", "Payload struct"), ("sample", "Counter")];
pub const SCOPED: [(&str, &str); 3] = [
    ("scoped_range", "`scoped_range`"),
    ("function_range", "`NVTX3_FUNC_RANGE`"),
    ("registered_with_payload", "Registered name and payload"),
];

pub fn run(programs: &Programs, table: &mut Table) {
    let idle = |source, nvtx, workloads: &[(&'static str, &str)]| {
        let jobs = Vec::from_iter(workloads.iter().map(|(workload, _)| Job::of(workload)));
        Contender::new(programs.get(source, nvtx), Tool::None, &jobs)
    };
    let roots = [Nvtx::Shared, Nvtx::HeaderOnly, Nvtx::Nvidia];
    let mut core = roots.map(|nvtx| idle("core.c", nvtx, &CORE));
    let mut extensions = roots.map(|nvtx| idle("extensions.c", nvtx, &EXTENSIONS));
    let mut scoped = roots.map(|nvtx| idle("scoped.cpp", nvtx, &SCOPED));
    let mut others = [
        idle("core.c", Nvtx::Static, &CORE[..1]),
        idle("core.c", Nvtx::NvidiaInterop, &CORE[..2]),
        idle("core.c", Nvtx::Shared, &[("empty", "")]),
    ];
    let mut dlsym = [Nvtx::Shared, Nvtx::NvidiaInterop]
        .map(|nvtx| Contender::new(programs.dlsym(nvtx), Tool::None, &[Job::of("push")]));
    // These runs are so short that more of them cost nothing.
    for _ in 0..6 {
        let groups = [&mut core, &mut extensions, &mut scoped, &mut others].into_iter().flatten();
        race(groups.chain(&mut dlsym));
    }

    let [archive, library, empty] = &others;
    let (push, empty) = (Job::of("push"), empty.fastest_ns(Job::of("empty")));
    table.time(
        "`PushA`, `Pop`",
        core[0].fastest_ns(push),
        ("an empty function", empty),
        Target::None,
    );
    for (workload, title) in &CORE[..2] {
        let theirs = ("NVIDIA's library", library.fastest_ns(Job::of(workload)));
        table.time(title, core[0].fastest_ns(Job::of(workload)), theirs, Target::AtMost(0.5));
    }
    let theirs = ("NVIDIA's library", dlsym[1].fastest_ns(push));
    table.time("Through `dlsym`", dlsym[0].fastest_ns(push), theirs, Target::AtMost(1.05));
    let theirs = ("NVIDIA's headers", core[2].fastest_ns(push));
    table.time("Static library", archive.fastest_ns(push), theirs, Target::AtMost(1.0));

    let mut both_roots = |group: &[Contender; 3], workloads: &[(_, &str)], less, prefix, limit| {
        for &(workload, title) in workloads {
            let [linked, header_only, theirs] =
                group.each_ref().map(|c| c.fastest_ns(Job::of(workload)) - less);
            for (root, ours) in [("", linked), (", header-only", header_only)] {
                let work = format!("{prefix}{title}{root}");
                table.time(&work, ours, ("NVIDIA's headers", theirs), Target::AtMost(limit));
            }
        }
    };
    both_roots(&core, &CORE, 0.0, "", 1.0);
    both_roots(&extensions, &EXTENSIONS, 0.0, "", 1.0);
    both_roots(&scoped, &SCOPED, empty, "Added by ", 0.5);
}

//! Every verb on the traces of benches/shapes.c, and how it grows at ten times the size.

use super::duckdb::window;
use crate::programs::{Programs, on_disk};
use crate::table::{Table, Target, Unit};
use crate::tool::{self, TRACE, Tool, recorded};
use crate::view_server::Server;
use crate::whole_process::{Cost, time};
use nvtxide_tests::{Build, Nvtx, command, prefix};
use std::path::Path;
use std::time::Instant;

const SHAPES: [(&str, &str); 6] = [
    ("steps", "One thread"),
    ("pytorch", "PyTorch's names"),
    ("ranks", "1,000 ranks"),
    ("threads", "2,000 threads"),
    ("deep", "1,000 deep"),
    ("counters", "Only counters"),
];

/// A title, and the arguments.
const VERBS: [(&str, &str); 12] = [
    ("`stats`", "stats trace"),
    ("`stats --tree`", "stats trace --tree"),
    ("`slowest`", "slowest trace step"),
    ("`stacks`", "stacks trace"),
    ("`top`", "top trace"),
    ("`diff`", "diff trace trace --run 1"),
    ("`.nvtxide`", "export trace -o output.nvtxide"),
    ("`.pftrace`", "export trace -o - --format pftrace"),
    ("`.parquet`", "export trace -o output.parquet"),
    ("`.jsonl`", "export trace -o -"),
    ("`.html`", "export trace -o output.html"),
    ("`.sqlite`", "export trace -o output.sqlite"),
];

/// With more events, SQLite's file takes minutes and many gigabytes for each shape.
const MOST_IN_SQLITE: u64 = 10_000_000;

type Costs = Vec<(&'static str, Option<Cost>)>;

pub fn run(programs: &Programs, table: &mut Table) {
    run_with(10_000_000, programs, table);
}

pub fn run_huge(programs: &Programs, table: &mut Table) {
    run_with(100_000_000, programs, table);
}

fn run_with(events: u64, programs: &Programs, table: &mut Table) {
    let program = Build::new("benches/shapes.c", Nvtx::Nvidia).program(programs.folder());
    let tiny = measure(&program, "steps", 100, true);
    table.grid.push(vec!["Command".into()]);
    table.grid.extend(tiny.iter().map(|&(verb, _)| vec![verb.into()]));
    add_column(table, "100 ranges", &tiny);
    for (index, (shape, title)) in SHAPES.into_iter().enumerate() {
        let with_sqlite = index == 0 || events <= MOST_IN_SQLITE;
        let [small, large] =
            [events / 10, events].map(|n| measure(&program, shape, n, with_sqlite));
        add_column(table, title, &large);
        for ((verb, small), (_, large)) in small.into_iter().zip(large) {
            let Some((small, large)) = small.zip(large) else { continue };
            let tenfold = "ten times a tenth";
            let work = format!("{title}: {verb}");
            table.time(&work, large.ns, (tenfold, 10.0 * small.ns), Target::AtMost(1.25));
            let (work, against) = (work + ", memory", ("a tenth", small.memory));
            table.compare(Unit::Bytes, &work, large.memory, against, Target::AtMost(10.0));
        }
    }
}

fn add_column(table: &mut Table, title: &str, costs: &Costs) {
    table.grid[0].push(title.into());
    for (row, (_, cost)) in table.grid[1..].iter_mut().zip(costs) {
        let show = |cost: Cost| {
            format!("{}, {:.0} MB", Unit::Nanoseconds.show(cost.ns), cost.memory / 1e6)
        };
        row.push(cost.map_or("not run".into(), show));
    }
}

fn measure(program: &Path, shape: &str, events: u64, with_sqlite: bool) -> Costs {
    let folder = on_disk();
    let folder = folder.path();
    let nvtxide =
        |line: &str| time(command(prefix("bin/nvtxide")).args(line.split(' ')).current_dir(folder));
    let line = tool::record(&[program.into(), shape.into(), events.to_string().into()]);
    let mut costs = vec![("`record`", Some(time(&mut Tool::None.start(&line, folder))))];
    assert_eq!(recorded(&folder.join(TRACE)), events);
    costs.push(("`stats` of 1 ms", Some(window(folder, TRACE, &["stats"]))));
    for (verb, line) in VERBS {
        costs.push((verb, (with_sqlite || !line.ends_with("sqlite")).then(|| nvtxide(line))));
    }
    costs.push(("`import`", with_sqlite.then(|| nvtxide("import output.sqlite -o imported"))));
    costs.push(("`view`", Some(view(folder))));
    costs
}

/// Until it has read every event.
fn view(folder: &Path) -> Cost {
    let began = Instant::now();
    let server = Server::start(folder);
    server.wait_until_read();
    Cost { ns: began.elapsed().as_nanos() as f64, cpu_ns: 0.0, memory: server.peak_memory() }
}

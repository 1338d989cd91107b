//! Times nvtxide beside its peers, and prints tables. docs/performance.md has an excerpt.
#![forbid(unsafe_code)]

mod job;
mod lttng;
mod machine;
mod page;
mod programs;
mod race;
mod sections;
mod table;
mod tool;
mod view_server;
mod whole_process;

use clap::{Parser, ValueEnum};
use programs::Programs;
use sections::Section;
use std::path::PathBuf;
use std::time::Instant;

/// Time nvtxide beside its peers
#[derive(Parser)]
struct Args {
    /// By default all but `huge`
    sections: Vec<Section>,

    /// Also update the rows that this Markdown page has of these sections
    #[arg(long, value_name = "FILE")]
    update: Option<PathBuf>,
}

fn main() {
    let Args { mut sections, update } = Args::parse();
    if sections.is_empty() {
        sections.extend(Section::value_variants().iter().filter(|&&each| each != Section::Huge));
    }
    println!("{}", machine::describe());
    if let Some(page) = &update {
        page::update(page, "machine", |_| machine::describe());
    }
    let programs = Programs::new();
    let mut missed = 0;
    for section in sections {
        let (name, began) = (section.to_possible_value().unwrap(), Instant::now());
        let table = section.run(&programs);
        println!("## {}\n\n{}", name.get_name(), table.markdown());
        if let Some(page) = &update {
            page::update(page, name.get_name(), |wanted| table.excerpt(wanted));
        }
        eprintln!("({:.0?})\n", began.elapsed());
        missed += table.missed();
    }
    println!("Targets missed: {missed}");
}

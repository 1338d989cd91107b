//! Times nvtxide beside its peers, and prints the tables of docs/performance.md.
#![forbid(unsafe_code)]

mod job;
mod lttng;
mod machine;
mod programs;
mod race;
mod sections;
mod table;
mod tool;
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

    /// Also replace these sections' tables in this Markdown page
    #[arg(long, value_name = "FILE")]
    update: Option<PathBuf>,
}

fn main() {
    let Args { mut sections, update } = Args::parse();
    if sections.is_empty() {
        sections.extend(Section::value_variants().iter().filter(|&&each| each != Section::Huge));
    }
    let publish = |name: &str, text: &str| {
        println!("## {name}\n\n{text}");
        if let Some(page) = &update {
            table::replace_in_page(page, name, text);
        }
    };
    publish("machine", &machine::describe());
    let programs = Programs::new();
    let mut missed = 0;
    for section in sections {
        let (name, began) = (section.to_possible_value().unwrap(), Instant::now());
        let table = section.run(&programs);
        publish(name.get_name(), &table.markdown());
        eprintln!("({:.0?})\n", began.elapsed());
        missed += table.missed();
    }
    println!("Targets missed: {missed}");
}

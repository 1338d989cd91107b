use crate::grouping::GroupFlag;
use crate::selection::Selection;
use crate::stack_list;
use crate::tables::{self, Field, Format, JsonLists};
use crate::text::counted;
use nvtxide_export::json::line_serializer;
use nvtxide_reader::{Liveness, Trace};
use nvtxide_stats::{Level, Stack, is_running, stacks};
use serde_json::{Value, json};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Unless `--top` asks for more. JSON and CSV have them all.
const MOST_STACKS: usize = 20;

/// Show where each thread is now, or where it ended
#[derive(clap::Args)]
#[command(after_help = "\
Equal stacks are shown once, and the one that the fewest ranks share comes first.

Examples:
  nvtxide stacks trace
  nvtxide stacks trace --rank 0-7 --format json")]
#[command(mut_args = hide_window)]
pub struct Args {
    /// A trace folder, finished or still being written, or a packed trace
    #[arg(value_name = "DIR")]
    trace: PathBuf,

    /// Only the first N stacks
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    #[command(flatten)]
    group: GroupFlag,

    /// The output format
    #[arg(long, default_value = "table")]
    format: Format,

    #[command(flatten)]
    selection: Selection,
}

fn hide_window(flag: clap::Arg) -> clap::Arg {
    let is_window = ["from", "to", "last"].contains(&flag.get_id().as_str());
    flag.hide(is_window)
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    anyhow::ensure!(
        !args.selection.has_window(),
        "stacks shows the end of a trace, so it takes no --from, --to or --last"
    );
    let trace = args.selection.open(&args.trace)?;
    let stacks = stacks(&trace, &args.group.grouping);
    let out = &mut BufWriter::new(io::stdout().lock());
    if matches!(args.format, Format::Table | Format::Markdown) {
        write_list(out, &trace, &stacks, &args)?;
    } else {
        let stacks = &stacks[..stacks.len().min(args.top.unwrap_or(usize::MAX))];
        let values = Vec::from_iter(stacks.iter().map(|stack| values(&trace, stack)));
        let records = values.iter().map(|record| record.each_ref().map(Field::Json));
        if args.format == Format::Csv {
            tables::write_csv(out, &KEYS, records)?;
        } else {
            let mut out = line_serializer(out);
            let mut json = JsonLists::new(&mut out)?;
            json.list("stacks", &KEYS, records)?;
            json.finish()?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

fn write_list(out: &mut dyn Write, trace: &Trace, stacks: &[Stack], args: &Args) -> io::Result<()> {
    if stacks.is_empty() && is_running(trace) {
        return writeln!(
            out,
            "No thread is in a recorded range. One that was pushed during a pause is not recorded."
        );
    } else if stacks.is_empty() {
        return writeln!(out, "No range was left open.");
    }
    let most = args.top.unwrap_or(MOST_STACKS);
    for (at, stack) in stacks.iter().take(most).enumerate() {
        if at > 0 {
            writeln!(out)?;
        }
        stack_list::write(out, trace, stack, args.format)?;
    }
    if stacks.len() > most {
        let more = counted((stacks.len() - most) as u64, "more stack");
        writeln!(out, "\nand {more}, which `--top` shows")?;
    }
    Ok(())
}

const KEYS: [&str; 9] =
    ["ranges", "ranks", "age_ns", "alive", "state", "last_ns", "domains", "ages_ns", "threads"];

fn values(trace: &Trace, stack: &Stack) -> [Value; KEYS.len()] {
    let of_levels = |part: &dyn Fn(&Level) -> Value| stack.levels.iter().map(part).collect();
    let threads = stack.threads.iter().map(|thread| {
        let process = &trace.processes()[thread.process];
        json!({
            "pid": process.pid,
            "tid": thread.tid,
            "thread": thread.name.as_deref(),
            "host": process.host,
            "rank": process.rank,
        })
    });
    [
        of_levels(&|level| json!(level.name)),
        json!(stack.ranks),
        json!(stack.levels.last().map_or(0, |level| level.age_ns)),
        json!(stack.liveness == Liveness::Alive),
        json!(match stack.liveness {
            Liveness::Alive => "alive",
            Liveness::Ended => "ended",
            Liveness::Unknown => "unknown",
        }),
        json!(stack.last_ns),
        of_levels(&|level| json!(trace.domain_name(level.domain))),
        of_levels(&|level| json!(level.age_ns)),
        threads.collect(),
    ]
}

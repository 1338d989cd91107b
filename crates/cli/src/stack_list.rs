//! Stacks as lines of text, for `stacks` and `top`.

use crate::tables::{Format, Label};
use crate::text::{self, Time, counted};
use nvtxide_reader::{Liveness, Trace};
use nvtxide_stats::{Level, Stack};
use std::io::{self, Write};

/// Of a deeper stack, the middle is left out.
const MOST_LINES: usize = 24;

/// Such as `ranks 0-2,4 (alive)`.
pub fn heading(trace: &Trace, stack: &Stack, format: Format) -> String {
    let mut who = Vec::new();
    match stack.ranks.len() {
        0 => {}
        1 => who.push(format!("rank {}", stack.ranks[0])),
        _ => who.push(format!("ranks {}", text::spans(&stack.ranks))),
    }
    if let [thread] = &stack.threads[..] {
        let process = &trace.processes()[thread.process];
        who.push(format!("pid {} on {}", process.pid, format.quoted(&process.host)));
        who.push(crate::notes::thread_or_track(thread, format));
    } else if stack.threads.len() != stack.ranks.len() {
        who.push(counted(stack.threads.len() as u64, "thread"));
    }
    let idle = Time(trace.now_ns().saturating_sub(stack.last_ns) as f64);
    let state = match stack.liveness {
        Liveness::Alive => format!("alive, last call {idle} ago"),
        Liveness::Ended => format!("ended, last call at {}", Time(stack.last_ns as f64)),
        Liveness::Unknown => format!("perhaps alive elsewhere, last call {idle} ago"),
    };
    format!("{} ({state})", who.join(", "))
}

/// Each name with the age of its range. A range that is nested in itself comes once.
pub fn levels(trace: &Trace, stack: &Stack) -> Vec<(Time, String)> {
    let is_repeated =
        |outer: &Level, inner: &Level| (outer.domain, &outer.name) == (inner.domain, &inner.name);
    let line = |levels: &[Level]| {
        let Level { domain, name, age_ns, is_cut } = &levels[levels.len() - 1];
        let mut text = Label { domain: trace.domain_name(*domain), name, depth: 0 }.text();
        if levels.len() > 1 {
            text += &format!(" (the innermost of {})", levels.len());
        }
        if *is_cut {
            text += " (inner ranges may be unrecorded)";
        }
        (Time(*age_ns as f64), text)
    };
    stack.levels.chunk_by(is_repeated).map(line).collect()
}

/// A process may have lived on for any time after it was last seen.
pub fn open_for(stack: &Stack) -> &'static str {
    if stack.goes_on { "open for" } else { "open for at least" }
}

pub fn write(out: &mut dyn Write, trace: &Trace, stack: &Stack, format: Format) -> io::Result<()> {
    writeln!(out, "{}:", heading(trace, stack, format))?;
    let bullet = if format == Format::Markdown { "-" } else { " " };
    let levels = levels(trace, stack);
    if levels.is_empty() {
        writeln!(out, "{bullet} in no range")?;
    }
    let open_for = open_for(stack);
    let left_out = MOST_LINES / 2..levels.len().saturating_sub(MOST_LINES / 2);
    for (at, (age, name)) in levels.iter().enumerate() {
        if !left_out.contains(&at) {
            let indent = "  ".repeat(at.min(MOST_LINES / 2));
            writeln!(out, "{bullet} {open_for} {age:>8}  {indent}{}", format.bare(name))?;
        } else if at == left_out.start {
            writeln!(out, "{bullet} … {} more", left_out.len())?;
        }
    }
    Ok(())
}

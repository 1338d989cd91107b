//! Comparisons, their targets, and their Markdown.

use std::path::Path;

const HEADINGS: [&str; 7] = ["Work", "nvtxide", "Against", "Its figure", "Ratio", "Target", "Met"];

/// Runs of one binary differ by about this much, so a smaller miss shows nothing.
const NOISE: f64 = 1.02;

#[derive(Clone, Copy)]
pub enum Target {
    None,
    /// Ours is at most this multiple of theirs.
    AtMost(f64),
    /// Ours is at least this many times smaller.
    Below(f64),
}

#[derive(Clone, Copy)]
pub enum Unit {
    Nanoseconds,
    Bytes,
    Cores,
    Instructions,
}

#[derive(Default)]
pub struct Table {
    rows: Vec<[String; 7]>,
}

impl Table {
    pub fn time(&mut self, work: &str, ours: f64, against: (&str, f64), target: Target) {
        self.compare(Unit::Nanoseconds, work, ours, against, target);
    }

    pub fn compare(
        &mut self,
        unit: Unit,
        work: &str,
        ours: f64,
        against: (&str, f64),
        target: Target,
    ) {
        let (peer, theirs) = against;
        let ratio = ours.max(0.0) / theirs;
        let (wanted, limit) = match target {
            Target::None => (String::new(), None),
            Target::AtMost(limit) => (format!("≤ {limit}"), Some(limit)),
            Target::Below(times) => (format!("≤ 1/{times}"), Some(1.0 / times)),
        };
        let verdict = match limit {
            None => "",
            Some(limit) if ours <= limit * theirs => "yes",
            Some(limit) if ours <= limit * theirs * NOISE => "within 2%",
            Some(_) => "NO",
        };
        let ratio = match target {
            _ if theirs <= 0.0 => String::new(),
            Target::Below(_) | Target::None if ratio > 0.0 && ratio < 0.5 => {
                format!("1/{}", three_digits(1.0 / ratio))
            }
            _ => format!("{ratio:.2}"),
        };
        let (ours, theirs) = (unit.show(ours), unit.show(theirs));
        self.rows.push([work, &ours, peer, &theirs, &ratio, &wanted, verdict].map(String::from));
    }

    pub fn limit(&mut self, unit: Unit, work: &str, ours: f64, limit: f64) {
        self.compare(unit, work, ours, ("the limit", limit), Target::AtMost(1.0));
    }

    pub fn missed(&self) -> usize {
        self.rows.iter().filter(|[.., verdict]| verdict == "NO").count()
    }

    /// Padded, so that it also reads well in a terminal.
    pub fn markdown(&self) -> String {
        let mut rows = vec![HEADINGS.map(String::from)];
        for (index, row) in self.rows.iter().enumerate() {
            rows.push(row.clone());
            if index > 0 && self.rows[index - 1][..2] == row[..2] {
                rows[index + 1][..2].fill(String::new());
            }
        }
        let widths: [usize; 7] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].chars().count()).max().unwrap()
        });
        rows.insert(1, widths.map(|width| "-".repeat(width)));
        let line = |row: &[String; 7]| {
            let cells = row.iter().zip(widths).map(|(cell, width)| format!("| {cell:width$} "));
            cells.collect::<String>() + "|\n"
        };
        rows.iter().map(line).collect()
    }
}

impl Unit {
    fn show(self, value: f64) -> String {
        let names: &[&str] = match self {
            Self::Nanoseconds => &["ns", "µs", "ms", "s"],
            Self::Bytes => &["B", "kB", "MB", "GB"],
            Self::Cores => &["cores"],
            Self::Instructions => &["instructions"],
        };
        let power = (value.max(1.0).log(1000.0) as usize).min(names.len() - 1);
        format!("{} {}", three_digits(value / 1000f64.powi(power as i32)), names[power])
    }
}

fn three_digits(value: f64) -> String {
    let decimals = 2usize.saturating_sub(value.max(1.0).log10() as usize);
    format!("{value:.decimals$}")
}

/// Replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`.
pub fn replace_in_page(page: &Path, name: &str, text: &str) {
    let (begin, end) = (format!("<!-- {name} -->"), "<!-- end -->");
    let old = std::fs::read_to_string(page).unwrap();
    let parts =
        old.split_once(&begin).and_then(|(head, rest)| Some((head, rest.split_once(end)?.1)));
    let (head, tail) =
        parts.unwrap_or_else(|| panic!("{} lacks {begin} ... {end}", page.display()));
    std::fs::write(page, format!("{head}{begin}\n\n{text}\n{end}{tail}")).unwrap();
}

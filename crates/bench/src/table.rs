//! Comparisons, their targets, and their Markdown.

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
    /// Figures that have no peer. Its first row has the headings.
    pub grid: Vec<Vec<String>>,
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

    pub fn markdown(&self) -> String {
        let comparisons = markdown(&HEADINGS, Vec::from_iter(&self.rows));
        if self.grid.is_empty() { comparisons } else { padded(&self.grid) + "\n" + &comparisons }
    }

    /// For users: the grid, or else the rows with these works and peers, without our targets.
    pub fn excerpt(&self, wanted: &[[String; 2]]) -> String {
        if !self.grid.is_empty() {
            return padded(&self.grid);
        }
        let find = |[work, peer]: &[String; 2]| {
            let row = self.rows.iter().find(|row| row[0] == *work && row[2] == *peer);
            row.unwrap_or_else(|| panic!("no row compares {work:?} with {peer:?}"))
        };
        markdown(&HEADINGS[..5], wanted.iter().map(find).collect())
    }
}

/// A row leaves out the work and our figure if the row above has them.
fn markdown(headings: &[&str], rows: Vec<&[String; 7]>) -> String {
    let mut lines = vec![Vec::from_iter(headings.iter().map(|&heading| heading.to_owned()))];
    for (index, row) in rows.iter().enumerate() {
        lines.push(row[..headings.len()].to_vec());
        if index > 0 && rows[index - 1][..2] == row[..2] {
            lines[index + 1][..2].fill(String::new());
        }
    }
    padded(&lines)
}

/// So that it also reads well in a terminal. The first row has the headings.
fn padded(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap();
    let widths = Vec::from_iter((0..rows[0].len()).map(width));
    let rule = Vec::from_iter(widths.iter().map(|&width| "-".repeat(width)));
    let mut text = String::new();
    for row in [&rows[0], &rule].into_iter().chain(&rows[1..]) {
        text.extend(row.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} ")));
        text += "|\n";
    }
    text
}

impl Unit {
    pub fn show(self, value: f64) -> String {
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

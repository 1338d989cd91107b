//! Turns a program's names, which may hold anything, into harmless text, and times into short text.

use std::borrow::Cow;
use std::fmt::{self, Display};

/// A table shows this many characters of a name.
const LONGEST_SHOWN: usize = 200;

/// Spells out what would steer a terminal or reorder a line, as `\n` or `\u{1b}`.
fn escape_controls<'a>(text: &'a str, allowed: &[char]) -> Cow<'a, str> {
    let is_escaped = |c: char| nvtxide_export::steers_display(c) && !allowed.contains(&c);
    if !text.contains(is_escaped) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        if is_escaped(c) { escaped.extend(c.escape_default()) } else { escaped.push(c) }
    }
    escaped.into()
}

/// One line for a terminal.
pub fn for_terminal(text: &str) -> Cow<'_, str> {
    escape_controls(text, &[])
}

/// A name for a terminal, shortened if it is very long.
pub fn shortened(name: &str) -> Cow<'_, str> {
    match name.char_indices().nth(LONGEST_SHOWN) {
        Some((end, _)) => format!("{}…", for_terminal(&name[..end])).into(),
        None => for_terminal(name),
    }
}

/// A CSV field that no spreadsheet takes for a formula, whichever separator it splits at.
pub fn for_spreadsheet(text: &str) -> Cow<'_, str> {
    const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];
    let text = escape_controls(text, &['\n', '\t']);
    if !text.contains(FORMULA_STARTS) {
        return text;
    }
    let mut guarded = String::new();
    for cell in text.split_inclusive([';', '\t', '\n']) {
        if cell.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS) {
            guarded.push('\'');
        }
        guarded.push_str(cell);
    }
    guarded.into()
}

/// A code span for a Markdown table. Inside one, nothing becomes HTML, a link or a mention.
pub fn for_markdown(name: &str) -> String {
    // A table is split at pipes before spans are read, and parsers disagree on backslashes there.
    let code =
        shortened(name).replace('|', "\\u{7c}").replace('`', "\\u{60}").replace('<', "\\u{3c}");
    if code.trim().is_empty() { code } else { format!("`{code}`") }
}

/// A word that a shell reads back unchanged.
pub fn for_shell(path: &std::path::Path) -> String {
    let path = path.to_string_lossy();
    let path = for_terminal(&path);
    if cfg!(unix) {
        return shlex::try_quote(&path).unwrap_or_default().into_owned();
    }
    // For `cmd.exe` and PowerShell. No path holds a quotation mark.
    let is_plain = |letter: char| letter.is_alphanumeric() || r"\/:._-".contains(letter);
    if path.chars().all(is_plain) {
        path.to_string()
    } else {
        format!("\"{}\"", path.trim_end_matches('\\'))
    }
}

/// Nanoseconds, shown with three or four digits and a unit.
pub struct Time(pub f64);

impl Display for Time {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whole numbers, because printing floats would take longer than reading the trace.
        let units = [(1e9, " s"), (1e6, " ms"), (1e3, " µs")];
        let unit = units.into_iter().find(|(size, _)| self.0 >= size * 0.9995);
        let (value, unit, decimals) = unit.map_or((self.0, " ns", 0), |(size, unit)| {
            let value = self.0 / size;
            (value, unit, usize::from(value < 99.95) + usize::from(value < 9.995))
        });
        let mut digits = itoa::Buffer::new();
        let digits = digits.format((value * [1.0, 10.0, 100.0][decimals] + 0.5) as u64);
        let (whole, fraction) = digits.split_at(digits.len() - decimals);
        out.pad(&[whole, if decimals > 0 { "." } else { "" }, fraction, unit].concat())
    }
}

/// Nested names on one line, with the middle left out if they are many.
pub fn path(mut names: Vec<String>) -> String {
    if names.len() > 4 {
        names.splice(2..names.len() - 1, ["…".to_owned()]);
    }
    names.join(" > ")
}

/// Sorted numbers as `0-2,5`, cut short after a few spans.
pub fn spans(numbers: &[u32]) -> String {
    const MOST_SPANS: usize = 8;
    let mut spans = numbers.chunk_by(|left, right| right - left == 1).map(|span| match span {
        [first, .., last] => format!("{first}-{last}"),
        _ => span[0].to_string(),
    });
    let shown = Vec::from_iter(spans.by_ref().take(MOST_SPANS)).join(",");
    if spans.next().is_some() { shown + ",…" } else { shown }
}

/// "1 range", "2 ranges".
pub fn counted(count: u64, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

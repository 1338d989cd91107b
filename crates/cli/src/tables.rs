//! Rows for people, as a table or Markdown, and for programs, as CSV or JSON. All are streamed.

use crate::text;
use nvtxide_export::json::{self, LineSerializer};
use nvtxide_reader::{Thread, Trace, prefix};
use serde_core::ser::SerializeMap;
use serde_core::{Serialize, Serializer};
use std::cell::Cell;
use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
    #[value(alias = "md")]
    Markdown,
}

impl Format {
    /// A program's text within a sentence.
    pub fn quoted(self, text: &str) -> String {
        match self {
            Self::Markdown => text::for_markdown(text),
            _ => format!("\"{}\"", text::shortened(text)),
        }
    }

    /// A program's text within a table.
    pub fn bare(self, text: &str) -> String {
        match self {
            Self::Markdown => text::for_markdown(text),
            _ => text::shortened(text).into_owned(),
        }
    }
}

/// Right-aligned columns of fixed widths, and then a range's name, which may be of any length.
pub struct Grid<'a> {
    out: &'a mut dyn Write,
    widths: Vec<usize>,
    is_markdown: bool,
    line: String,
}

pub struct Label<'a> {
    pub domain: Option<&'a str>,
    pub name: &'a str,
    pub depth: u32,
}

impl Label<'_> {
    /// Deeper levels are shown by their number.
    const MOST_INDENTS: u32 = 40;

    /// More bytes than a line shows.
    const LONGEST: usize = 1024;

    pub fn text(&self) -> String {
        let name =
            if self.name.is_empty() { "(unnamed)" } else { prefix(self.name, Self::LONGEST) };
        let domain = self.domain.map(|domain| prefix(domain, Self::LONGEST));
        domain.map_or_else(|| name.to_owned(), |domain| format!("{domain}:{name}"))
    }

    fn indent(&self, step: &str) -> String {
        let indent = step.repeat(self.depth.min(Self::MOST_INDENTS) as usize);
        if self.depth > Self::MOST_INDENTS { format!("{indent}[{}] ", self.depth) } else { indent }
    }
}

impl<'a> Grid<'a> {
    pub fn new(
        out: &'a mut dyn Write,
        format: Format,
        columns: &[(&str, usize)],
    ) -> io::Result<Self> {
        Self::titled(out, format, columns, "range")
    }

    /// `title` is that of the last column.
    pub fn titled(
        out: &'a mut dyn Write,
        format: Format,
        columns: &[(&str, usize)],
        title: &str,
    ) -> io::Result<Self> {
        let widths = columns.iter().map(|&(_, width)| width).collect();
        let mut grid =
            Self { out, widths, is_markdown: format == Format::Markdown, line: String::new() };
        grid.line(&Vec::from_iter(columns.iter().map(|(title, _)| title as &dyn Display)), &title)?;
        if grid.is_markdown {
            writeln!(grid.out, "{}|:--|", "|--:".repeat(columns.len()))?;
        }
        Ok(grid)
    }

    pub fn row(&mut self, cells: &[&dyn Display], label: &Label<'_>) -> io::Result<()> {
        let name = label.text();
        if self.is_markdown {
            self.line(
                cells,
                &format_args!("{}{}", label.indent("&emsp;"), text::for_markdown(&name)),
            )
        } else {
            self.line(cells, &format_args!("{}{}", label.indent("  "), text::shortened(&name)))
        }
    }

    /// `last` must be harmless text.
    pub fn line(&mut self, cells: &[&dyn Display], last: &dyn Display) -> io::Result<()> {
        self.line.clear();
        self.fill_line(cells, last).map_err(io::Error::other)?;
        self.out.write_all(self.line.as_bytes())
    }

    fn fill_line(&mut self, cells: &[&dyn Display], last: &dyn Display) -> fmt::Result {
        if self.is_markdown {
            cells.iter().try_for_each(|cell| write!(self.line, "| {cell} "))?;
            return writeln!(self.line, "| {last} |");
        }
        for (cell, &width) in cells.iter().zip(&self.widths) {
            write!(self.line, "{cell:>width$} ")?;
        }
        writeln!(self.line, " {last}")
    }
}

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Null,
    Text(&'a str),
    Integer(u64),
    Real(f64),
    Bool(bool),
    Json(&'a serde_json::Value),
}

impl<'a> From<&'a str> for Field<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for Field<'_> {
    fn from(number: u64) -> Self {
        Self::Integer(number)
    }
}

impl From<u32> for Field<'_> {
    fn from(number: u32) -> Self {
        Self::Integer(number.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Field<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, T::into)
    }
}

impl Serialize for Field<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::Null => out.serialize_none(),
            Self::Text(text) => out.serialize_str(text),
            Self::Integer(number) => out.serialize_u64(number),
            Self::Real(number) => out.serialize_f64(number),
            Self::Bool(truth) => out.serialize_bool(truth),
            Self::Json(value) => value.serialize(out),
        }
    }
}

pub fn write_csv<'a>(
    out: &mut dyn Write,
    keys: &[&str],
    records: impl Iterator<Item = impl IntoIterator<Item = Field<'a>>>,
) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let mut number = Vec::new();
    let write_records = || -> csv::Result<()> {
        csv.write_record(keys)?;
        for record in records {
            for field in record {
                match field {
                    Field::Null | Field::Json(serde_json::Value::Null) => csv.write_field("")?,
                    Field::Text(text) => csv.write_field(text::for_spreadsheet(text).as_bytes())?,
                    Field::Json(serde_json::Value::String(text)) => {
                        csv.write_field(text::for_spreadsheet(text).as_bytes())?
                    }
                    Field::Json(serde_json::Value::Number(number)) => {
                        csv.write_field(number.to_string())?
                    }
                    Field::Json(value) => {
                        csv.write_field(text::for_spreadsheet(&value.to_string()).as_bytes())?
                    }
                    Field::Integer(_) | Field::Real(_) | Field::Bool(_) => {
                        number.clear();
                        json::append(&mut number, &field);
                        csv.write_field(&number)?;
                    }
                }
            }
            csv.write_record(None::<&[u8]>)?;
        }
        Ok(csv.flush()?)
    };
    // The caller must be able to tell a closed pipe.
    write_records().map_err(|error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    })
}

/// One JSON object whose members are lists of records, written as they come, a record a line.
pub struct JsonLists<'a, 'out>(<&'a mut LineSerializer<'out> as Serializer>::SerializeMap);

impl<'a, 'out> JsonLists<'a, 'out> {
    pub fn new(out: &'a mut LineSerializer<'out>) -> io::Result<Self> {
        Ok(Self(out.serialize_map(None)?))
    }

    pub fn list<'f>(
        &mut self,
        name: &str,
        keys: &[&str],
        records: impl Iterator<Item = impl IntoIterator<Item = Field<'f>>>,
    ) -> io::Result<()> {
        let objects = records.map(|record| Object(Cell::new(Some(keys.iter().zip(record)))));
        Ok(self.0.serialize_entry(name, &List(Cell::new(Some(objects))))?)
    }

    pub fn finish(self) -> io::Result<()> {
        Ok(SerializeMap::end(self.0)?)
    }
}

/// These two hold an iterator, which serialising uses up.
struct List<I>(Cell<Option<I>>);
struct Object<I>(Cell<Option<I>>);

impl<I: Iterator<Item: Serialize>> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0.take().into_iter().flatten())
    }
}

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)>> Serialize for Object<I> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.take().into_iter().flatten())
    }
}

/// The keys of [`place`].
pub const PLACE: [&str; 6] = ["pid", "tid", "thread", "host", "rank", "scope"];

pub fn place<'a>(trace: &'a Trace, thread: &'a Thread) -> [Field<'a>; PLACE.len()] {
    let process = &trace.processes()[thread.process];
    let name = thread.name.as_deref();
    [
        process.pid.into(),
        thread.tid.into(),
        name.into(),
        Field::Text(&process.host),
        process.rank.into(),
        thread.scope.as_deref().into(),
    ]
}

/// Rounded to one decimal.
pub fn percent<'a>(percent: Option<f64>) -> Field<'a> {
    percent.map_or(Field::Null, |percent| Field::Real((percent * 10.0).round() / 10.0))
}

pub fn or_dash(cell: &Option<impl Display>) -> &dyn Display {
    cell.as_ref().map_or(&"-", |cell| cell)
}

//! Parquet, with the columns of JSON Lines. Each core encodes row groups of its own.

mod chunk;
mod encodings;
mod values;

use crate::Progress;
use crate::columns::{self, COLUMNS, Cell, Column, Position, Row, Type};
use anyhow::{Error, Result};
use nvtxide_reader::{Event, Findings, Thread, Trace, Visitor};
use parquet::basic::{self, LogicalType, Repetition};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{self, SchemaDescriptor};
use std::fs::File;
use std::sync::{Arc, Mutex};
use values::Values;

/// Each core holds one row group in memory.
const ROWS_IN_GROUP: u32 = 1 << 17;
const TEXT_IN_GROUP: usize = 8 << 20;

/// It follows [`COLUMNS`].
const ZERO: Column =
    Column { name: "zero_unix_ns", json_key: "", kind: Type::Int64, is_nullable: false };

/// pandas would make a category of the rank that it finds in a folder's name, and fail on a null.
const PANDAS_METADATA: &str = r#"{"index_columns": [], "column_indexes": [], "columns": [
    {"name": "rank", "field_name": "rank", "pandas_type": "int32", "numpy_type": "int32[pyarrow]", "metadata": null}
]}"#;

#[derive(Clone, Copy)]
pub enum Rows {
    All,
    /// A part of a data set. Its folder's name has the rank. Parts may come from several trace
    /// folders, so each row also says when its time 0 is.
    Part,
}

pub fn write(trace: &Trace, rows: Rows, out: &File, progress: Progress<'_>) -> Result<Findings> {
    let mut columns = Vec::from_iter(COLUMNS.iter().copied().enumerate());
    let mut metadata = None;
    if let Rows::Part = rows {
        metadata = Some(vec![KeyValue::new("pandas".into(), PANDAS_METADATA.to_owned())]);
        columns.remove(Position::rank as usize);
        columns.push((COLUMNS.len(), ZERO));
    }
    let schema = Arc::new(schema(&columns)?);
    // An index of pages would stay in memory until the file ends.
    let properties = WriterProperties::builder().set_offset_index_disabled(true);
    let properties = properties.set_key_value_metadata(metadata).build();
    let output = Output {
        file: Mutex::new(Some(SerializedFileWriter::new(out, schema.clone(), properties.into())?)),
        schema: SchemaDescriptor::new(schema),
        columns,
        zero_unix_ns: trace.start_unix_ns().cast_signed(),
    };
    let (groups, findings) = trace.read_parallel(|| RowGroup {
        output: &output,
        progress,
        values: std::array::from_fn(|_| Values::default()),
        rows: 0,
        thread: None,
    })?;
    groups.into_iter().try_for_each(|mut group| group.write())?;
    output.file.into_inner().ok().flatten().expect("no row group has failed").close()?;
    Ok(findings)
}

fn schema(columns: &[(usize, Column)]) -> Result<types::Type> {
    let mut fields = Vec::new();
    for (_, column) in columns {
        let physical = match column.kind {
            Type::Text => basic::Type::BYTE_ARRAY,
            Type::Flag => basic::Type::BOOLEAN,
            Type::Int32 | Type::Series32 => basic::Type::INT32,
            Type::Int64 | Type::Series64 => basic::Type::INT64,
        };
        let repetition =
            if column.is_nullable { Repetition::OPTIONAL } else { Repetition::REQUIRED };
        let field = types::Type::primitive_type_builder(column.name, physical)
            .with_repetition(repetition)
            .with_logical_type((column.kind == Type::Text).then_some(LogicalType::String));
        fields.push(Arc::new(field.build()?));
    }
    Ok(types::Type::group_type_builder("events").with_fields(fields).build()?)
}

struct Output<'a> {
    file: Mutex<Option<SerializedFileWriter<&'a File>>>,
    schema: SchemaDescriptor,
    /// Those of the file, each with its position in [`RowGroup::values`].
    columns: Vec<(usize, Column)>,
    zero_unix_ns: i64,
}

struct RowGroup<'a, 'file> {
    output: &'a Output<'file>,
    progress: Progress<'a>,
    values: [Values; COLUMNS.len() + 1],
    rows: u32,
    /// That of the last row.
    thread: Option<Thread>,
}

impl Row for RowGroup<'_, '_> {
    #[inline(always)]
    fn set(&mut self, position: usize, cell: Cell<'_>) {
        self.values[position].set(self.rows, COLUMNS[position].kind, cell);
    }
}

impl RowGroup<'_, '_> {
    #[cold]
    fn change_thread(&mut self, event: &Event<'_>) {
        self.thread = Some(event.thread.clone());
        columns::of_thread(event, self);
    }

    #[cold]
    fn write(&mut self) -> Result<()> {
        if self.rows == 0 {
            return Ok(());
        }
        let Output { file, schema, columns, zero_unix_ns } = self.output;
        self.values[COLUMNS.len()].set(0, ZERO.kind, Cell::Integer(*zero_unix_ns));
        let mut chunks = Vec::new();
        for ((position, column), descriptor) in columns.iter().zip(schema.columns()) {
            let values = &self.values[*position];
            chunks.push(chunk::encode(column, descriptor.clone(), values, self.rows)?);
        }
        self.values.iter_mut().for_each(Values::clear);
        (self.rows, self.thread) = (0, None);

        // A row group that fails keeps the file, so that its error is the only one.
        let mut shared = file.lock().expect("no core has panicked");
        let Some(mut file) = shared.take() else { return Ok(()) };
        let mut group = file.next_row_group()?;
        chunks
            .into_iter()
            .try_for_each(|chunk| group.append_column(&chunk.bytes, chunk.summary))?;
        group.close()?;
        *shared = Some(file);
        Ok(())
    }
}

impl Visitor for RowGroup<'_, '_> {
    type Error = Error;
    const SPLITS: bool = true;

    #[inline(never)]
    fn event(&mut self, event: &Event<'_>) -> Result<()> {
        if !columns::is_same_thread(self.thread.as_ref(), event.thread) {
            self.change_thread(event);
        }
        columns::of_label(event, self);
        columns::of_call(event, self);
        columns::of_nesting(event, self);
        self.rows += 1;
        let text = |position: Position| self.values[position as usize].texts.bytes();
        if self.rows >= ROWS_IN_GROUP
            || text(Position::name) + text(Position::payload) >= TEXT_IN_GROUP
        {
            self.write()?;
        }
        Ok(())
    }

    fn progress(&mut self, bytes: u64) {
        (self.progress)(bytes);
    }
}

//! Parquet, with the columns of JSON Lines.

mod builders;
mod columns;

use crate::Progress;
use crate::pipeline::{self, Batches};
use anyhow::Result;
use arrow_schema::Schema;
use columns::Columns;
use nvtxide_reader::{Findings, Trace};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::{
    ArrowColumnWriter, ArrowRowGroupWriterFactory, ArrowWriterOptions, compute_leaves,
};
use parquet::basic::{Compression, Encoding};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::SerializedFileWriter;
use std::fs::File;
use std::sync::{Arc, Mutex};

const ROWS_IN_BATCH: usize = 4096;

/// Each encoder holds one row group in memory, so these three bound the whole.
const MOST_ENCODERS: usize = 8;
const ROWS_IN_GROUP: usize = 1 << 20;
const BYTES_IN_GROUP: usize = 24 << 20;

#[derive(Clone, Copy)]
pub enum Rows {
    All,
    /// A part of a data set. Parts may come from several trace folders, so each row also says when
    /// its time 0 is.
    Part,
}

pub fn write(trace: &Trace, rows: Rows, out: &File, progress: Progress<'_>) -> Result<Findings> {
    let new_columns = || Columns::new(rows, trace.start_unix_ns());
    let schema = Arc::new(new_columns().schema());
    // Without Arrow's own schema in the file, readers see text and not dictionaries.
    let options =
        ArrowWriterOptions::new().with_properties(properties()).with_skip_arrow_metadata(true);
    let (file, factory) = ArrowWriter::try_new_with_options(out, schema.clone(), options)?
        .into_serialized_writer()?;
    let file = Mutex::new(Some(file));
    let encoders = std::thread::available_parallelism()?.get().min(MOST_ENCODERS);
    let findings = pipeline::run(trace, progress, new_columns, encoders, |batches| {
        write_row_groups(batches, &schema, &factory, &file)
    })?;
    file.into_inner().ok().flatten().expect("no encoder has failed").close()?;
    Ok(findings)
}

fn properties() -> WriterProperties {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_statistics_enabled(EnabledStatistics::Chunk)
        // An index of pages would stay in memory until the file ends.
        .set_offset_index_disabled(true)
        .set_write_batch_size(ROWS_IN_BATCH);
    for time in ["start_ns", "end_ns", "self_ns"] {
        properties = properties
            .set_column_dictionary_enabled(time.into(), false)
            .set_column_encoding(time.into(), Encoding::DELTA_BINARY_PACKED);
    }
    properties.build()
}

fn write_row_groups(
    batches: Batches<'_, Columns>,
    schema: &Schema,
    factory: &ArrowRowGroupWriterFactory,
    file: &Mutex<Option<SerializedFileWriter<&File>>>,
) -> Result<()> {
    let mut batches = batches.filter(|arrays| !arrays[0].is_empty()).peekable();
    while batches.peek().is_some() {
        // The group's number matters only to encryption.
        let mut writers = factory.create_column_writers(0)?;
        let mut rows = 0;
        for arrays in batches.by_ref() {
            for ((writer, field), array) in writers.iter_mut().zip(schema.fields()).zip(&arrays) {
                compute_leaves(field, array)?.iter().try_for_each(|leaf| writer.write(leaf))?;
            }
            rows += arrays[0].len();
            let bytes: usize = writers.iter().map(ArrowColumnWriter::memory_size).sum();
            if rows >= ROWS_IN_GROUP || bytes >= BYTES_IN_GROUP {
                break;
            }
        }
        let chunks: Vec<_> = writers.into_iter().map(ArrowColumnWriter::close).collect();
        // An encoder that fails keeps the file, so that its error is the only one.
        let mut shared = file.lock().expect("no encoder has panicked");
        let Some(mut file) = shared.take() else { break };
        let mut group = file.next_row_group()?;
        chunks.into_iter().try_for_each(|chunk| chunk?.append_to_row_group(&mut group))?;
        group.close()?;
        *shared = Some(file);
    }
    Ok(())
}

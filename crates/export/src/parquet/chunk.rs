//! One column of a row group as compressed pages, with its statistics.

use super::encodings::{bit_width, put_deltas, put_runs};
use super::values::{NULL, Values};
use crate::columns::{Column, Type};
use anyhow::Result;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::file::metadata::ColumnChunkMetaData;
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

/// Statistics stay in memory until the file ends, so they hold no longer text than this.
const LONGEST_BOUND: usize = 64;

pub struct Chunk {
    pub bytes: Bytes,
    pub summary: ColumnCloseResult,
}

pub fn encode(
    column: &Column,
    descriptor: ColumnDescPtr,
    values: &Values,
    rows: u32,
) -> Result<Chunk> {
    let mut pages = Pages { out: TrackedWrite::new(Vec::new()), uncompressed_size: 0 };
    let mut data = Vec::new();
    let nulls = if column.is_nullable { put_presence(&mut data, values, rows) } else { 0 };
    let encoding = match column.kind {
        Type::Series32 | Type::Series64 => {
            put_deltas(&mut data, &values.integers);
            Encoding::DELTA_BINARY_PACKED
        }
        Type::Flag => {
            put_flags(&mut data, values, rows);
            Encoding::PLAIN
        }
        _ if nulls == u64::from(rows) => Encoding::PLAIN,
        Type::Text | Type::Int32 | Type::Int64 => {
            let (entries, num_values) = dictionary(column.kind, values);
            let (encoding, is_sorted) = (Encoding::PLAIN, false);
            pages.add(&entries, |buf| Page::DictionaryPage {
                buf,
                num_values,
                encoding,
                is_sorted,
            })?;
            let width = bit_width((num_values - 1).into()).max(1);
            data.push(width as u8);
            put_runs(&mut data, values.runs(rows).filter(|&(number, _)| number != NULL), width);
            Encoding::RLE_DICTIONARY
        }
    };
    let data_offset = pages.out.bytes_written() as i64;
    pages.add(&data, |buf| Page::DataPage {
        buf,
        num_values: rows,
        encoding,
        def_level_encoding: Encoding::RLE,
        rep_level_encoding: Encoding::RLE,
        statistics: None,
    })?;

    let bytes = Bytes::from(pages.out.into_inner()?);
    let mut encodings = vec![Encoding::RLE, encoding];
    encodings.extend((data_offset > 0).then_some(Encoding::PLAIN));
    let metadata = ColumnChunkMetaData::builder(descriptor)
        .set_compression(Compression::SNAPPY)
        .set_encodings(encodings)
        .set_num_values(rows.into())
        .set_total_compressed_size(bytes.len() as i64)
        .set_total_uncompressed_size(pages.uncompressed_size as i64)
        .set_dictionary_page_offset((data_offset > 0).then_some(0))
        .set_data_page_offset(data_offset)
        .set_statistics(statistics(column.kind, values, rows, nulls))
        .build()?;
    let summary = ColumnCloseResult {
        bytes_written: bytes.len() as u64,
        rows_written: rows.into(),
        metadata,
        bloom_filter: None,
        column_index: None,
        offset_index: None,
    };
    Ok(Chunk { bytes, summary })
}

struct Pages {
    out: TrackedWrite<Vec<u8>>,
    uncompressed_size: usize,
}

impl Pages {
    fn add(&mut self, bytes: &[u8], page: impl FnOnce(Bytes) -> Page) -> Result<()> {
        let compressed = snap::raw::Encoder::new().compress_vec(bytes)?;
        let page = CompressedPage::new(page(compressed.into()), bytes.len());
        let written = SerializedPageWriter::new(&mut self.out).write_page(page)?;
        self.uncompressed_size += written.uncompressed_size;
        Ok(())
    }
}

/// The definition levels, after their length. Returns the number of nulls.
fn put_presence(out: &mut Vec<u8>, values: &Values, rows: u32) -> u64 {
    let mut presence = Vec::<(u32, usize)>::new();
    for (number, count) in values.runs(rows) {
        match (presence.last_mut(), u32::from(number != NULL)) {
            (Some(last), level) if last.0 == level => last.1 += count,
            (_, level) => presence.push((level, count)),
        }
    }
    let mut levels = Vec::new();
    put_runs(&mut levels, presence.iter().copied(), 1);
    out.extend((levels.len() as u32).to_le_bytes());
    out.extend(levels);
    presence.iter().filter(|(level, _)| *level == 0).map(|&(_, count)| count as u64).sum()
}

fn put_flags(out: &mut Vec<u8>, values: &Values, rows: u32) {
    let (mut bits, mut start) = (vec![0; rows.div_ceil(8) as usize], 0);
    for (flag, count) in values.runs(rows) {
        if flag == 1 {
            (start..start + count).for_each(|row| bits[row / 8] |= 1 << (row % 8));
        }
        start += count;
    }
    out.extend(bits);
}

/// Its plain entries, and how many they are.
fn dictionary(kind: Type, Values { texts, integers, .. }: &Values) -> (Vec<u8>, u32) {
    let mut out = Vec::new();
    for text in texts.all() {
        out.extend((text.len() as u32).to_le_bytes());
        out.extend(text.as_bytes());
    }
    let size = if kind == Type::Int32 { 4 } else { 8 };
    integers.iter().for_each(|integer| out.extend(&integer.to_le_bytes()[..size]));
    (out, texts.len() + integers.len() as u32)
}

fn statistics(kind: Type, values: &Values, rows: u32, nulls: u64) -> Statistics {
    let (integers, nulls) = (|| values.integers.iter().copied(), Some(nulls));
    match kind {
        Type::Int64 | Type::Series64 => {
            Statistics::int64(integers().min(), integers().max(), None, nulls, false)
        }
        Type::Int32 | Type::Series32 => {
            let narrow = || integers().map(|integer| integer as i32);
            Statistics::int32(narrow().min(), narrow().max(), None, nulls, false)
        }
        Type::Flag => {
            let flags = || values.runs(rows).map(|(flag, _)| flag == 1);
            Statistics::boolean(flags().min(), flags().max(), None, nulls, false)
        }
        Type::Text => {
            let bounds = values.texts.all().min().zip(values.texts.all().max());
            let bounds = bounds.filter(|(min, max)| min.len().max(max.len()) <= LONGEST_BOUND);
            let (min, max) = bounds.map(|(min, max)| (min.into(), max.into())).unzip();
            Statistics::byte_array(min, max, None, nulls, false)
        }
    }
}

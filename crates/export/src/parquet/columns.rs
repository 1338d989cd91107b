//! Events as Arrow arrays.

use super::builders::{Runs, TextBuilder};
use super::{ROWS_IN_BATCH, Rows};
use crate::pipeline::Batcher;
use crate::{json, style};
use arrow_array::builder::{BooleanBuilder, Int64Builder};
use arrow_array::types::{Int32Type, Int64Type};
use arrow_array::{ArrayRef, Int64Array};
use arrow_schema::{Field, Schema};
use nvtxide_reader::Event;
use std::sync::Arc;

const TEXT_IN_BATCH: usize = 1 << 20;

/// Integers are signed, since Spark has no others.
#[derive(Default)]
struct Builders {
    kind: TextBuilder,
    name: TextBuilder,
    domain: TextBuilder,
    category: Runs<Int64Type>,
    category_name: TextBuilder,
    color: Runs<Int64Type>,
    payload: TextBuilder,
    start_ns: Int64Builder,
    end_ns: Int64Builder,
    self_ns: Int64Builder,
    depth: Runs<Int32Type>,
    style: TextBuilder,
    cut: BooleanBuilder,
    end_tid: Runs<Int32Type>,
    pid: Runs<Int32Type>,
    tid: Runs<Int32Type>,
    thread: TextBuilder,
    host: TextBuilder,
    rank: Runs<Int32Type>,
    process: Runs<Int32Type>,
}

pub struct Columns {
    builders: Builders,
    len: usize,
    rows: Rows,
    zero_unix_ns: u64,
    json: Vec<u8>,
}

struct Column {
    name: &'static str,
    is_nullable: bool,
    array: ArrayRef,
}

impl Columns {
    pub fn new(rows: Rows, zero_unix_ns: u64) -> Self {
        Self { builders: Builders::default(), len: 0, rows, zero_unix_ns, json: Vec::new() }
    }

    pub fn schema(mut self) -> Schema {
        let field = |c: Column| Field::new(c.name, c.array.data_type().clone(), c.is_nullable);
        Schema::new(Vec::from_iter(self.finish().into_iter().map(field)))
    }

    fn finish(&mut self) -> Vec<Column> {
        let required = |name, array: ArrayRef| Column { name, is_nullable: false, array };
        let nullable = |name, array: ArrayRef| Column { name, is_nullable: true, array };
        let built = &mut self.builders;
        let mut columns = vec![
            required("kind", built.kind.finish()),
            required("name", built.name.finish()),
            nullable("domain", built.domain.finish()),
            required("category", Arc::new(built.category.finish())),
            nullable("category_name", built.category_name.finish()),
            nullable("color", Arc::new(built.color.finish())),
            nullable("payload", built.payload.finish()),
            required("start_ns", Arc::new(built.start_ns.finish())),
            nullable("end_ns", Arc::new(built.end_ns.finish())),
            required("self_ns", Arc::new(built.self_ns.finish())),
            required("depth", Arc::new(built.depth.finish())),
            nullable("style", built.style.finish()),
            required("cut", Arc::new(built.cut.finish())),
            nullable("end_tid", Arc::new(built.end_tid.finish())),
            required("pid", Arc::new(built.pid.finish())),
            required("tid", Arc::new(built.tid.finish())),
            nullable("thread", built.thread.finish()),
            required("host", built.host.finish()),
            nullable("rank", Arc::new(built.rank.finish())),
            required("process", Arc::new(built.process.finish())),
        ];
        let len = std::mem::take(&mut self.len);
        if let Rows::Part = self.rows {
            let zero = Int64Array::from_value(self.zero_unix_ns as i64, len);
            columns.push(required("zero_unix_ns", Arc::new(zero)));
        }
        columns
    }
}

impl Batcher for Columns {
    type Batch = Vec<ArrayRef>;

    fn add(&mut self, event: &Event<'_>) {
        let Event { process, thread, .. } = event;
        self.len += 1;
        let row = &mut self.builders;
        row.kind.append_option(Some(event.kind.column()));
        row.name.append_option(Some(event.name.as_str()));
        row.domain.append_option(event.domain_name);
        row.category.append_value(event.category.into());
        row.category_name.append_option(event.category_name);
        row.color.append_option(event.color.map(i64::from));
        row.payload
            .append_option(event.payload.map(|value| json::payload_text(&mut self.json, value)));
        row.start_ns.append_value(event.start_ns as i64);
        row.end_ns.append_option(event.end_ns.map(u64::cast_signed));
        row.self_ns.append_value(event.self_ns as i64);
        row.depth.append_value(event.depth as i32);
        row.style.append_option(style(event.kind));
        row.cut.append_value(event.cut);
        row.end_tid.append_option(event.end_thread.map(|thread| thread.tid as i32));
        row.pid.append_value(process.pid as i32);
        row.tid.append_value(thread.tid as i32);
        row.thread.append_option(thread.name.as_deref());
        row.host.append_option(Some(&process.host));
        row.rank.append_option(process.rank.map(u32::cast_signed));
        row.process.append_value(process.index as i32);
    }

    fn is_full(&self) -> bool {
        let Builders { name, payload, .. } = &self.builders;
        self.len >= ROWS_IN_BATCH || name.texts.bytes() + payload.texts.bytes() >= TEXT_IN_BATCH
    }

    fn take(&mut self) -> Vec<ArrayRef> {
        self.finish().into_iter().map(|column| column.array).collect()
    }
}

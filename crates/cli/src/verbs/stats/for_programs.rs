//! The rows of `stats` as CSV and JSON.

use super::{FIGURES, Report, figures};
use crate::notes::doubtful_times;
use crate::tables::{self, Field, JsonLists, PLACE, place};
use nvtxide_export::json::line_serializer;
use nvtxide_stats::{Instants, Row};
use std::io::{self, Write};

impl<'a> Report<'a> {
    fn keys(&self) -> Vec<&'static str> {
        let mut keys = [&["domain", "name"][..], &FIGURES, self.owner_keys()].concat();
        keys.extend(self.args.tree.then_some("depth"));
        keys
    }

    fn record(&self, row: &'a Row) -> impl Iterator<Item = Field<'a>> + use<'a> {
        [self.trace.domain_name(row.domain).into(), Field::Text(&row.name)]
            .into_iter()
            .chain(figures(row).map(Field::from))
            .chain(self.owner(row.rank, row.thread.as_deref()))
            .chain(self.args.tree.then(|| row.depth.into()))
    }

    pub fn csv(&self, out: &mut dyn Write) -> io::Result<()> {
        tables::write_csv(out, &self.keys(), self.stats.rows.iter().map(|row| self.record(row)))
    }

    fn instants(&self, json: &mut JsonLists<'_, '_>) -> io::Result<()> {
        let keys =
            [&["domain", "name", "count", "first_ns", "last_ns"], self.owner_keys()].concat();
        let record = |row: &'a Instants| {
            [self.trace.domain_name(row.domain).into(), Field::Text(&row.name)]
                .into_iter()
                .chain([row.count, row.first_ns, row.last_ns].map(Field::from))
                .chain(self.owner(row.rank, row.thread.as_ref()))
        };
        json.list("marks", &keys, self.stats.marks.iter().map(record))?;
        let counters = self.stats.counters.iter().map(|row| {
            let values = row.values.map(|it| [it.min, it.mean(), it.max, it.last].map(Field::Real));
            record(row)
                .chain(values.unwrap_or([Field::Null; 4]))
                .chain([row.unit.as_deref().into()])
        });
        json.list(
            "counters",
            &[&keys[..], &["min", "mean", "max", "last", "unit"]].concat(),
            counters,
        )
    }

    pub fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { trace, stats, .. } = self;
        let domain = |id| Field::from(trace.domain_name(id));
        let mut out = line_serializer(out);
        let mut json = JsonLists::new(&mut out)?;
        let mut keys = self.keys();
        keys.extend(self.args.tree.then_some("percent_of_parent"));
        keys.push("grouped");
        let rows = stats.rows.iter().map(|row| {
            let percent = tables::percent(row.percent_of_parent.map(f64::from));
            let more = self.args.tree.then_some(percent).into_iter();
            self.record(row).chain(more).chain([Field::Bool(row.is_grouped)])
        });
        json.list("ranges", &keys, rows)?;
        self.instants(&mut json)?;
        json.list(
            "unclosed",
            &[&["domain", "name", "count", "first_ns"][..], &PLACE].concat(),
            stats.unclosed.iter().map(|open| {
                [
                    domain(open.domain),
                    Field::Text(&open.name),
                    open.count.into(),
                    open.first_ns.into(),
                ]
                .into_iter()
                .chain(place(trace, &open.thread))
            }),
        )?;
        json.list(
            "strays",
            &[&["domain", "call", "after", "count", "first_ns"][..], &PLACE].concat(),
            stats.findings.strays.iter().map(|stray| {
                let call = Field::Text(if stray.is_pop { "pop" } else { "end" });
                [
                    domain(stray.domain),
                    call,
                    stray.after.as_deref().into(),
                    stray.count.into(),
                    stray.first_ns.into(),
                ]
                .into_iter()
                .chain(place(trace, &stray.thread))
            }),
        )?;
        json.list(
            "stragglers",
            &["rank", "domain", "name", "total_ns", "typical_ns", "late_calls", "cost_ns"],
            stats.stragglers.iter().map(|late| {
                [
                    late.rank.into(),
                    domain(late.domain),
                    Field::Text(&late.name),
                    late.total_ns.into(),
                    late.typical_ns.into(),
                    late.late_calls.into(),
                    late.cost_ns.into(),
                ]
            }),
        )?;
        json.list(
            "losses",
            &["file", "detail"],
            stats
                .findings
                .losses
                .iter()
                .map(|loss| [loss.file.to_str().into(), Field::Text(&loss.detail)]),
        )?;
        let cut = [Field::Text("cut ranges"), stats.totals.cut.into()];
        let unkept = stats
            .findings
            .unkept
            .iter()
            .map(|unkept| [Field::Text(&unkept.what), unkept.count.into()]);
        let doubts =
            doubtful_times(stats).into_iter().map(|(what, count)| [what.into(), count.into()]);
        json.list(
            "left_out",
            &["what", "count"],
            unkept.chain(doubts).chain((stats.totals.cut > 0).then_some(cut)),
        )?;
        json.finish()
    }
}

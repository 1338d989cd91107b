//! Turning one process's finished ranges back into the calls that made them.

use crate::database::{Event, Kind};
use crate::payload;
use crate::session::{Session, low_id};
use anyhow::{Context, Result};
use foldhash::HashMap;
use nvtxide_writer::{Label, Name, Payload, ThreadKey, Writer};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A pop or an end that is still to come. The earliest sorts first, and of equal ones the innermost.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Closing {
    ns: i64,
    number: Reverse<u64>,
    thread: i64,
    domain: u16,
    /// For a start/end range.
    id: Option<u64>,
}

pub struct Replay<'a> {
    pub process: i64,
    session: &'a Session,
    writer: Writer,
    threads: HashMap<i64, ThreadKey>,
    domains: HashMap<i64, u16>,
    /// By thread and domain, the ends of the pushed ranges.
    stacks: HashMap<(i64, u16), Vec<Option<i64>>>,
    closings: BinaryHeap<Reverse<Closing>>,
    count: u64,
}

impl<'a> Replay<'a> {
    pub fn new(writer: Writer, process: i64, session: &'a Session) -> Self {
        Self {
            process,
            session,
            writer,
            threads: HashMap::default(),
            domains: HashMap::from_iter([(0, 0)]),
            stacks: HashMap::default(),
            closings: BinaryHeap::new(),
            count: 0,
        }
    }

    /// Takes events in the order of their starts.
    pub fn add(&mut self, event: &Event<'_>) -> Result<()> {
        self.close_until(event.start_ns);
        let (thread, domain) = (self.thread(event.thread), self.domain(event.domain)?);
        let name = event.name.map_or(Name::None, Name::Text);
        let label =
            Label { domain, category: event.category, color: event.color, name, layout: &[] };
        let tokens = event.json.map(payload::tokens);
        let payload = tokens.as_deref().map(Payload::Tokens).or(event.number.map(Payload::Number));

        let call = self.writer.at(thread, event.start_ns);
        let (mut end_ns, mut closer, mut id) = (event.end_ns, event.thread, None);
        match event.kind {
            Kind::Mark => call.mark(label, payload),
            Kind::StartEnd => {
                id = Some(call.start(label, payload));
                closer = event.end_thread.unwrap_or(closer);
            }
            Kind::PushPop => {
                call.push(label, payload);
                // A range cannot outlast the one that it was pushed in.
                let stack = self.stacks.entry((event.thread, domain)).or_default();
                end_ns = end_ns.into_iter().chain(stack.last().copied().flatten()).min();
                stack.push(end_ns);
            }
        }
        self.count += 1;
        if let Some(ns) = end_ns {
            let number = Reverse(self.count);
            self.closings.push(Reverse(Closing { ns, number, thread: closer, domain, id }));
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.close_until(i64::MAX);
        for (domain, category, name) in
            self.session.categories.get(&self.process).into_iter().flatten()
        {
            let domain = self.domain(*domain)?;
            self.writer.name_category(domain, *category, name);
        }
        Ok(self.writer.finish()?)
    }

    fn close_until(&mut self, now_ns: i64) {
        while self.closings.peek().is_some_and(|next| next.0.ns <= now_ns)
            && let Some(Reverse(Closing { ns, thread, domain, id, .. })) = self.closings.pop()
        {
            let key = self.thread(thread);
            match id {
                Some(id) => self.writer.at(key, ns).end(domain, id),
                None => {
                    self.stacks.entry((thread, domain)).or_default().pop();
                    self.writer.at(key, ns).pop(domain);
                }
            }
        }
    }

    fn thread(&mut self, thread: i64) -> ThreadKey {
        *self.threads.entry(thread).or_insert_with(|| {
            let name = self.session.threads.get(&thread).map_or("", String::as_str);
            self.writer.add_thread(low_id(thread), name)
        })
    }

    fn domain(&mut self, domain: i64) -> Result<u16> {
        if let Some(&known) = self.domains.get(&domain) {
            return Ok(known);
        }
        // A domain that was created before the capture began may have no name in it.
        let name = self.session.domains.get(&(self.process, domain)).cloned();
        let name = name.unwrap_or_else(|| format!("domain {domain}"));
        let number = self.writer.domain(&name).context("a process has too many domains")?;
        self.domains.insert(domain, number);
        Ok(number)
    }
}

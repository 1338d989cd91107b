//! Which events a search finds. `page/embedded.js` does the same for an exported page.

use crate::span::Style;
use nvtxide_reader::Event;

pub struct Search {
    /// In lower case.
    text: String,
}

impl Search {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_lowercase() }
    }

    pub fn is_in(&self, text: &str) -> bool {
        text.to_lowercase().contains(&self.text)
    }

    pub fn finds_style(&self, style: &Style) -> bool {
        let mut others =
            [style.group.as_deref(), style.category.as_deref(), style.payload.as_deref()]
                .into_iter()
                .flatten();
        self.is_in(&style.name) || others.any(|text| self.is_in(text))
    }

    #[inline]
    pub fn finds_integer(&self, payload: i64) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
            && itoa::Buffer::new().format(payload).contains(&self.text)
    }

    /// Whether it finds everything of this event's thread and domain. A number must be whole, so
    /// that "rank 3" does not find rank 30.
    pub fn finds_track(&self, event: &Event<'_>) -> bool {
        let mut names = event.domain_name.into_iter().chain(event.thread.name.as_deref());
        names.any(|name| self.is_in(crate::text::kept(name)))
            || self.text == format!("thread {}", event.thread.tid)
            || event.process.rank.is_some_and(|rank| self.text == format!("rank {rank}"))
    }
}

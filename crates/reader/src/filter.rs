//! Choosing a part of a trace.

/// Which of a folder's runs to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RunChoice {
    #[default]
    Latest,
    /// From 1, in the order of their starts.
    Number(usize),
    All,
}

/// The default selects all of the latest run.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub run: RunChoice,
    /// Events that touch the window are kept, with their true times.
    pub from_ns: Option<u64>,
    pub to_ns: Option<u64>,
    /// Domain names; `default` also selects the default domain. Empty selects all.
    pub domains: Vec<String>,
    /// Empty selects all. Of another rank's file, only the header is read.
    pub ranks: Vec<u32>,
}

impl Filter {
    pub(crate) fn selects_rank(&self, rank: Option<u32>) -> bool {
        self.ranks.is_empty() || rank.is_some_and(|rank| self.ranks.contains(&rank))
    }

    pub(crate) fn selects_domain(&self, name: Option<&str>) -> bool {
        self.domains.is_empty() || self.domains.iter().any(|it| it == name.unwrap_or("default"))
    }
}

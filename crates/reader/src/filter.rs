//! Choosing a part of a trace.

/// The default selects everything.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Events that touch the window are kept, with their true times.
    pub from_ns: Option<u64>,
    pub to_ns: Option<u64>,
    /// Domain names; `default` also selects the default domain. Empty selects all.
    pub domains: Vec<String>,
    /// Empty selects all. Of another rank's file, only the header is read.
    pub ranks: Vec<u32>,
}

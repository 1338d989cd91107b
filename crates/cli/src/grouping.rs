//! The flag that says which names share a row.

use nvtxide_stats::Grouping;

#[derive(clap::Args)]
pub struct GroupFlag {
    /// Which names share a row: auto, none, shapes (keeps PyTorch's sizes), or a regex
    #[arg(long = "group", value_name = "HOW", default_value = "auto")]
    pub grouping: Grouping,
}

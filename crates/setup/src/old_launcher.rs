//! What MPI, Slurm and torchrun tell a process through its environment.

use std::env::var;

/// Set in each worker of torchrun.
const TORCHRUN: &str = "TORCHELASTIC_RUN_ID";

fn number(variable: &str) -> Option<u32> {
    var(variable).ok()?.parse().ok()
}

/// A text that all ranks of a job share, if this process is one of several.
pub(crate) fn job() -> Option<Job> {
    // Each row: the number of ranks, and variables that together tell one launch from the next.
    const LAUNCHERS: [(&str, &[&str]); 5] = [
        (
            "OMPI_COMM_WORLD_SIZE",
            &["PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "OMPI_MCA_ess_base_jobid"],
        ),
        ("PALS_LOCAL_SIZE", &["PALS_APID"]),
        ("FLUX_JOB_SIZE", &["FLUX_JOB_ID"]),
        ("SLURM_STEP_NUM_TASKS", &["SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"]),
        ("PMI_SIZE", &["PMI_JOBID", "PMI_KVSNAME"]),
    ];
    let joined = |names: &[&str]| -> String {
        names.iter().filter_map(|name| var(name).ok()).map(|value| value + "\n").collect()
    };
    let is_several = |size: &str| number(size).is_some_and(|ranks| ranks > 1);
    let mut keys = LAUNCHERS.iter().filter(|row| is_several(row.0)).map(|row| joined(row.1));
    if let Some(key) = keys.find(|key| !key.is_empty()) {
        return Some(Job { key, rank_variable: None });
    }
    // MPICH's launcher and torchrun name no launch, so their key recurs from run to run.
    let (_, variable) = [("WORLD_SIZE", TORCHRUN), ("PMI_SIZE", "PMI_RANK")]
        .into_iter()
        .find(|(size, variable)| is_several(size) && var(variable).is_ok())?;
    let key = joined(&[TORCHRUN, "MASTER_ADDR", "MASTER_PORT", "WORLD_SIZE", "PMI_SIZE"]);
    Some(Job { key, rank_variable: Some(variable) })
}

pub(crate) struct Job {
    pub key: String,
    /// Given if a later launch may have the same key: a variable that the ranks have and their
    /// launcher lacks.
    pub rank_variable: Option<&'static str>,
}

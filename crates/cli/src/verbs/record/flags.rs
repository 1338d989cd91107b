//! The recorder's settings as flags.

use anyhow::bail;
use clap::{Arg, ArgAction, ArgMatches};
use nvtxide_setup::settings::{self, Setting, Settings};
use std::collections::BTreeMap;

/// The texts of the recorder's settings, from flags or the environment, by variable.
pub struct Given(pub BTreeMap<&'static str, String>);

impl Given {
    pub fn check(&self) -> anyhow::Result<Settings> {
        let mut problems = Vec::new();
        let settings = Settings::read(
            |setting| self.0.get(setting.variable).cloned(),
            |setting| format!("--{}", setting.flag),
            |problem| problems.push(problem),
        );
        if settings.append && settings.force {
            problems.push("--append and --force exclude each other".into());
        }
        if problems.is_empty() { Ok(settings) } else { bail!(problems.join("; ")) }
    }
}

fn flag(setting: &Setting) -> Arg {
    let flag = Arg::new(setting.flag).long(setting.flag).env(setting.variable).help(setting.help);
    match setting.value {
        Some(name) if setting.is_list => flag.value_name(name).action(ArgAction::Append),
        Some(name) => flag.value_name(name).allow_negative_numbers(true),
        None => flag.action(ArgAction::Set).num_args(0).default_missing_value("1"),
    }
}

impl clap::Args for Given {
    fn augment_args(command: clap::Command) -> clap::Command {
        command.args(settings::ALL.iter().map(flag))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let texts = settings::ALL.iter().filter_map(|setting| {
            let values = Vec::from_iter(matches.get_many::<String>(setting.flag)?.cloned());
            Some((setting.variable, values.join(",")))
        });
        Ok(Self(texts.collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|given| *self = given)
    }
}

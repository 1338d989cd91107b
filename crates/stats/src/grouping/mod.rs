//! Which names share a row. `step 17` and `aten::mm, seq = 12` each occur once, and mean nothing alone.

mod census;
mod grouper;
mod loops;
mod numbers;

pub(crate) use census::Census;
pub(crate) use grouper::{Entry, GroupId, Grouper, NO_GROUP};

use foldhash::HashMap;
use numbers::Places;
use regex_lite::Regex;
use std::borrow::Cow;
use std::str::FromStr;

#[derive(Clone, Debug, Default)]
pub enum Grouping {
    /// Drops what PyTorch appends to a name, and turns each number that does not recur into `#`.
    #[default]
    Auto,
    /// As `Auto`, but keeps PyTorch's sizes.
    Shapes,
    None,
    /// A name that matches becomes what the groups capture. With no group, each match becomes `#`.
    Regex(Regex),
}

impl FromStr for Grouping {
    type Err = regex_lite::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text {
            "auto" => Self::Auto,
            "shapes" => Self::Shapes,
            "none" => Self::None,
            _ => Self::Regex(Regex::new(text)?),
        })
    }
}

impl Grouping {
    fn replaces_numbers(&self) -> bool {
        matches!(self, Self::Auto | Self::Shapes)
    }

    /// The part of a name that counts, before any number is replaced.
    fn stem<'a>(&self, name: &'a str) -> Cow<'a, str> {
        match self {
            Self::None => name.into(),
            Self::Auto => before_any(name, &PYTORCH_FIELDS).into(),
            Self::Shapes => {
                let operator = before_any(name, &PYTORCH_FIELDS);
                match name.split_once(SIZES) {
                    Some((_, sizes)) => {
                        [operator, SIZES, before_any(sizes, &PYTORCH_FIELDS)].concat().into()
                    }
                    None => operator.into(),
                }
            }
            Self::Regex(regex) if regex.captures_len() == 1 => regex.replace_all(name, "#"),
            Self::Regex(regex) => match regex.captures(name) {
                Some(captures) => {
                    let parts = captures.iter().skip(1).flatten().map(|part| part.as_str());
                    Vec::from_iter(parts).join(" ").into()
                }
                None => name.into(),
            },
        }
    }
}

const SIZES: &str = ", sizes = ";
/// What `emit_nvtx` appends to an operator's name.
const PYTORCH_FIELDS: [&str; 5] =
    [", seq = ", ", op_id = ", SIZES, ", input_op_ids = ", ", stashed seq = "];

fn before_any<'a>(name: &'a str, fields: &[&str]) -> &'a str {
    let mut commas = name.match_indices(',').map(|(at, _)| at);
    let first = commas.find(|&at| fields.iter().any(|field| name[at..].starts_with(field)));
    &name[..first.unwrap_or(name.len())]
}

/// A [`Grouping`], and what a trace has shown about the numbers in its names.
#[derive(Clone, Debug, Default)]
pub struct Groups {
    grouping: Grouping,
    /// By template, the numbers that become `#`. Other templates keep theirs.
    replaced: HashMap<Box<str>, Places>,
}

impl Groups {
    /// Keeps every number.
    pub(crate) fn new(grouping: &Grouping) -> Self {
        Self { grouping: grouping.clone(), replaced: HashMap::default() }
    }

    pub fn grouping(&self) -> &Grouping {
        &self.grouping
    }

    /// The name of the row that holds the events with this name.
    pub fn of<'a>(&self, name: &'a str) -> Cow<'a, str> {
        let stem = self.grouping.stem(name);
        let mut text = String::new();
        numbers::write_template(&stem, &mut text);
        match self.replaced.get(text.as_str()) {
            Some(&places) => {
                numbers::write_replaced(&stem, places, &mut text);
                text.into()
            }
            None => stem,
        }
    }

    /// Also replaces the numbers that `other` does, so that two runs get the same rows.
    pub(crate) fn join(&mut self, other: &Self) {
        for (template, places) in &other.replaced {
            *self.replaced.entry(template.clone()).or_default() |= places;
        }
    }

    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        self.replaced == other.replaced
    }
}

/// Whether `pattern` is `name` with any of its numbers as `#`, and perhaps without PyTorch's fields.
pub(crate) fn fits(pattern: &str, name: &str) -> bool {
    pattern == name || numbers::fits(pattern, before_any(name, &PYTORCH_FIELDS))
}

#[cfg(test)]
mod tests;

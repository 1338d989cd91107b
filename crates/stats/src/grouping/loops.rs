//! The counters of inner loops. `batch 17` comes back in each epoch just as `layer 17` does in each
//! step, so only the word before the number tells them apart.

use super::numbers;
use std::collections::BTreeSet;

/// Each with the fewest values that make it a counter. A recipe may have a few numbered steps.
const WORDS: [(&str, usize); 13] = [
    ("batch", 3),
    ("microbatch", 3),
    ("minibatch", 3),
    ("epoch", 3),
    ("episode", 3),
    ("iter", 3),
    ("iteration", 3),
    ("frame", 3),
    ("request", 3),
    ("sample", 3),
    ("token", 3),
    ("timestep", 3),
    ("step", 10),
];
/// As in `batch_idx 17`.
const SUFFIXES: [&str; 5] = ["id", "idx", "index", "no", "num"];

/// Whether the number with this index counts the turns of a loop. The names have one template.
pub fn is_counter<'a>(names: impl Iterator<Item = &'a str>, index: usize) -> bool {
    let number_in = |name: &'a str| Some((name, numbers::find(name).nth(index)?));
    let mut numbers = names.filter_map(number_in).peekable();
    let Some(fewest) = numbers.peek().and_then(|(name, it)| fewest_after(&name[..it.start])) else {
        return false;
    };
    let values = BTreeSet::from_iter(numbers.filter_map(|(name, it)| name[it].parse::<u64>().ok()));
    // Sizes, as in `batch 32` and `batch 64`, lie far apart.
    let neighbours = values.iter().zip(values.iter().skip(1)).filter(|(a, b)| *b - *a == 1);
    values.len() >= fewest && 3 * neighbours.count() >= 2 * values.len()
}

fn fewest_after(text: &str) -> Option<usize> {
    let (mut rest, mut word) = split_last_word(text);
    if SUFFIXES.iter().any(|suffix| suffix.eq_ignore_ascii_case(word)) {
        (rest, word) = split_last_word(rest);
    }
    // In `up_sample.3` or `model.step.3`, it is a part of a model.
    if text.ends_with('.') && !rest.is_empty() {
        return None;
    }
    WORDS.iter().find(|(known, _)| known.eq_ignore_ascii_case(word)).map(|&(_, fewest)| fewest)
}

/// Also splits `TrainBatch`.
fn split_last_word(text: &str) -> (&str, &str) {
    let text = text.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
    let rest = match text.trim_end_matches(|c: char| c.is_ascii_lowercase()) {
        rest if rest.len() == text.len() => rest.trim_end_matches(|c: char| c.is_ascii_uppercase()),
        rest => rest.strip_suffix(|c: char| c.is_ascii_uppercase()).unwrap_or(rest),
    };
    text.split_at(rest.len())
}

//! `*` and `?` in paths, which the shells of Windows leave to the program.

use std::path::PathBuf;

/// The paths that match, in order. With none, the pattern itself, for the error to name.
#[cfg(windows)]
pub fn expand(pattern: PathBuf) -> Vec<PathBuf> {
    let Some(text) = pattern.to_str().filter(|text| text.contains(['*', '?'])) else {
        return vec![pattern];
    };
    // Brackets are plain letters there.
    let options = glob::MatchOptions { case_sensitive: false, ..glob::MatchOptions::new() };
    let matches = glob::glob_with(&text.replace('[', "[[]"), options);
    // A folder that cannot be listed is kept, so that reading it fails aloud.
    let found = |path: glob::GlobResult| path.unwrap_or_else(|error| error.path().to_owned());
    let paths = Vec::from_iter(matches.into_iter().flatten().map(found));
    if paths.is_empty() { vec![pattern] } else { paths }
}

#[cfg(not(windows))]
pub fn expand(path: PathBuf) -> Vec<PathBuf> {
    vec![path]
}

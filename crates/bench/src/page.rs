//! Bringing a Markdown page's figures up to date. The page says which ones it has.

use std::path::Path;

/// Replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`, if the page has that.
/// `rewrite` gets the work and the peer of each row that is there.
pub fn update(page: &Path, name: &str, rewrite: impl FnOnce(&[[String; 2]]) -> String) {
    let (begin, end) = (format!("<!-- {name} -->"), "<!-- end -->");
    let whole = std::fs::read_to_string(page).unwrap();
    let Some((head, rest)) = whole.split_once(&begin) else { return };
    let (old, tail) = rest.split_once(end).unwrap_or_else(|| panic!("{begin} has no {end}"));
    let new = rewrite(&comparisons_in(old));
    std::fs::write(page, format!("{head}{begin}\n\n{new}\n{end}{tail}")).unwrap();
}

fn comparisons_in(table: &str) -> Vec<[String; 2]> {
    let (mut comparisons, mut work) = (Vec::new(), "");
    for line in table.lines().filter(|line| line.starts_with('|')).skip(2) {
        let cells = Vec::from_iter(line.split('|').map(str::trim));
        if !cells[1].is_empty() {
            work = cells[1];
        }
        comparisons.push([work.to_owned(), cells[3].to_owned()]);
    }
    comparisons
}

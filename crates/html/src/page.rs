//! Joining markup, style, script and data into one file.

use serde::Serialize;

const MARKUP: &str = include_str!("../page/report.html");
const STYLE: &str = include_str!("../page/report.css");

/// Each module comes after those that it imports, and their top-level names differ.
const MODULES: [&str; 9] = [
    include_str!("../page/dom.js"),
    include_str!("../page/format.js"),
    include_str!("../page/model.js"),
    include_str!("../page/search.js"),
    include_str!("../page/paint.js"),
    include_str!("../page/details.js"),
    include_str!("../page/timeline.js"),
    include_str!("../page/summary.js"),
    include_str!("../page/main.js"),
];

pub fn with_data(data: &impl Serialize) -> serde_json::Result<String> {
    let lines = MODULES.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    // With no `<` in it, the data can neither close its element nor open a comment.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a placeholder.
    Ok(MARKUP.replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", &script).replace("/*DATA*/", &json))
}

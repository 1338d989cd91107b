//! Joining markup, style, script and data into one file.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;
use serde_json::{Map, json};

const MARKUP: &str = include_str!("../page/report.html");
const STYLE: &str = include_str!("../page/report.css");

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("page/", $name, ".js"), include_str!(concat!("../page/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules![
    "details", "dom", "format", "main", "model", "paint", "search", "summary", "timeline"
];

/// The browser links the modules itself, so the build needs no bundler.
fn import_map() -> String {
    let mut imports = Map::new();
    for &(name, source) in MODULES {
        let url = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
        imports.insert(name.into(), url.into());
    }
    json!({ "imports": imports }).to_string()
}

pub fn with_data(data: &impl Serialize) -> serde_json::Result<String> {
    // With no `<` in it, the data can neither close its element nor open a comment.
    let json = serde_json::to_string(data)?.replace('<', "\\u003c");
    // The data goes in last, so that nothing in it is taken for a placeholder.
    let page = MARKUP.replace("/*STYLE*/", STYLE).replace("/*MODULES*/", &import_map());
    Ok(page.replace("/*DATA*/", &json))
}

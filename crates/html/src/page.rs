//! Joining markup, style, script and data into one file.

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde_json::{Map, json};
use std::io::{self, Write};

const MARKUP: &str = include_str!("../page/report.html");
const STYLE: &str = include_str!("../page/report.css");

macro_rules! modules {
    ($($name:literal),*) => {
        [$((concat!("page/", $name, ".js"), include_str!(concat!("../page/", $name, ".js")))),*]
    };
}

const MODULES: &[(&str, &str)] = &modules![
    "address", "calls", "details", "dom", "embedded", "figures", "format", "gestures", "header",
    "keys", "labels", "layout", "levels", "main", "paint", "palette", "search", "served", "state",
    "summary", "tile", "timeline"
];

/// The page with no data in it, which then asks the server that it came from.
pub fn served() -> String {
    with("'self'", "", "")
}

/// `report` is JSON, and `tile` the parts of a tile.
pub fn exported(report: &[u8], tile: &[Vec<u8>]) -> io::Result<String> {
    Ok(with("'none'", &packed(&[report])?, &packed(tile)?))
}

/// In Base64, a program's text can neither close its element nor be taken for a placeholder.
fn packed(parts: &[impl AsRef<[u8]>]) -> io::Result<String> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::new(4));
    for part in parts {
        encoder.write_all(part.as_ref())?;
        // Each part gets codes of its own.
        encoder.flush()?;
    }
    Ok(BASE64_STANDARD.encode(encoder.finish()?))
}

fn with(connections: &str, report: &str, tile: &str) -> String {
    let page = MARKUP.replace("{connections}", connections).replace("/*{style}*/", STYLE);
    page.replace("{modules}", &import_map()).replace("{report}", report).replace("{tile}", tile)
}

/// The browser links the modules itself, so the build needs no bundler.
fn import_map() -> String {
    let mut imports = Map::new();
    for &(name, source) in MODULES {
        let url = format!("data:text/javascript;base64,{}", BASE64_STANDARD.encode(source));
        imports.insert(name.into(), url.into());
    }
    json!({ "imports": imports }).to_string()
}

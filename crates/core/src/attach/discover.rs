//! Which tools this process should have.

use super::clients;
use super::table::MAX_TOOLS;
use super::tool::{Origin, Tool};
use crate::abi::nvtxideClient;
use crate::os::loader::{self, Library};
use crate::{os, record};
use nvtxide_setup::settings::{INJECTION_PATH, TOOLS};
use std::ffi::{CStr, OsStr};
use std::path::Path;

const ENTRIES: [&CStr; 2] = [c"InitializeInjectionNvtx2", c"InitializeInjectionNvtxExtension"];
const PREINJECTED_ENTRIES: [&CStr; 2] =
    [c"InitializeInjectionNvtx2Preinject", c"InitializeInjectionNvtxExtensionPreinject"];

#[derive(Default)]
pub struct Found {
    pub tools: Vec<Tool>,
    /// What `NVTXIDE_LOG` prints.
    pub notes: Vec<String>,
}

enum Loaded {
    Tool(Tool),
    /// This very library.
    Itself,
    /// A `libnvtxide.so` that is not this copy.
    OtherCopy(Tool),
    Failed,
}

/// NVTX's default switches, for calls that come through no header of ours.
pub fn default_client() -> nvtxideClient {
    let tool = Tool::at("".into(), Origin::Linked, loader::static_tool());
    nvtxideClient {
        useEnvironment: 1,
        usePreinjected: 0,
        staticCore: tool.core,
        staticExtension: tool.extension,
    }
}

pub fn discover(client: &nvtxideClient) -> Found {
    let mut found = Found::default();
    let is_path_taken = client.useEnvironment != 0 && found.add_from_environment();
    if !is_path_taken {
        found.add_linked(client);
    }
    found
}

impl Found {
    /// Tells whether `NVTX_INJECTION64_PATH` names something other than nvtxide. That overrides a
    /// linked tool even if it fails to load, as in NVTX.
    fn add_from_environment(&mut self) -> bool {
        let injected = os::setting(INJECTION_PATH).map(|path| self.load(&path));
        let further = os::setting(TOOLS);
        let is_path_taken = matches!(injected, Some(Loaded::Tool(_) | Loaded::Failed));

        // Every copy reads the same settings. Leaving them to one gives the process one recorder
        // and one fan-out, whose handles are good in all copies.
        let needs_own_tools = further.is_some() || record::is_requested();
        let earlier_copy = match injected {
            Some(Loaded::Itself | Loaded::OtherCopy(_)) => None,
            _ => needs_own_tools.then(clients::earlier_copy).flatten(),
        };
        match (earlier_copy, injected) {
            (Some(copy), _) | (_, Some(Loaded::OtherCopy(copy))) => {
                self.add(copy);
                return is_path_taken;
            }
            (_, Some(Loaded::Tool(tool))) => self.add(Tool { origin: Origin::Injected, ..tool }),
            _ => {}
        }

        let paths = further.iter().flat_map(std::env::split_paths);
        for path in paths.filter(|path| !path.as_os_str().is_empty()) {
            match self.load(path.as_os_str()) {
                Loaded::Tool(tool) => self.add(tool),
                Loaded::Failed => {}
                _ => self.notes.push(format!("skipped {}: it is nvtxide", path.display())),
            }
        }
        if record::is_requested() {
            self.add(Tool {
                name: "the recorder".into(),
                origin: Origin::BuiltIn,
                core: Some(record::attach_core),
                extension: Some(record::attach_extension),
            });
        }
        is_path_taken
    }

    fn add_linked(&mut self, client: &nvtxideClient) {
        let mut entries = [None; 2];
        if client.usePreinjected != 0 {
            entries = PREINJECTED_ENTRIES.map(|name| Library::program()?.symbol(name));
        }
        let name = if entries == [None; 2] { "the static tool" } else { "the pre-injected tool" };
        let mut tool = Tool::at(name.into(), Origin::Linked, entries);
        tool.core = tool.core.or(client.staticCore);
        tool.extension = tool.extension.or(client.staticExtension);
        if tool.entries() != [None; 2] {
            tool.entries().into_iter().flatten().for_each(loader::pin);
            self.add(tool);
        }
    }

    fn add(&mut self, tool: Tool) {
        if self.tools.iter().any(|known| known.entries() == tool.entries()) {
            self.notes.push(format!("skipped {}: it is named twice", tool.name));
        } else if self.tools.len() == MAX_TOOLS {
            os::warn(format_args!("skipped {}: the limit is {MAX_TOOLS} tools", tool.name));
        } else {
            // Built-in tools leave pointers to this code in the process, and the archive may be
            // part of a library that gets closed.
            if tool.origin == Origin::BuiltIn || !self.tools.is_empty() {
                loader::pin(discover as *const () as usize);
            }
            self.tools.push(tool);
        }
    }

    fn load(&mut self, path: &OsStr) -> Loaded {
        let name = Path::new(path).display().to_string();
        let reason = match Library::open(path) {
            Err(reason) => reason,
            Ok(library) => match classify(library, name.clone()) {
                Loaded::Failed => "it has no InitializeInjectionNvtx2".into(),
                loaded => return loaded,
            },
        };
        self.notes.push(format!("cannot use {name}: {reason}"));
        Loaded::Failed
    }
}

fn classify(library: Library, name: String) -> Loaded {
    // Lookups also search what the library depends on, and a tool may depend on nvtxide.
    let nvtxide = library.symbol(c"nvtxide_shared_library");
    let is_in_nvtxide = |address| nvtxide.is_some_and(|n| loader::in_same_object(n, address));
    let entries = ENTRIES.map(|name| library.symbol(name));
    let own_entries = entries.map(|entry| entry.filter(|address| !is_in_nvtxide(*address)));

    if own_entries != [None; 2] {
        Loaded::Tool(Tool::at(name.into(), Origin::Loaded, own_entries))
    } else if entries == [None; 2] {
        Loaded::Failed
    } else if is_in_nvtxide(discover as *const () as usize) {
        Loaded::Itself
    } else {
        Loaded::OtherCopy(Tool::at(name.into(), Origin::Loaded, entries))
    }
}

//! Which tools this process should have.
#![forbid(unsafe_code)]

use super::cuda_driver;
use super::table::MAX_TOOLS;
use super::tool::{Origin, Tool};
use crate::abi::*;
use crate::os::loader::{self, Library};
use crate::{os, record};
use nvtxide_setup::settings::{DISPLACED_TOOL, INJECTION_PATH, TOOLS};
use std::ffi::{CStr, OsStr, OsString};
use std::path::Path;

const ENTRIES: [&CStr; 2] = [c"InitializeInjectionNvtx2", c"InitializeInjectionNvtxExtension"];
const PREINJECTED_ENTRIES: [&CStr; 2] =
    [c"InitializeInjectionNvtx2Preinject", c"InitializeInjectionNvtxExtensionPreinject"];

#[derive(Default)]
pub struct Found {
    pub tools: Vec<Tool>,
    /// What `NVTXIDE_LOG` prints.
    pub notes: Vec<String>,
    /// What `NVTX_INJECTION64_PATH` names, if that loads but has no entry point.
    stand_in: Option<Tool>,
}

enum Loaded {
    Tool(Tool),
    /// A copy of this library, which would only pass the calls back.
    Nvtxide,
    /// A library with no entry point.
    NoTool(Tool),
    Failed,
}

/// NVTX's default switches, for calls that come through no header of ours.
pub fn default_client() -> nvtxideClient {
    let tool = Tool::in_program();
    let is_wide = loader::caller_has_wide_long_double();
    nvtxideClient {
        useEnvironment: 1,
        otherSources: NVTXIDE_USES_CUDA_DRIVER
            | NVTXIDE_USES_RUNTIME_FOLDER
            | if is_wide { NVTXIDE_USES_WIDE_LONG_DOUBLE } else { 0 },
        staticCore: tool.core,
        staticExtension: tool.extension,
    }
}

/// Whether the environment asks for tools that NVTX itself would not attach.
pub fn wants_own_tools(client: &nvtxideClient) -> bool {
    client.useEnvironment != 0 && (os::setting(TOOLS).is_some() || record::is_requested())
}

pub fn discover(client: &nvtxideClient) -> Found {
    let mut found = Found::default();
    let mut is_path_taken = false;
    if client.useEnvironment != 0 {
        is_path_taken = found.add_injected();
        found.add_listed();
        found.add_recorder();
    }
    if !is_path_taken {
        found.add_linked(client);
    }
    // As in NVTX, it hears nothing, but enables the domains.
    if found.tools.is_empty() {
        found.tools.extend(found.stand_in.take());
    }
    found
}

impl Found {
    /// Tells whether `NVTX_INJECTION64_PATH` names something other than nvtxide. That overrides a
    /// linked tool even if it fails to load, as in NVTX.
    fn add_injected(&mut self) -> bool {
        // As in NVTX, an empty path counts: `dlopen` takes it for the program.
        let is_empty = os::env::with(c"NVTX_INJECTION64_PATH", <[u8]>::is_empty) == Some(true);
        let path = os::setting(INJECTION_PATH).or(is_empty.then(OsString::new));
        let Some(path) = path else { return false };
        match self.load(&path) {
            Loaded::Tool(tool) => self.add(Tool { origin: Origin::Injected, ..tool }),
            Loaded::NoTool(tool) => self.stand_in = Some(tool),
            Loaded::Failed => {}
            Loaded::Nvtxide => return false,
        }
        true
    }

    fn add_listed(&mut self) {
        let displaced = os::setting(DISPLACED_TOOL)
            .filter(|it| Some(it) != os::setting(INJECTION_PATH).as_ref());
        let lists = [displaced, os::setting(TOOLS)];
        let paths = lists.iter().flatten().flat_map(std::env::split_paths);
        for path in paths.filter(|path| !path.as_os_str().is_empty()) {
            match self.load(path.as_os_str()) {
                Loaded::Tool(tool) => self.add(tool),
                Loaded::NoTool(_) | Loaded::Failed => {}
                Loaded::Nvtxide => {
                    self.notes.push(format!("skipped {}: it is nvtxide", path.display()))
                }
            }
        }
    }

    fn add_recorder(&mut self) {
        if record::is_requested() {
            self.add(Tool {
                name: "the recorder".into(),
                origin: Origin::BuiltIn,
                core: Some(record::attach_core),
                extension: Some(record::attach_extension),
            });
        }
    }

    fn add_linked(&mut self, client: &nvtxideClient) {
        let mut tool = Tool {
            name: "the static tool".into(),
            origin: Origin::Linked,
            core: client.staticCore,
            extension: client.staticExtension,
        };
        if let Some(preinjected) = preinjected_tool(client) {
            tool.name = preinjected.name;
            tool.core = preinjected.core.or(tool.core);
            tool.extension = preinjected.extension.or(tool.extension);
        }
        if wants_cuda_driver(client) {
            cuda_driver::complete(&mut tool);
        }
        if tool.has_entries() {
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
        let (loaded, reason) = match Library::open(path) {
            Err(reason) => (Loaded::Failed, reason),
            Ok(library) => match classify(&library, name.clone()) {
                loaded @ Loaded::NoTool(_) => (loaded, "it has no InitializeInjectionNvtx2".into()),
                loaded => return loaded,
            },
        };
        self.notes.push(format!("cannot use {name}: {reason}"));
        loaded
    }
}

fn wants_cuda_driver(client: &nvtxideClient) -> bool {
    client.otherSources & NVTXIDE_USES_CUDA_DRIVER != 0
        && os::cuda_driver::has_request(client.otherSources & NVTXIDE_USES_RUNTIME_FOLDER != 0)
}

fn preinjected_tool(client: &nvtxideClient) -> Option<Tool> {
    if client.otherSources & NVTXIDE_USES_PREINJECTED == 0 {
        return None;
    }
    let name = "the pre-injected tool".into();
    Some(Tool::in_library(name, &Library::program()?, PREINJECTED_ENTRIES))
        .filter(Tool::has_entries)
}

fn classify(library: &Library, name: String) -> Loaded {
    let mut tool = Tool::in_library(name.into(), library, ENTRIES);
    if !tool.has_entries() {
        return Loaded::NoTool(tool);
    }
    // Lookups also search what the library depends on, and a tool may depend on nvtxide.
    if let Some(nvtxide) = library.symbol(c"nvtxide_shared_library") {
        tool.core = tool.core.filter(|entry| !loader::in_same_object(nvtxide, *entry as usize));
        tool.extension =
            tool.extension.filter(|entry| !loader::in_same_object(nvtxide, *entry as usize));
    }
    if tool.has_entries() {
        Loaded::Tool(tool)
    } else if tool.name.is_empty() {
        // The program, which with NVIDIA's NVTX would have no entry point.
        Loaded::NoTool(tool)
    } else {
        Loaded::Nvtxide
    }
}

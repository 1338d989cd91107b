//! A tool that passes every call on to several tools, each with its own handles and ids.

mod arguments;
mod ids;
mod payload_bytes;
mod regions;
mod results;
mod structs;
mod translator;

use super::connection::Connection;
use super::table::MAX_TOOLS;
use super::tool::{Origin, Tool};
use crate::abi::*;
use arguments::Argument;
use results::Answer;
use std::borrow::Cow;
use translator::Translator;

pub static TOOL: Tool = Tool {
    name: Cow::Borrowed("the fan-out"),
    origin: Origin::BuiltIn,
    core: Some(attach_core),
    extension: Some(attach_extension),
};

/// One per tool. However many clients the process has, each tool attaches once, to its own table.
static CONNECTIONS: [Connection; MAX_TOOLS] = {
    let mut connections = [const { Connection::new(0) }; MAX_TOOLS];
    let mut index = 0;
    while index < MAX_TOOLS {
        connections[index] = Connection::new(1 + index);
        index += 1;
    }
    connections
};

/// What each tool returned from one call, or 0.
type PerTool = [u64; MAX_TOOLS];

fn tools() -> &'static [Tool] {
    super::tool_list::get()
}

/// Whether any tool takes the module, or may yet: a tool that is initialising can itself be the
/// client that asks.
fn connect(module: Module) -> bool {
    let mut is_wanted = false;
    for (tool, connection) in tools().iter().zip(&CONNECTIONS) {
        let outcome = connection.connect(Some(tool), module);
        if let Some(is_live) = outcome {
            connection.table().set_gate(module, is_live);
        }
        is_wanted |= outcome != Some(false);
    }
    is_wanted
}

unsafe extern "C" fn attach_core(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    (connect(Module::Core) && unsafe { callbacks().install_core(get_export_table) }).into()
}

unsafe extern "C" fn attach_extension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    unsafe {
        let module = info.as_ref().and_then(nvtxExtModuleInfo_t::module);
        (module.is_some_and(connect) && callbacks().install_extension(info)).into()
    }
}

fn callbacks() -> Callbacks {
    Callbacks {
        nvtxMemRegionsRegister: Some(regions::register),
        nvtxPayloadSchemaRegister: Some(payload_bytes::register_schema),
        nvtxPayloadEnumRegister: Some(payload_bytes::register_enum),
        nvtxCounterRegister: Some(payload_bytes::register_counter),
        ..FORWARDING
    }
}

/// Calls `call` with the callback of each tool that handles `function`. Returns which tools did.
#[inline(never)]
fn each_tool(
    function: Function,
    results: &mut PerTool,
    call: &mut dyn FnMut(usize, &mut Translator) -> Option<u64>,
) -> u32 {
    let mut answered = 0;
    for (index, connection) in CONNECTIONS.iter().take(tools().len()).enumerate() {
        let table = connection.table();
        let is_live = table.gate(function.module()) == NVTXIDE_GATE_LIVE;
        let callback = table.callback(function).filter(|_| is_live);
        if let Some(result) = callback.and_then(|to| call(to, &mut Translator::new(index))) {
            results[index] = result;
            answered |= 1 << index;
        }
    }
    answered
}

macro_rules! define_forwarding {
    ($($module:ident { $(
        $(#[$doc:meta])* $id:literal $name:ident($($arg:ident: $type:ty),*) $(-> $ret:ty)?;
    )* })*) => {
        #[allow(non_snake_case)]
        const FORWARDING: Callbacks = Callbacks { $($($name: {
            unsafe extern "C-unwind" fn forward($($arg: $type),*) $(-> $ret)? {
                const FUNCTION: Function = Function::$name;
                let mut results = PerTool::default();
                let answered = each_tool(FUNCTION, &mut results, &mut |callback, translator| {
                    $($arg.inform(translator);)*
                    // SAFETY: the client's arguments follow NVTX's rules, and a tool puts a
                    // callback of this type into this slot.
                    unsafe {
                        $(let $arg = $arg.translate(translator)?;)*
                        let _ = translator;
                        let callback = std::mem::transmute::<usize, signature::$name>(callback);
                        Some(callback($($arg),*).to_bits())
                    }
                });
                if results::ends_a_life(FUNCTION) {
                    // SAFETY: as above.
                    $(unsafe { $arg.release() };)*
                }
                Answer::merge(FUNCTION, &results, answered)
            }
            Some(forward)
        },)*)* };
    };
}
for_each_function!(define_forwarding);

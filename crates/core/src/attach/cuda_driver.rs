//! A tool that the CUDA driver supplies. It is NVTX's last resort, for each entry point by itself.

use super::tool::Tool;
use crate::abi::{NvtxInjectionInitializerKind::*, *};
use crate::edge::guard;
use crate::os;
use std::mem::transmute;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// Gives `tool` the entry points that it lacks.
pub fn complete(tool: &mut Tool) {
    if tool.core.is_none() {
        tool.name = "the CUDA driver's tool".into();
        let entry = ask(NVTX_INJECTION_INITIALIZER_CORE);
        // SAFETY: the protocol fixes the type of the answer, and 0 is `None`.
        tool.core = unsafe { transmute::<usize, NvtxInitializeInjectionNvtxFunc_t>(entry) };
    }
    tool.extension.get_or_insert(attach_extension);
}

/// As in NVTX, the driver is asked for this entry point only when an extension is used.
unsafe extern "C" fn attach_extension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    static ENTRY: AtomicUsize = AtomicUsize::new(0);
    if ENTRY.load(SeqCst) == 0 {
        ENTRY.store(guard(0, || ask(NVTX_INJECTION_INITIALIZER_EXTENSION)), SeqCst);
    }
    // SAFETY: the protocol fixes the type of the answer, and the client follows the protocol.
    unsafe {
        let entry = transmute::<usize, NvtxExtInitializeInjectionFunc_t>(ENTRY.load(SeqCst));
        entry.map_or(0, |entry| entry(info))
    }
}

/// The address of an entry point, or 0.
fn ask(kind: NvtxInjectionInitializerKind) -> usize {
    let Ok(driver) = os::cuda_driver::open() else { return 0 };
    let address = driver.symbol(c"cuNvtxGetInjectionInitializer").unwrap_or(0);
    let mut entry = None;
    // SAFETY: the protocol fixes the type of what has this name, and 0 is `None`.
    let is_answered = unsafe {
        transmute::<usize, NvtxGetInjectionInitializerFunc_t>(address)
            .is_some_and(|get_initializer| get_initializer(kind, &mut entry) == 0)
    };
    match entry {
        Some(entry) if is_answered => entry as usize,
        _ => {
            driver.close();
            0
        }
    }
}

//! The functions that programs annotate with. Each passes its arguments, unread, to its slot.

use nvtxide_abi::*;
use nvtxide_core::attach::{self, OWN_TABLE, Table};

macro_rules! export {
    ($($module:ident { $(
        $(#[$doc:meta])* $id:literal $name:ident($($arg:ident: $type:ty),*) $(-> $ret:ty)?;
    )* })*) => { $($(
        #[unsafe(no_mangle)]
        pub unsafe extern "C-unwind" fn $name($($arg: $type),*) $(-> $ret)? {
            #[inline(always)]
            unsafe fn call(table: &Table, $($arg: $type),*) $(-> $ret)? {
                match table.callback(Function::$name) {
                    // SAFETY: a tool puts a callback of this type into this slot.
                    Some(callback) => unsafe {
                        std::mem::transmute::<usize, signature::$name>(callback)($($arg),*)
                    },
                    None => Unhandled::RESULT,
                }
            }

            // Out of line, so that the other paths need no stack frame.
            #[cold]
            #[inline(never)]
            unsafe extern "C-unwind" fn first_call($($arg: $type),*) $(-> $ret)? {
                let table = attach::table_for_exports(Module::$module);
                // SAFETY: the caller's arguments.
                unsafe { call(table, $($arg),*) }
            }

            let gate = OWN_TABLE.gate(Module::$module);
            if gate == NVTXIDE_GATE_IDLE {
                return Unhandled::RESULT;
            }
            // SAFETY: the caller's arguments.
            unsafe { if gate == NVTXIDE_GATE_LIVE { call(OWN_TABLE, $($arg),*) } else { first_call($($arg),*) } }
        }
    )*)* };
}
for_each_function!(export);

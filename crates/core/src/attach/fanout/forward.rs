//! The fan-out's callbacks, which call each tool's.
//!
//! Our own work runs behind the guard against panics. A tool's callback does not: it may unwind,
//! as when its thread is cancelled, and that must pass through.

use super::arguments::Argument;
use super::ids::{self, Life};
use super::results::{Answer, ends_a_life};
use super::{Arena, Context, PerTool, Translator, connect, payloads, tool_count};
use crate::abi::*;
use crate::attach::table::{MAX_TOOLS, TABLES, Table};
use crate::edge::guard;
use crate::schema::Array;
use std::mem::transmute;

pub unsafe extern "C" fn attach_core(get_export_table: NvtxGetExportTableFunc_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    let install = || unsafe { callbacks().install_core(get_export_table) };
    guard(false, || connect(Module::Core) && install()).into()
}

pub unsafe extern "C" fn attach_extension(info: *mut nvtxExtModuleInfo_t) -> c_int {
    // SAFETY: the client follows the injection protocol.
    guard(0, || unsafe {
        let module = info.as_ref().and_then(nvtxExtModuleInfo_t::module);
        (module.is_some_and(connect) && callbacks().install_extension(info)).into()
    })
}

/// Shows the position and the callback of each tool that handles `function`.
#[inline(always)]
fn each_callback(tables: &[Table], function: Function, mut visit: impl FnMut(usize, usize)) {
    for (tool, table) in tables.iter().enumerate() {
        if table.gate(function.module()) == NVTXIDE_GATE_LIVE
            && let Some(callback) = table.callback(function)
        {
            visit(tool, callback);
        }
    }
}

/// One loop for all functions: unrolled in each of them, it would add 80 KB to the library.
#[inline(never)]
fn each_of_many(tables: &[Table], function: Function, visit: &mut dyn FnMut(usize, usize)) {
    each_callback(tables, function, visit);
}

/// Calls each tool that handles `function`, unless its arguments cannot be translated.
#[inline(always)]
fn each_tool<const TOOLS: usize, Arguments>(
    tables: &[Table],
    function: Function,
    context: Context,
    translate: impl Fn(&Translator<'_>) -> Option<Arguments>,
    mut call: impl FnMut(usize, usize, Arguments),
) {
    let mut visit = |tool, callback| {
        let translator = Translator { tool, context, arena: &Arena::new() };
        if let Some(arguments) = guard(None, || translate(&translator)) {
            call(tool, callback, arguments);
        }
    };
    match TOOLS {
        MAX_TOOLS => each_of_many(tables, function, &mut visit),
        _ => each_callback(tables, function, visit),
    }
}

macro_rules! define_forwarding {
    ($($module:ident { $(
        $(#[$doc:meta])* $id:literal $name:ident($($arg:ident: $type:ty),*) $(-> $ret:ty)?;
    )* })*) => {
        $($(
            /// `TOOLS` is their number, or `MAX_TOOLS` for any number.
            #[allow(clippy::unused_unit, clippy::let_unit_value)]
            #[allow(non_snake_case, unused_mut, unused_variables, unused_unsafe, unused_parens)]
            unsafe extern "C-unwind" fn $name<const TOOLS: usize>($($arg: $type),*) $(-> $ret)? {
                let count = if TOOLS == MAX_TOOLS { tool_count() } else { TOOLS };
                let mut context = Context::default();
                $($arg.add_to(&mut context);)*
                let mut answers = [<($($ret)?) as Answer>::NONE; TOOLS];
                each_tool::<TOOLS, _>(
                    &TABLES[1..1 + count],
                    Function::$name,
                    context,
                    // SAFETY: the client's arguments follow NVTX's rules.
                    |translator| Some(unsafe { ($($arg.translate(translator)?,)*) }),
                    |tool, callback, ($($arg,)*)| {
                        // SAFETY: a tool puts a callback of this type into this slot.
                        let answer = unsafe { transmute::<usize, signature::$name>(callback)($($arg),*) };
                        answers[tool] = answer.to_bits();
                    },
                );
                guard(Unhandled::RESULT, || {
                    if ends_a_life(Function::$name) {
                        // SAFETY: the client's arguments follow NVTX's rules.
                        $(unsafe { $arg.release() };)*
                    }
                    Answer::merge(Function::$name, &answers[..count])
                })
            }
        )*)*

        const FORWARDING: Callbacks = Callbacks { $($($name: Some($name::<MAX_TOOLS>),)*)* };
    };
}
for_each_function!(define_forwarding);

/// Nearly always there are two tools, and then the frequent calls have code of their own.
fn callbacks() -> Callbacks {
    if tool_count() != 2 {
        return CALLBACKS;
    }
    Callbacks {
        nvtxRangePushA: Some(nvtxRangePushA::<2>),
        nvtxRangePushEx: Some(nvtxRangePushEx::<2>),
        nvtxRangePop: Some(nvtxRangePop::<2>),
        nvtxRangeStartA: Some(nvtxRangeStartA::<2>),
        nvtxRangeStartEx: Some(nvtxRangeStartEx::<2>),
        nvtxRangeEnd: Some(nvtxRangeEnd::<2>),
        nvtxDomainRangePushEx: Some(nvtxDomainRangePushEx::<2>),
        nvtxDomainRangePop: Some(nvtxDomainRangePop::<2>),
        nvtxDomainRangeStartEx: Some(nvtxDomainRangeStartEx::<2>),
        nvtxDomainRangeEnd: Some(nvtxDomainRangeEnd::<2>),
        ..CALLBACKS
    }
}

/// Forwards a registration, and keeps what later payloads can only be read with.
macro_rules! noting {
    ($function:ident, $attributes:ty, |$given:ident| $borrow:expr, $note:path) => {{
        unsafe extern "C-unwind" fn register(
            domain: nvtxDomainHandle_t,
            $given: *const $attributes,
        ) -> u64 {
            // SAFETY: the client's arguments follow NVTX's rules.
            let id = unsafe { $function::<MAX_TOOLS>(domain, $given) };
            // SAFETY: as above.
            guard(None, || unsafe { $borrow }.first().map(|given| $note(domain as u64, id, given)));
            id
        }
        Some(register)
    }};
}

const CALLBACKS: Callbacks = Callbacks {
    nvtxPayloadSchemaRegister: noting!(
        nvtxPayloadSchemaRegister,
        nvtxPayloadSchemaAttr_t,
        |given| Array::one(given),
        payloads::note_schema
    ),
    nvtxPayloadEnumRegister: noting!(
        nvtxPayloadEnumRegister,
        nvtxPayloadEnumAttr_t,
        |given| Array::one(given),
        payloads::note_enum
    ),
    nvtxCounterRegister: noting!(
        nvtxCounterRegister,
        nvtxCounterAttr_t,
        |given| Array::sized(given),
        payloads::note_counter
    ),
    nvtxMemRegionsRegister: Some(register_regions),
    ..FORWARDING
};

/// Each tool writes its handles into the client's array in turn, and ours replace them at the end.
unsafe extern "C-unwind" fn register_regions(
    domain: nvtxDomainHandle_t,
    given: *const nvtxMemRegionsRegisterBatch_t,
) {
    // SAFETY: the client's arguments follow NVTX's rules.
    let (out, count) = match unsafe { Array::sized(given) }.first() {
        Some(batch) if !batch.regionHandleElementsOut.is_null() => {
            (batch.regionHandleElementsOut, batch.regionCount)
        }
        _ => (std::ptr::dangling_mut(), 0),
    };
    // The caller may be `malloc`, with a region or two.
    let (mut few, mut many) = ([PerTool::default(); 4], Vec::new());
    let handles = match few.get_mut(..count) {
        Some(few) => few,
        None if many.try_reserve_exact(count).is_err() => return,
        None => {
            many.resize(count, PerTool::default());
            &mut many[..]
        }
    };
    each_tool::<MAX_TOOLS, _>(
        &TABLES[1..1 + tool_count()],
        Function::nvtxMemRegionsRegister,
        Context::default(),
        // SAFETY: the client's arguments follow NVTX's rules.
        |translator| unsafe { domain.translate(translator).zip(given.translate(translator)) },
        // SAFETY: `out` has room for `count`, and a tool puts a callback of this type into this slot.
        |tool, callback, (domain, given)| unsafe {
            out.write_bytes(0, count);
            transmute::<usize, signature::nvtxMemRegionsRegister>(callback)(domain, given);
            for (index, values) in handles.iter_mut().enumerate() {
                values[tool] = out.add(index).read() as u64;
            }
        },
    );
    for (index, values) in handles.iter().enumerate() {
        let id = guard(0, || ids::issue(&values[..tool_count()], Life::UntilReleased));
        // SAFETY: `out` has room for `count`.
        unsafe { out.add(index).write(id as _) };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_costs_one_tool_one_call() {
        let tables = [const { Table::new() }; 3];
        for (table, callback) in tables.iter().zip(100..) {
            table.set_gate(Module::Core, true);
            table.set_callback(Function::nvtxMarkA, callback);
        }
        let mut calls = Vec::new();
        each_tool::<MAX_TOOLS, _>(
            &tables,
            Function::nvtxMarkA,
            Context::default(),
            |translator| Some(["first", "", "third"][translator.tool].split_at(1).1),
            |_, callback, argument| calls.push((callback, argument)),
        );
        assert_eq!(calls, [(100, "irst"), (102, "hird")]);
    }
}

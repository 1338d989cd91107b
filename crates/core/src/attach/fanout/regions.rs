//! The memory extension, whose region handles travel in arrays, both ways.

use super::arguments::Argument;
use super::ids::{self, Life};
use super::structs::{holds_ids, message};
use super::translator::{HoldsIds, Translator};
use super::{FORWARDING, PerTool, each_tool};
use crate::abi::*;

fn region(kind: u32, region: &mut nvtxMemRegionRef_t, translator: &Translator) {
    if kind == NVTX_MEM_REGION_REF_TYPE_HANDLE {
        // SAFETY: the kind says that this member is set.
        translator.handle(unsafe { &mut region.handle });
    }
}

holds_ids! {
    nvtxMemHeapDesc_t => |heap, translator| {
        message(heap.messageType as i32, &mut heap.message, translator);
    }
    nvtxMemRegionsRegisterBatch_t => |batch, translator| {
        translator.handle(&mut batch.heap);
    }
    nvtxMemRegionRef_t => |reference, translator| {
        translator.handle(&mut reference.handle);
    }
    nvtxMemRegionsUnregisterBatch_t => |batch, translator| {
        if batch.refType == NVTX_MEM_REGION_REF_TYPE_HANDLE {
            batch.refElements =
                translator.array(batch.refElements, batch.refCount, batch.refElementSize)?;
        }
    }
    nvtxMemRegionNameDesc_t => |name, translator| {
        region(name.regionRefType, &mut name.region, translator);
        message(name.nameType as i32, &mut name.name, translator);
    }
    nvtxMemRegionsNameBatch_t => |batch, translator| {
        batch.regionElements =
            translator.array(batch.regionElements, batch.regionCount, batch.regionElementSize)?;
    }
    nvtxMemPermissionsAssignRegionDesc_t => |rights, translator| {
        region(rights.regionRefType, &mut rights.region, translator);
    }
    nvtxMemPermissionsAssignBatch_t => |batch, translator| {
        translator.handle(&mut batch.permissions);
        batch.regionElements =
            translator.array(batch.regionElements, batch.regionCount, batch.regionElementSize)?;
    }
}

/// A batch that is at least as large as we know it.
///
/// # Safety
/// `batch` is NULL or a struct of the memory extension that starts with its size.
unsafe fn whole<'a, T>(batch: *const T) -> Option<(&'a T, usize)> {
    // SAFETY: the caller's promise: `structSize` is the second `uint16_t`.
    unsafe {
        let size = usize::from(batch.cast::<[u16; 2]>().as_ref()?[1]);
        (size >= size_of::<T>()).then(|| (&*batch, size))
    }
}

impl Argument for *const nvtxMemRegionsUnregisterBatch_t {
    unsafe fn translate(self, translator: &mut Translator) -> Option<Self> {
        // SAFETY: the caller's promise.
        unsafe { whole(self).map_or(Some(self), |(_, size)| translator.array(self, 1, size)) }
    }

    unsafe fn release(self) {
        // SAFETY: the caller's promise.
        unsafe {
            let Some((batch, _)) = whole(self) else { return };
            let has_handles = batch.refType == NVTX_MEM_REGION_REF_TYPE_HANDLE
                && batch.refElementSize >= size_of::<u64>()
                && !batch.refElements.is_null();
            for index in (0..batch.refCount).take_while(|_| has_handles) {
                let reference = batch.refElements.byte_add(index * batch.refElementSize);
                ids::release(reference.cast::<u64>().read_unaligned());
            }
        }
    }
}

/// `nvtxMemRegionsRegister`. Each tool writes its handles into the client's array in turn, and
/// ours replace them at the end.
pub unsafe extern "C-unwind" fn register(
    domain: nvtxDomainHandle_t,
    desc: *const nvtxMemRegionsRegisterBatch_t,
) {
    // SAFETY: the client's arguments follow NVTX's rules, and a tool puts a callback of this type
    // into this slot.
    unsafe {
        let Some((batch, _)) = whole(desc).filter(|(b, _)| !b.regionHandleElementsOut.is_null())
        else {
            return FORWARDING.nvtxMemRegionsRegister.into_iter().for_each(|f| f(domain, desc));
        };
        let (out, count) = (batch.regionHandleElementsOut, batch.regionCount);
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
        let function = Function::nvtxMemRegionsRegister;
        each_tool(function, &mut PerTool::default(), &mut |callback, translator| {
            let callback =
                std::mem::transmute::<usize, signature::nvtxMemRegionsRegister>(callback);
            out.write_bytes(0, count);
            callback(domain.translate(translator)?, desc.translate(translator)?);
            for (index, values) in handles.iter_mut().enumerate() {
                values[translator.tool] = out.add(index).read() as u64;
            }
            None
        });
        for (index, values) in handles.iter().enumerate() {
            out.add(index).write(ids::issue(values, Life::UntilReleased) as _);
        }
    }
}

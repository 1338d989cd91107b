//! The parts of the headers that derive from the list of functions. Declarations are written as
//! Rust first, for cbindgen to translate.

use crate::abi::{Function, Module, NVTXIDE_SLOTS, for_each_function};
use crate::bindgen::to_c;

pub struct Signature {
    pub function: Function,
    pub docs: &'static [&'static str],
    /// Name and Rust type.
    arguments: &'static [(&'static str, &'static str)],
    /// A Rust type, or empty.
    result: &'static str,
}

macro_rules! define_signatures {
    ($($module:ident { $(
        $(#[doc = $doc:literal])* $id:literal $name:ident($($arg:ident: $type:ty),*) $(-> $ret:ty)?;
    )* })*) => {
        pub static SIGNATURES: &[Signature] = &[$($(Signature {
            function: Function::$name,
            docs: &[$($doc),*],
            arguments: &[$((stringify!($arg), stringify!($type))),*],
            result: stringify!($($ret)?),
        },)*)*];
    };
}
for_each_function!(define_signatures);

impl Signature {
    pub fn name(&self) -> &'static str {
        self.function.name()
    }

    /// The module's name, except that the memory module is split over two headers.
    pub fn group(&self) -> String {
        if self.name().starts_with("nvtxMemCuda") {
            "MemCudaRt".into()
        } else {
            format!("{:?}", self.function.module())
        }
    }

    /// `(arguments) -> result` in Rust.
    fn rust(&self) -> String {
        let arguments: Vec<_> = self.arguments.iter().map(|(n, ty)| format!("{n}: {ty}")).collect();
        let arrow = if self.result.is_empty() { "" } else { " -> " };
        format!("({}){arrow}{}", arguments.join(", "), self.result)
    }
}

/// The functions of the groups named in `groups`.
pub fn select(groups: &str) -> Vec<&'static Signature> {
    let of = |group| SIGNATURES.iter().filter(move |signature| signature.group() == group);
    groups.split(' ').flat_map(of).collect()
}

fn each(signatures: &[&Signature], text: impl Fn(&Signature) -> String) -> String {
    signatures.iter().map(|signature| text(signature)).collect()
}

fn without_blank_lines(text: &str) -> String {
    text.replace("\n\n", "\n")
}

pub fn prototypes(signatures: &[&Signature]) -> String {
    let c = to_c(&each(signatures, |signature| {
        let docs: String = signature.docs.iter().map(|line| format!("///{line}\n")).collect();
        let (name, rest) = (signature.name(), signature.rust());
        format!("{docs}#[unsafe(no_mangle)]\npub extern \"C\" fn {name}{rest} {{}}\n")
    }));
    signatures.iter().fold(c, |c, signature| {
        c.replace(&format!(" {}(", signature.name()), &format!(" NVTX_API {}(", signature.name()))
    })
}

pub fn definitions(signatures: &[&Signature]) -> String {
    let prototypes = prototypes(signatures);
    each(signatures, |signature| {
        let name = signature.name();
        let is_its =
            |line: &&str| line.starts_with("NVTX_DECLSPEC") && line.contains(&format!("{name}("));
        let head = prototypes.lines().find(is_its).unwrap().trim_end_matches(';');
        let names: Vec<_> = signature.arguments.iter().map(|(name, _)| *name).collect();
        let (module, id) = (module_macro(signature.function.module()), signature.function.id());
        let call = format!("{module}, {id}, {name}_impl_fntype, ({})", names.join(", "));
        let body = match signature.result {
            "" => format!("NVTXIDE_CALL({call})"),
            "c_int" => format!("NVTXIDE_RETURN({call}, NVTX_NO_PUSH_POP_TRACKING)"),
            "u8" | "u64" | "i64" | "nvtxRangeId_t" => format!("NVTXIDE_RETURN({call}, 0)"),
            _ => format!("NVTXIDE_RETURN({call}, NVTX_NULLPTR)"),
        };
        // With NVTX_DISABLE nothing else uses the arguments.
        let uses: String = names.iter().map(|name| format!("    (void){name};\n")).collect();
        format!("\n{head} {{\n{uses}    {body}\n}}\n")
    })
}

fn typedefs(signatures: &[&Signature], suffix: &str, adapt: impl Fn(String) -> String) -> String {
    let c = without_blank_lines(&to_c(&each(signatures, |signature| {
        let (name, rest) = (signature.name(), adapt(signature.rust()));
        format!("pub type {name}_{suffix} = extern \"C\" fn{rest};\n")
    })));
    // The extensions' callbacks have the compiler's own calling convention.
    let is_core = signatures[0].function.module().extension().is_none();
    if is_core { c.replace("(*nvtx", "(NVTX_API *nvtx") } else { c }
}

pub fn callback_types(signatures: &[&Signature]) -> String {
    typedefs(signatures, "impl_fntype", |rust| rust)
}

/// Callback types that use the `nvtx_` stand-ins for the types of other headers.
pub fn fake_callback_types(signatures: &[&Signature]) -> String {
    typedefs(signatures, "fakeimpl_fntype", |rust| {
        [" CU", " cuda", " cl_", " nvtxSyncUser"]
            .iter()
            .fold(rust, |rust, start| rust.replace(start, &format!(" nvtx_{}", start.trim())))
    })
}

/// An enum for a core module, macros for an extension.
pub fn callback_ids(signatures: &[&Signature]) -> String {
    let module = signatures[0].function.module();
    if module.extension().is_some() {
        return without_blank_lines(&to_c(&each(signatures, |signature| {
            let (name, id) = (signature.name(), signature.function.id());
            format!("pub const NVTX3EXT_CBID_{name}: u32 = {id};\n")
        })));
    }
    let name = format!("{module:?}").replace("OpenCl", "OpenCL");
    let prefix = format!("NVTX_CBID_{}", name.to_uppercase());
    let ids = each(signatures, |signature| {
        format!("{prefix}_{} = {},", &signature.name()["nvtx".len()..], signature.function.id())
    });
    to_c(&format!(
        "#[repr(C)]\npub enum NvtxCallbackId{name} {{ {prefix}_INVALID = 0, {ids}
         {prefix}_SIZE = {}, {prefix}_FORCE_INT = 0x7fffffff }}",
        module.size()
    ))
}

/// `nvtxMark` and the like, which stand for the narrow or the wide function.
pub fn generic_names(signatures: &[&Signature]) -> String {
    let [wide, narrow] = ['W', 'A'].map(|suffix| {
        each(signatures, |signature| match signature.name().strip_suffix(suffix) {
            Some(stem) => format!("#define {stem} {stem}{suffix}\n"),
            None => String::new(),
        })
    });
    format!("#ifdef UNICODE\n{wide}#else\n{narrow}#endif\n")
}

/// Struct members that lie over the slots of an `nvtxideTable`. The functions are in table order.
pub fn slot_names(signatures: &[&Signature]) -> String {
    let mut members = String::new();
    let mut next = 0;
    for signature in signatures {
        let index = signature.function.module() as usize * NVTXIDE_SLOTS + signature.function.id();
        if index > next {
            members += &format!("    NvtxFunctionPointer before{index}[{}];\n", index - next);
        }
        members += &format!("    {0}_fakeimpl_fntype {0}_impl_fnptr;\n", signature.name());
        next = index + 1;
    }
    members
}

fn module_macro(module: Module) -> String {
    format!("NVTXIDE_MODULE_{module:?}").to_uppercase()
}

pub fn module_numbers() -> String {
    let modules = Module::CORE.into_iter().chain(Module::EXTENSIONS);
    let numbers: String =
        modules.map(|m| format!("#define {} {}\n", module_macro(m), m as u32)).collect();
    let extensions = Module::EXTENSIONS
        .map(|module| module.extension().unwrap())
        .map(|e| format!("{{{}, {:#06x}, {}}}", e.module_id, e.compat_id, e.segment_id));
    format!(
        "{numbers}\n/* Module id, compatibility id and segment id of each extension. */\n\
         #define NVTXIDE_EXTENSIONS {{{}}}\n\
         #define NVTXIDE_ID_IS_ENABLED {}\n",
        extensions.join(", "),
        Function::nvtxDomainIsEnabled.id()
    )
}

//! Which module and slot each NVTX function has, and what it returns with no tool.

use super::*;

/// A group of functions with its own slots. The first six are `NvtxCallbackModule`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Module {
    Core = 1,
    Cuda,
    OpenCl,
    CudaRt,
    Core2,
    Sync,
    Mem,
    Payload,
    Counters,
}

/// How an extension introduces itself to a tool.
#[derive(Clone, Copy)]
pub struct Extension {
    pub module_id: u16,
    pub compat_id: u16,
    pub segment_id: usize,
}

impl Module {
    /// The modules that `InitializeInjectionNvtx2` attaches to, all at once.
    pub const CORE: [Self; 6] =
        [Self::Core, Self::Cuda, Self::OpenCl, Self::CudaRt, Self::Core2, Self::Sync];
    /// The modules that `InitializeInjectionNvtxExtension` attaches to, one by one.
    pub const EXTENSIONS: [Self; 3] = [Self::Mem, Self::Payload, Self::Counters];

    pub fn from_number(number: u32) -> Option<Self> {
        Self::CORE.into_iter().chain(Self::EXTENSIONS).find(|module| *module as u32 == number)
    }

    pub fn from_extension_id(module_id: u16) -> Option<Self> {
        let has_id = |module: &Self| module.extension().is_some_and(|e| e.module_id == module_id);
        Self::EXTENSIONS.into_iter().find(has_id)
    }

    pub const fn extension(self) -> Option<Extension> {
        let (module_id, compat_id, segment_id) = match self {
            Self::Mem => (NVTX_EXT_MODULEID_MEM, NVTX_EXT_COMPATID_MEM, 1),
            Self::Payload => (NVTX_EXT_PAYLOAD_MODULEID, NVTX_EXT_PAYLOAD_COMPATID, 0),
            Self::Counters => (NVTX_EXT_COUNTERS_MODULEID, NVTX_EXT_COUNTERS_COMPATID, 0),
            _ => return None,
        };
        Some(Extension { module_id, compat_id, segment_id })
    }

    pub fn functions(self) -> impl Iterator<Item = Function> {
        Function::ALL.iter().copied().filter(move |function| function.module() == self)
    }

    /// One more than the highest callback id.
    pub fn size(self) -> usize {
        self.functions().map(|function| function.id() + 1).max().unwrap_or(0)
    }
}

macro_rules! define_function {
    ($($module:ident { $($(#[$doc:meta])* $id:literal $name:ident $args:tt $(-> $ret:ty)?;)* })*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Function {
            $($($name,)*)*
        }

        impl Function {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];

            pub const fn module(self) -> Module {
                match self {
                    $($(Self::$name)|* => Module::$module,)*
                }
            }

            /// The callback id within the module.
            pub const fn id(self) -> usize {
                match self {
                    $($(Self::$name => $id,)*)*
                }
            }

            pub const fn name(self) -> &'static str {
                match self {
                    $($(Self::$name => stringify!($name),)*)*
                }
            }
        }
    };
}
for_each_function!(define_function);

/// The result of a call that no tool handles. The return type alone decides it.
pub trait Unhandled {
    const RESULT: Self;
}

macro_rules! unhandled {
    ($($type:ty => $result:expr),*) => {
        $(impl Unhandled for $type {
            const RESULT: Self = $result;
        })*
    };
}
unhandled!(() => (), c_int => NVTX_NO_PUSH_POP_TRACKING, u8 => 0, u64 => 0, i64 => 0);

impl<T> Unhandled for *mut T {
    const RESULT: Self = std::ptr::null_mut();
}

//! Compiling a program against one NVTX or another.

use crate::{Run, command, dep, is_emulated, prefix, repo};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Which NVTX a program is built with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nvtx {
    /// Our headers and `libnvtxide.so`.
    Shared,
    /// Our headers and `libnvtxide.a`.
    Static,
    /// Our headers by their second path, and no library.
    HeaderOnly,
    /// Our headers, and no library: for dlopen, `NVTX_DISABLE` and tools.
    Unlinked,
    /// NVIDIA's header-only build of CUDA 13.5, the release that we match.
    Nvidia,
    /// NVIDIA's header-only build of CUDA 13.4.
    Nvidia134,
    /// NVIDIA's header-only build of CUDA 12.9.
    Nvidia129,
    /// Plain declarations and NVIDIA's `libnvtx3interop.so.1`.
    NvidiaInterop,
    /// NVTX 2 headers and NVIDIA's `libnvToolsExt.so.1`.
    NvidiaV2,
}

impl Nvtx {
    /// Every way to build with our headers.
    pub const OURS: [Self; 3] = [Self::Shared, Self::Static, Self::HeaderOnly];

    pub fn include_dir(self) -> PathBuf {
        match self {
            Self::Shared | Self::Static | Self::Unlinked => prefix("include"),
            Self::HeaderOnly => prefix("share/nvtxide/header-only"),
            Self::Nvidia | Self::NvidiaInterop => dep("nvidia-latest/13.5/nvidia/cu13/include"),
            Self::Nvidia134 => dep("nvidia/13.4/nvidia/cu13/include"),
            Self::Nvidia129 => dep("nvidia/12.9/nvidia/nvtx/include"),
            Self::NvidiaV2 => dep("nvidia/12.8/nvidia/nvtx/include"),
        }
    }

    pub fn library(self) -> Option<PathBuf> {
        let nvidia = |recipe, path| {
            dep(if is_emulated() { "extra-aarch64/nvidia" } else { recipe }).join(path)
        };
        match self {
            Self::Shared => Some(prefix("lib/libnvtxide.so")),
            Self::Static => Some(prefix("lib/libnvtxide.a")),
            Self::NvidiaInterop => {
                Some(nvidia("nvidia-latest", "13.5/nvidia/cu13/lib/libnvtx3interop.so.1"))
            }
            Self::NvidiaV2 => Some(nvidia("nvidia", "12.8/nvidia/nvtx/lib/libnvToolsExt.so.1")),
            Self::HeaderOnly
            | Self::Unlinked
            | Self::Nvidia
            | Self::Nvidia134
            | Self::Nvidia129 => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Compiler {
    /// `CC` or `CXX`.
    User,
    Gcc,
    Clang,
}

impl Compiler {
    /// The compilers that the headers promise to work with.
    pub const BOTH: [Self; 2] = [Self::Gcc, Self::Clang];

    pub fn command(self, cpp: bool) -> Command {
        match (self, cpp) {
            (Self::Gcc, false) => command("gcc"),
            (Self::Gcc, true) => command("g++"),
            (Self::Clang, false) => command("clang"),
            (Self::Clang, true) => command("clang++"),
            (Self::User, _) => {
                let mut build = cc::Build::new();
                build.cargo_metadata(false).target(env!("TARGET")).host(env!("TARGET"));
                command(build.opt_level(2).cpp(cpp).get_compiler().path())
            }
        }
    }
}

/// One compiler run. The default is `-O2 -Wall -Wextra -Werror`; later flags override it.
#[derive(Clone, Debug)]
pub struct Build {
    source: PathBuf,
    nvtx: Nvtx,
    compiler: Compiler,
    args: Vec<OsString>,
}

impl Build {
    /// `source` is absolute or relative to the checkout. Its extension picks the language.
    pub fn new(source: impl AsRef<Path>, nvtx: Nvtx) -> Self {
        Self { source: repo(source), nvtx, compiler: Compiler::User, args: Vec::new() }
    }

    pub fn compiler(mut self, compiler: Compiler) -> Self {
        self.compiler = compiler;
        self
    }

    /// A flag, or a further source, object or library.
    pub fn arg(self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.args.extend(args.into_iter().map(|arg| arg.as_ref().to_owned()));
        self
    }

    /// Makes the CUDA and OpenCL headers available.
    pub fn with_cuda(self) -> Self {
        self.arg("-isystem")
            .arg(dep("nvidia/cuda/nvidia/cu13/include"))
            .arg("-DCL_TARGET_OPENCL_VERSION=300")
    }

    /// The compiler command, with no output named and nothing linked.
    pub fn command(&self) -> Command {
        let mut compile = self.compiler.command(self.source.extension() == Some("cpp".as_ref()));
        compile.args(["-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-I"]);
        compile.arg(self.nvtx.include_dir());
        match self.nvtx {
            Nvtx::NvidiaInterop => compile.arg("-DNVTX_NO_IMPL"),
            Nvtx::NvidiaV2 => compile.arg("-DNVTX_SUPPRESS_V2_DEPRECATION_WARNING"),
            _ => &mut compile,
        };
        compile.arg(&self.source).args(&self.args);
        compile
    }

    /// Builds an executable in the folder `out`.
    #[track_caller]
    pub fn program(&self, out: impl AsRef<Path>) -> PathBuf {
        self.output(self.link_command(), out.as_ref(), "")
    }

    /// Builds a shared library in the folder `out`.
    #[track_caller]
    pub fn shared_library(self, out: impl AsRef<Path>) -> PathBuf {
        let build = self.args(["-shared", "-fPIC"]);
        build.output(build.link_command(), out.as_ref(), ".so")
    }

    /// Builds an object file in the folder `out`.
    #[track_caller]
    pub fn object(self, out: impl AsRef<Path>) -> PathBuf {
        let build = self.arg("-c");
        build.output(build.command(), out.as_ref(), ".o")
    }

    fn link_command(&self) -> Command {
        let mut link = self.command();
        if let Some(library) = self.nvtx.library() {
            // As the CMake targets and pkg-config do, since the headers refer to it only weakly.
            link.arg("-Wl,--push-state,--no-as-needed").arg(&library).arg("-Wl,--pop-state");
            link.args(["-Xlinker", "-rpath", "-Xlinker"]);
            link.arg(library.parent().unwrap());
        }
        link.arg("-ldl");
        link
    }

    #[track_caller]
    fn output(&self, mut compile: Command, out: &Path, suffix: &str) -> PathBuf {
        let mut name = self.source.file_stem().unwrap().to_owned();
        name.push(suffix);
        let path = tempfile::tempdir_in(out).unwrap().keep().join(name);
        compile.arg("-o").arg(&path).succeed();
        path
    }
}

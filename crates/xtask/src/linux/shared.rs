//! The shared library under each of its names.
//!
//! Each is a whole copy, since users and auditwheel copy one file alone. NVIDIA's libraries version
//! their symbols with their own SONAME, and programs that were linked to them ask for that version.

use crate::Result;
use crate::process::Run;
use crate::tree::Builder;
use std::fs;
use std::path::Path;

pub struct Linker<'a> {
    builder: &'a Builder,
    rust_archive: &'a Path,
    link_flags: &'a [String],
}

impl<'a> Linker<'a> {
    pub fn new(builder: &'a Builder, rust_archive: &'a Path, flags: &'a [String]) -> Result<Self> {
        let source = builder.source("crates/xtask/src/linux/any_libc.c");
        builder.cc().args(["-c", "-fPIC", "-fexceptions", "-O1"]).arg(source).run()?;
        Ok(Self { builder, rust_archive, link_flags: flags })
    }

    pub fn link(&self, soname: &str, folder: &Path) -> Result {
        let version = if soname.starts_with("libnvtxide") { "" } else { soname };
        let exports = format!("{version} {{ global: nvtx*; InitializeInjection*; local: *; }};");
        fs::write(self.builder.scratch.path().join("exports.map"), exports)?;

        let mut cc = self.builder.cc();
        cc.args(self.link_flags).args(["-shared", "-o"]).arg(folder.join(soname));
        // nodelete: tools and thread destructors keep pointers into the library after a dlclose.
        cc.arg(format!("-Wl,-soname,{soname},--version-script=exports.map,-z,nodelete"));
        cc.arg(
            "-Wl,-Bsymbolic-functions,-z,relro,-z,now,-z,noexecstack,--gc-sections,--strip-debug",
        );
        cc.args(["-Wl,--undefined=nvtxideResolve", "any_libc.o"]).arg(self.rust_archive);
        // `-lc` would add glibc's loader to the needed files, which musl's loader cannot find.
        cc.args(["-nodefaultlibs", "-Wl,--as-needed", "-lpthread", "-ldl", "-lm", "-l:libc.so.6"]);
        cc.args(["-l:libc_nonshared.a", "-lgcc"]).run()
    }
}

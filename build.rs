//! The link flags of the shared library.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libnvtxide.so.1");
        // Tools and thread destructors keep pointers into the library after a dlclose.
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}

fn main() {
    cxx_build::bridge("src/lib.rs")
        .files(["src/batch.cpp", "src/old_systems.cpp", "src/trace.cpp"])
        .includes(["src", "../../c/include"])
        .std("c++17")
        .compile("nvtxide-trace-cpp");
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rerun-if-changed=../../c/include/nvtxide/trace.hpp");
}

fn main() {
    // `cc` needs the triple at test time, when cargo no longer sets it.
    println!("cargo::rustc-env=TARGET={}", std::env::var("TARGET").unwrap());
}

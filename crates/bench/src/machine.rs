//! The hardware and the compiler that the figures hold for.

use nvtxide_tests::{Compiler, Run};
use std::fs::read_to_string;

pub fn cores() -> usize {
    std::thread::available_parallelism().unwrap().get()
}

pub fn clock_source() -> String {
    let name = read_to_string("/sys/devices/system/clocksource/clocksource0/current_clocksource");
    name.unwrap_or_default().trim().to_owned()
}

pub fn describe() -> String {
    let cpu = read_to_string("/proc/cpuinfo").unwrap();
    let field = |name: &str| {
        let mut fields = cpu.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(key, _)| key.trim() == name).map_or("unknown", |(_, value)| value.trim())
    };
    let is_virtual = field("flags").contains("hypervisor");
    let compiler = Compiler::User.command(false).arg("--version").succeed().stdout;
    format!(
        "- CPU: {} cores of {}, family {}{}\n- Kernel's clock source: {}\n- Compiler: {}, at `-O2`\n",
        cores(),
        field("model name"),
        field("cpu family"),
        if is_virtual { ", in a virtual machine" } else { "" },
        clock_source(),
        compiler.lines().next().unwrap(),
    )
}

//! One pointer per thread, for the hot path. It has no destructor, so it works during exit.

use std::sync::atomic::AtomicPtr;

// Rust's own thread-locals cost an ordinary call on x86-64, around which the caller must save its
// registers. A TLS descriptor, the default on aarch64, spares that, and unlike the initial-exec
// model it cannot make `dlopen` fail.
#[cfg(target_arch = "x86_64")]
std::arch::global_asm!(
    ".pushsection .tbss.nvtxide_thread_word, \"awT\", @nobits",
    ".balign 8",
    ".globl nvtxide_thread_word",
    ".hidden nvtxide_thread_word",
    ".type nvtxide_thread_word, @object",
    ".size nvtxide_thread_word, 8",
    "nvtxide_thread_word:",
    ".zero 8",
    ".popsection",
);

/// Valid while the calling thread lives, and NULL at first.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn thread_word() -> *const AtomicPtr<()> {
    let address;
    // SAFETY: this is the x86-64 psABI's sequence for a TLS descriptor, which keeps every register
    // but rax. glibc before 2.40 fails to keep the vector registers.
    unsafe {
        std::arch::asm!(
            "lea nvtxide_thread_word@tlsdesc(%rip), %rax",
            "call *nvtxide_thread_word@tlscall(%rax)",
            "add %fs:0, %rax",
            out("rax") address,
            out("xmm0") _, out("xmm1") _, out("xmm2") _, out("xmm3") _,
            out("xmm4") _, out("xmm5") _, out("xmm6") _, out("xmm7") _,
            out("xmm8") _, out("xmm9") _, out("xmm10") _, out("xmm11") _,
            out("xmm12") _, out("xmm13") _, out("xmm14") _, out("xmm15") _,
            options(att_syntax),
        );
    }
    address
}

/// Valid while the calling thread lives, and NULL at first.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub fn thread_word() -> *const AtomicPtr<()> {
    thread_local!(static WORD: AtomicPtr<()> = const { AtomicPtr::new(std::ptr::null_mut()) });
    WORD.with(std::ptr::from_ref)
}

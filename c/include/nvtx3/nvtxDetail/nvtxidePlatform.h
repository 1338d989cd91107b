/* Part of nvtxide. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
 * Generated with cbindgen by `make headers`: edit crates/abi/src or crates/headergen/templates. */

#if defined(NVTXIDE_AS_SYSTEM_HEADER) || (defined(NVTX_AS_SYSTEM_HEADER) && !defined(NVTXIDE_QUIETS_NVIDIAS_HEADERS))
#ifdef _MSC_VER
#pragma system_header
#else
#pragma GCC system_header
#endif
#endif

/* What the binding and the loader need from the compiler and the system. */

/* NVIDIA's header includes these, and programs rely on it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <sys/types.h>
#include <unistd.h>
#endif

#if defined(__GNUC__) || defined(__clang__)
#define NVTXIDE_LIKELY(condition) __builtin_expect(condition, 1)
#define NVTXIDE_LOAD(type, place, order) __atomic_load_n(place, __ATOMIC_##order)
#define NVTXIDE_STORE(type, place, value) __atomic_store_n(place, value, __ATOMIC_RELEASE)
#define NVTXIDE_CLAIM(place, value) __sync_bool_compare_and_swap(place, NVTX_NULLPTR, value)
#define NVTXIDE_UNUSED __attribute__((unused))
#else
#define NVTXIDE_LIKELY(condition) (condition)
#define NVTXIDE_LOAD(type, place, order) (*NVTX_STATIC_CAST(type const volatile*, place))
#define NVTXIDE_STORE(type, place, value) \
    do { \
        MemoryBarrier(); \
        *NVTX_STATIC_CAST(type volatile*, place) = (value); \
    } while (0)
#define NVTXIDE_CLAIM(place, value) (!InterlockedCompareExchangePointer(place, value, NVTX_NULLPTR))
#define NVTXIDE_UNUSED
#endif

/* For what runs once. `inline` keeps it out of files that call nothing, even at -O0, and `noinline`
 * out of their functions. Optimising it would cost each file that does call more than all the rest
 * of the header. */
#if defined(__clang__)
#define NVTXIDE_COLD NVTX_INLINE_STATIC __attribute__((cold, noinline, optnone))
#elif defined(__GNUC__) && !defined(__NVCOMPILER) && !defined(__INTEL_COMPILER)
#define NVTXIDE_COLD NVTX_INLINE_STATIC __attribute__((cold, noinline, optimize("O0")))
#elif defined(__GNUC__)
#define NVTXIDE_COLD NVTX_INLINE_STATIC __attribute__((noinline))
#else
#define NVTXIDE_COLD static __inline __declspec(noinline)
#endif

#ifdef _WIN32

typedef wchar_t nvtxideChar;
typedef HMODULE nvtxideLibrary;
typedef FARPROC nvtxideSymbol;
#define NVTXIDE_TEXT(text) L##text
#define NVTXIDE_TEXT_FORMAT "%ls"
#define NVTXIDE_LIBRARY_NAMES {L"nvtxide.dll", L"nvToolsExt64_1.dll"}
#define NVTXIDE_GETENV(name) _wgetenv(name)
#define NVTXIDE_OPEN(path) LoadLibraryW(path)
#define NVTXIDE_CLOSE(library) FreeLibrary(library)
/* LOAD_LIBRARY_SEARCH_*, which <windows.h> hides from programs for older systems. */
#define NVTXIDE_SEARCH_DLL_LOAD_DIR 0x100
#define NVTXIDE_SEARCH_USER_DIRS 0x400
#define NVTXIDE_SEARCH_SYSTEM32 0x800
#define NVTXIDE_SEARCH_DEFAULT_DIRS 0x1000
#define NVTXIDE_OPEN_CUDA_DRIVER() \
    LoadLibraryExW(L"nvcuda.dll", NVTX_NULLPTR, NVTXIDE_SEARCH_SYSTEM32 | NVTXIDE_SEARCH_USER_DIRS)
#define NVTXIDE_EXISTS(path) (GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES)
#define NVTXIDE_LENGTH(text) wcslen(text)
#define NVTXIDE_LOOK_UP(library, name) GetProcAddress(library, name)
#define NVTXIDE_WHOLE_PROCESS GetModuleHandleW(NVTX_NULLPTR)
#define NVTXIDE_TAKE_ERROR() (GetLastError() ? "it does not load, or has no entry point" : NVTX_NULLPTR)
#define NVTXIDE_PROCESS_ID() GetCurrentProcessId()
#define NVTXIDE_SECONDS() (GetTickCount() / 1000)
#define NVTXIDE_YIELD() SwitchToThread()

#else

#include <time.h>

typedef char nvtxideChar;
typedef void* nvtxideLibrary;
typedef void* nvtxideSymbol;
#define NVTXIDE_TEXT(text) text
#define NVTXIDE_TEXT_FORMAT "%s"
#define NVTXIDE_LIBRARY_NAMES {"libnvtxide.so.1", "libnvToolsExt.so.1", "libnvtx3interop.so.1"}
#define NVTXIDE_OPEN(path) dlopen(path, RTLD_LAZY)
#define NVTXIDE_CLOSE(library) dlclose(library)
#define NVTXIDE_OPEN_CUDA_DRIVER() NVTXIDE_OPEN("libcuda.so.1")
#define NVTXIDE_EXISTS(path) (access(path, F_OK) == 0)
#define NVTXIDE_LENGTH(text) strlen(text)
#define NVTXIDE_LOOK_UP(library, name) dlsym(library, name)
#define NVTXIDE_TAKE_ERROR() dlerror()
#define NVTXIDE_PROCESS_ID() NVTX_STATIC_CAST(unsigned long, getpid())
#define NVTXIDE_SECONDS() NVTX_STATIC_CAST(unsigned long, time(NVTX_NULLPTR))
#define NVTXIDE_YIELD() sched_yield()

#if defined(RTLD_DEFAULT) && !defined(__GLIBC__)
#define NVTXIDE_WHOLE_PROCESS RTLD_DEFAULT
#else
#define NVTXIDE_WHOLE_PROCESS NVTX_NULLPTR
#endif

/* A privileged program has no settings: they name code to run and files to write. */
#if defined(__linux__) && !defined(__UCLIBC__)
/* <sys/auxv.h> would bring the thousands of macros of <elf.h> into the program. */
#ifdef __cplusplus
extern "C" {
#endif
NVTX_DYNAMIC_EXPORT unsigned long nvtxideAuxiliaryValue(unsigned long type) __asm__("getauxval");
#ifdef __cplusplus
}
#endif
#define NVTXIDE_AT_SECURE 23
#define NVTXIDE_GETENV(name) (nvtxideAuxiliaryValue(NVTXIDE_AT_SECURE) ? NVTX_NULLPTR : getenv(name))
#else
#define NVTXIDE_GETENV(name) (getuid() != geteuid() || getgid() != getegid() ? NVTX_NULLPTR : getenv(name))
#endif

#endif

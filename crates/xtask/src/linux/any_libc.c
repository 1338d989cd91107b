/* Linked into the shared library, so that it needs no file but the C library and nothing that only
 * glibc has. The same file then loads on musl, and in a container without libgcc_s. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

#pragma GCC visibility push(hidden)

/* glibc's pthread_atfork is a static wrapper around a function that musl lacks. */
typedef void (*Handler)(void);
int __register_atfork(Handler, Handler, Handler, void*)
    __attribute__((weak, visibility("default")));

int pthread_atfork(Handler prepare, Handler parent, Handler child) {
    int (*musl)(Handler, Handler, Handler);
    if (__register_atfork)
        return __register_atfork(prepare, parent, child, NULL);
    musl = (int (*)(Handler, Handler, Handler))dlsym(RTLD_NEXT, "pthread_atfork");
    return musl(prepare, parent, child);
}

/* The process's unwinder, which is loaded at the first panic, as glibc loads it at the first
 * cancellation. A private copy would not understand the state of an exception from a tool. */
static void* unwinder(const char* name) {
    void* function = dlsym(RTLD_DEFAULT, name);
    if (!function)
        function = dlsym(dlopen("libgcc_s.so.1", RTLD_NOW), name);
    if (!function)
        abort();
    return function;
}

/* Their arguments and results are all words. Those that take fewer ignore the rest. */
#define FORWARD(name)                                                                              \
    uintptr_t name(uintptr_t a, uintptr_t b, uintptr_t c) {                                        \
        return ((uintptr_t(*)(uintptr_t, uintptr_t, uintptr_t))unwinder(#name))(a, b, c);          \
    }

FORWARD(_Unwind_DeleteException)
FORWARD(_Unwind_FindEnclosingFunction)
FORWARD(_Unwind_GetCFA)
FORWARD(_Unwind_GetDataRelBase)
FORWARD(_Unwind_GetIP)
FORWARD(_Unwind_GetIPInfo)
FORWARD(_Unwind_GetLanguageSpecificData)
FORWARD(_Unwind_GetRegionStart)
FORWARD(_Unwind_GetTextRelBase)
FORWARD(_Unwind_RaiseException)
FORWARD(_Unwind_Resume)
FORWARD(_Unwind_SetGR)
FORWARD(_Unwind_SetIP)
__attribute__((weak)) FORWARD(_Unwind_Backtrace)

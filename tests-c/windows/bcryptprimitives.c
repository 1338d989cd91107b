/* Wine 8 lacks this DLL of Windows 10, from which Rust's standard library takes random bytes. */
#include <windows.h>

BOOLEAN NTAPI SystemFunction036(void* bytes, ULONG count);

__declspec(dllexport) BOOL WINAPI ProcessPrng(void* bytes, SIZE_T count) {
    return SystemFunction036(bytes, (ULONG)count);
}

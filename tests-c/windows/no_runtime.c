/* For Microsoft's kind of linker, with none of its libraries. It declares the functions as the
 * headers of nvToolsExt64_1.dll did. */
__declspec(dllimport) int nvtxRangePushA(const char* name);
int nvtxRangePop(void);

int start(void) {
    nvtxRangePushA("linked");
    return nvtxRangePop();
}

// What a Windows program may do to the recorder. It runs the scenario named by its first argument.
#include <cassert>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <nvtx3/nvToolsExt.h>
#include <nvtx3/nvToolsExtPayload.h>
#include <process.h>
#include <string>
#include <windows.h>

namespace {

wchar_t** arguments;

void ranges(char const* name, int count) {
    while (count--) {
        nvtxRangePushA(name);
        nvtxRangePop();
    }
}

HANDLE start(void (*work)()) {
    auto run = [](void* work) -> DWORD {
        reinterpret_cast<void (*)()>(work)();
        return 0;
    };
    return CreateThread(nullptr, 0, run, reinterpret_cast<void*>(work), 0, nullptr);
}

void on_thread(void (*work)()) {
    HANDLE thread = start(work);
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

template <class Function> Function* look_up(HMODULE library, char const* name) {
    assert(library);
    return reinterpret_cast<Function*>(reinterpret_cast<void*>(GetProcAddress(library, name)));
}

void say(char const* line) {
    std::puts(line);
    std::fflush(stdout);
}

void steps() { ranges("step", 3); }

void work_until_the_end() {
    static LONG volatile finished;
    for (int thread = 0; thread < 3; thread++)
        start([] {
            ranges("other", 50000);
            InterlockedIncrement(&finished);
            Sleep(INFINITE);
        });
    ranges("main", 100000);
    while (finished < 3)
        Sleep(1);
    nvtxRangePushA("last");
}

void terminated() {
    work_until_the_end();
    TerminateProcess(GetCurrentProcess(), 9);
}

void crashed() {
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(
        [](EXCEPTION_POINTERS*) -> LONG { return EXCEPTION_EXECUTE_HANDLER; });
    work_until_the_end();
    *static_cast<int volatile*>(nullptr) = 0;
}

void types() {
    nvtxMarkW(L"\u03b1 \U0001f600");
    struct {
        long negative;
        unsigned long large;
        wchar_t text[4];
        long double precise;
        int last;
    } payload{-2, 4000000000u, L"\U0001f600b", 0.75L, 7};
    nvtxPayloadSchemaEntry_t entries[5] = {};
    uint64_t const kinds[] = {NVTX_PAYLOAD_ENTRY_TYPE_LONG, NVTX_PAYLOAD_ENTRY_TYPE_ULONG,
                              NVTX_PAYLOAD_ENTRY_TYPE_WCHAR, NVTX_PAYLOAD_ENTRY_TYPE_LONGDOUBLE,
                              NVTX_PAYLOAD_ENTRY_TYPE_INT};
    char const* const names[] = {"negative", "large", "text", "precise", "last"};
    for (int index = 0; index < 5; index++) {
        entries[index].type = kinds[index];
        entries[index].name = names[index];
    }
    entries[2].flags = NVTX_PAYLOAD_ENTRY_FLAG_ARRAY_FIXED_SIZE;
    entries[2].arrayOrUnionDetail = 4;
    nvtxPayloadSchemaAttr_t schema = {};
    schema.fieldMask = NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_TYPE |
                       NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_ENTRIES |
                       NVTX_PAYLOAD_SCHEMA_ATTR_FIELD_NUM_ENTRIES;
    schema.type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC;
    schema.entries = entries;
    schema.numEntries = 5;
    nvtxDomainHandle_t domain = nvtxDomainCreateW(L"types");
    nvtxPayloadData_t data = {nvtxPayloadSchemaRegister(domain, &schema), sizeof payload, &payload};
    nvtxMarkPayload(domain, &data, 1);
}

void keep_errors() {
    char name[32];
    for (int index = 0; index < 30000; index++) {
        std::sprintf(name, "name %d", index % 5000);
        errno = 33;
        SetLastError(1234);
        nvtxRangePushA(name);
        nvtxRangeEnd(nvtxRangeStartW(L"wide \u03b1"));
        nvtxDomainRegisterStringA(nullptr, name);
        nvtxRangePop();
        assert(GetLastError() == 1234 && errno == 33);
    }
}

void errors() {
    keep_errors();
    on_thread(keep_errors);
}

struct PopsAtThreadExit {
    ~PopsAtThreadExit() { nvtxRangePop(); }
};

void churn() {
    DWORD before = 0, after = 0;
    steps();
    GetProcessHandleCount(GetCurrentProcess(), &before);
    for (int round = 0; round < 300; round++) {
        on_thread([] { ranges("brief", 1); });
        on_thread([] { nvtxRangePushA("left open"); });
        on_thread([] {
            thread_local PopsAtThreadExit popper;
            nvtxRangePushA("whole thread");
        });
    }
    GetProcessHandleCount(GetCurrentProcess(), &after);
    assert(after < before + 20);
}

void described() {
    on_thread([] {
        using Describe = HRESULT(HANDLE, wchar_t const*);
        auto describe = look_up<Describe>(GetModuleHandleW(L"kernelbase"), "SetThreadDescription");
        describe(GetCurrentThread(), L"loader \u03b1");
        steps();
    });
}

// The thread ends after the DLL that it called is gone.
void reload() {
    for (int round = 0; round < 10; round++)
        on_thread([] {
            HMODULE plugin = LoadLibraryW(arguments[0]);
            look_up<void()>(plugin, "work")();
            FreeLibrary(plugin);
        });
}

void share() {
    nvtxRangePushA("host");
    for (wchar_t** plugin = arguments; *plugin; plugin++)
        look_up<void()>(LoadLibraryW(*plugin), "work")();
    nvtxRangePop();
}

// Exiting stops the others, most likely while one has the recorder's lock.
void exit_while_busy() {
    static LONG volatile calls;
    share();
    for (int thread = 0; thread < 4; thread++)
        start([] {
            for (;;) {
                nvtxNameCategoryA(1, InterlockedIncrement(&calls) % 2 ? "odd" : "even");
            }
        });
    while (calls < 2000)
        Sleep(1);
}

void echo() {
    for (wchar_t** argument = arguments + 1; *argument; argument++)
        nvtxMarkW(*argument);
    ExitProcess(std::wcstoul(arguments[0], nullptr, 0));
}

void parent() {
    nvtxMarkA("parent");
    SetCurrentDirectoryW(L"C:\\");
    assert(_wspawnl(_P_WAIT, arguments[0], L"child", L"steps", nullptr) == 0);
}

void interrupted() {
    static LONG volatile interruptions;
    SetConsoleCtrlHandler([](DWORD) -> BOOL { return InterlockedIncrement(&interruptions); }, TRUE);
    nvtxRangePushA("waiting");
    say("ready");
    while (!interruptions)
        Sleep(1);
    nvtxRangePop();
    ExitProcess(5);
}

// Marks each line of its input.
void obey() {
    char line[100];
    nvtxRangePushA("obeying");
    say("ready");
    while (std::scanf("%99s", line) == 1) {
        nvtxMarkA(line);
        say("done");
    }
}

} // namespace

#define SCENARIO(name)                                                                             \
    if (argc > 1 && std::wstring(argv[1]) == L"" #name)                                            \
    return name(), 0

int wmain(int argc, wchar_t** argv) {
    arguments = argv + 2;
    SCENARIO(steps);
    SCENARIO(terminated);
    SCENARIO(crashed);
    SCENARIO(types);
    SCENARIO(errors);
    SCENARIO(churn);
    SCENARIO(described);
    SCENARIO(reload);
    SCENARIO(share);
    SCENARIO(exit_while_busy);
    SCENARIO(echo);
    SCENARIO(parent);
    SCENARIO(interrupted);
    SCENARIO(obey);
    return 2;
}

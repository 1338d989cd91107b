/* A job that meets a fault, and must still end with its own status. Some faults are mocked by
 * defining the C library's functions here. */
#include "../common.h"
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>

enum { STATUS = 42 };

static long number, allocations_left = -1;
static enum { SOUND, FAILING, FLAKY, CLOSED_MEANWHILE, UNMAPPABLE } disk;

ssize_t pwritev(int fd, const struct iovec* parts, int count, off_t offset) {
    static int calls;
    calls++;
    if (disk == FAILING && calls > number)
        return errno = EIO, -1;
    if (disk == FLAKY && calls % 2)
        return errno = EINTR, -1;
    if (disk == FLAKY)
        return pwrite(fd, parts->iov_base, parts->iov_len < 5000 ? parts->iov_len : 5000, offset);
    if (disk == CLOSED_MEANWHILE && calls % 3 == 0)
        close(fd);
    return syscall(SYS_pwritev, fd, parts, count, offset, 0);
}

void* mmap(void* address, size_t length, int protection, int flags, int fd, off_t offset) {
    static int calls;
    if (disk == UNMAPPABLE && flags & MAP_SHARED)
        return errno = ENODEV, MAP_FAILED;
    if (disk == CLOSED_MEANWHILE && flags & MAP_SHARED && protection & PROT_WRITE && calls++ % 2) {
        const int own = open("own", O_RDWR);
        dup2(own, fd);
        close(own);
    }
    return (void*)syscall(SYS_mmap, address, length, protection, flags, fd, offset);
}

static long clock_reads;

int clock_gettime(clockid_t clock, struct timespec* time) {
    return clock_reads++, syscall(SYS_clock_gettime, clock, time);
}

extern void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void*, size_t);

static int has_heap(void) {
    if (allocations_left == 0)
        return errno = ENOMEM, 0;
    return allocations_left--, 1;
}

void* malloc(size_t size) { return has_heap() ? __libc_malloc(size) : NULL; }
void* calloc(size_t count, size_t size) { return has_heap() ? __libc_calloc(count, size) : NULL; }
void* realloc(void* old, size_t size) { return has_heap() ? __libc_realloc(old, size) : NULL; }

static void work(long count) {
    errno = EDOM;
    ranges("step", count);
    assert(errno == EDOM);
}

static void job(void) { work(100000); }

static void limit(int resource, rlim_t value) {
    struct rlimit limits;
    getrlimit(resource, &limits);
    limits.rlim_cur = value;
    assert(!setrlimit(resource, &limits));
}

/* The host's own file, which must stay as it is made here. */
static int open_own_file(void) {
    const int fd = open("own", O_RDWR | O_CREAT, 0600);
    assert(fd >= 0 && !ftruncate(fd, 1 << 20));
    return fd;
}

static int remove_entry(const char* path, const struct stat* status, int kind, struct FTW* walk) {
    return (void)status, (void)kind, (void)walk, remove(path);
}

static void remove_trace(void) {
    assert(!nftw(getenv("NVTXIDE_OUTPUT"), remove_entry, 4, FTW_DEPTH));
}

static void deleted_folder(void) {
    int status;
    work(1), remove_trace(), job();
    if (!fork())
        job(), _exit(0);
    assert(wait(&status) > 0 && status == 0);
}

static void fills_the_disk_itself(void) {
    static char block[4096];
    work(1);
    const int fd = openat(open(getenv("NVTXIDE_OUTPUT"), O_PATH), "../full", O_WRONLY | O_CREAT, 0);
    for (int blocks = 0; write(fd, block, sizeof block) > 0; blocks++)
        assert(blocks < 4096);
    assert(errno == ENOSPC);
    job();
}

static void on_the_system_clock(void) { job(), assert(clock_reads >= 200000); }

static void failing_disk(void) { disk = FAILING, job(); }
static void flaky_disk(void) { disk = FLAKY, job(); }
static void no_shared_mappings(void) { disk = UNMAPPABLE, job(); }
static void few_descriptors(void) { limit(RLIMIT_NOFILE, number), job(); }
static void small_files(void) { limit(RLIMIT_FSIZE, number), job(); }

/* As if another thread closed or replaced the descriptor just after it was checked. */
static void descriptor_lost_meanwhile(void) {
    close(open_own_file());
    disk = CLOSED_MEANWHILE;
    job();
}

static void little_address_space(void) {
    long pages;
    FILE* sizes = fopen("/proc/self/statm", "r");
    assert(fscanf(sizes, "%ld", &pages) == 1);
    limit(RLIMIT_AS, pages * getpagesize() + (number << 10));
    job();
}

static void failing_malloc(void) {
    nvtxPayloadSchemaEntry_t entry = {.type = NVTX_PAYLOAD_ENTRY_TYPE_INT};
    const nvtxPayloadSchemaAttr_t schema = {
        .type = NVTX_PAYLOAD_SCHEMA_TYPE_STATIC, .entries = &entry, .numEntries = 1};
    int status;
    allocations_left = number;
    work(1);
    for (int index = 0; index < 200; index++)
        nvtxPayloadSchemaRegister(NULL, &schema);
    assert(errno == EDOM);
    const pid_t child = fork();
    work(1);
    if (!child)
        _exit(0);
    assert(wait(&status) == child && status == 0);
}

static void closed_standard_descriptors(void) {
    for (int fd = 0; fd < 3; fd++)
        close(fd);
    job();
    for (int fd = 0; fd < 3; fd++)
        assert(open_own_file() == fd);
}

static void file_in_place_of_stderr(void) {
    work(1);
    close(STDERR_FILENO);
    assert(open_own_file() == STDERR_FILENO);
    deleted_folder();
}

static void stderr_without_reader(void) {
    int ends[2];
    sigset_t signals;
    assert(!pipe(ends) && dup2(ends[1], STDERR_FILENO) > 0 && !close(ends[0]));
    deleted_folder();
    assert(!sigprocmask(SIG_BLOCK, NULL, &signals) && sigisemptyset(&signals));
}

static int run(int argc, char** argv) {
    SCENARIO(job);
    SCENARIO(deleted_folder);
    SCENARIO(fills_the_disk_itself);
    SCENARIO(on_the_system_clock);
    SCENARIO(failing_disk);
    SCENARIO(flaky_disk);
    SCENARIO(no_shared_mappings);
    SCENARIO(few_descriptors);
    SCENARIO(small_files);
    SCENARIO(descriptor_lost_meanwhile);
    SCENARIO(little_address_space);
    SCENARIO(failing_malloc);
    SCENARIO(closed_standard_descriptors);
    SCENARIO(file_in_place_of_stderr);
    SCENARIO(stderr_without_reader);
    return 2;
}

int main(int argc, char** argv) {
    number = argc > 2 ? atol(argv[2]) : 0;
    return STATUS + run(argc, argv);
}

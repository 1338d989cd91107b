/* The ways in which a process lives, dies and meets faults. */
#include "common.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>

static char** arguments;

static void* record_some(void* count) { return ranges("step", (long)count), NULL; }

static void dies(void) {
    const char* how = arguments[2];
    on_thread(record_some, (void*)30000);
    nvtxRangePushA("last words");
    if (!strcmp(how, "exit"))
        _exit(3);
    if (!strcmp(how, "exec"))
        execl("/bin/sh", "sh", "-c", "exit 4", NULL);
    raise(atoi(how));
}

/* Prints the least and the most that the range can have lasted. */
static void timed(void) {
    long before = (nvtxMarkA("ready"), now_ns(CLOCK_MONOTONIC)), inside, until;
    nvtxRangePushA("timed");
    inside = now_ns(CLOCK_MONOTONIC);
    while ((until = now_ns(CLOCK_MONOTONIC)) < inside + 20000000)
        nvtxMarkA("busy");
    nvtxRangePop();
    printf("%ld %ld\n", until - inside, now_ns(CLOCK_MONOTONIC) - before);
    fflush(stdout);
    raise(SIGKILL);
}

static void forks(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("early");
    nvtxStringHandle_t name = nvtxDomainRegisterStringA(domain, "inherited");
    pthread_t thread;
    for (int i = 0; i < 3; i++)
        nvtxDomainNameCategoryA(domain, 1, i == 1 ? "passing" : "lasting");
    nvtxRangePushA("parent");
    pthread_create(&thread, NULL, record_some, (void*)100000);
    for (int child = 0, status; child < 10; child++) {
        if (!fork()) {
            nvtxEventAttributes_t* mark = registered(name);
            mark->category = 1;
            nvtxDomainMarkEx(domain, mark);
            _exit(nvtxRangePushA("child") != 1 || nvtxRangePop() != 1);
        }
        assert(wait(&status) > 0 && status == 0);
    }
    pthread_join(thread, NULL);
    nvtxRangePop();
}

static void short_threads(void) {
    for (int thread = 0; thread < 2000; thread++)
        on_thread(record_some, (void*)1);
}

static volatile sig_atomic_t signals;
static void on_alarm(int signal) { (void)signal, ranges("handler", 1), signals++; }

static void interrupted(void) {
    struct itimerval often = {{0, 100}, {0, 100}}, never = {{0, 0}, {0, 0}};
    long steps = 0;
    nvtxInitialize(NULL);
    signal(SIGALRM, on_alarm);
    setitimer(ITIMER_REAL, &often, NULL);
    for (; signals < 200; steps++)
        ranges("step", 1);
    setitimer(ITIMER_REAL, &never, NULL);
    printf("%d %ld\n", signals, steps);
}

static void reuses_descriptors(void) {
    struct stat status;
    int own;
    ranges("step", 1);
    for (int fd = 3; fd < 100; fd++)
        close(fd);
    own = fileno(tmpfile());
    for (int fd = own + 1; fd < 100; fd++)
        dup2(own, fd);
    assert(!chdir("/"));
    errno = EDOM;
    ranges("step", 49999);
    assert(errno == EDOM && !fstat(own, &status) && status.st_size == 0);
}

static void long_job(void) {
    nvtxRangePushA("job");
    ranges("step", 200000);
    assert(nvtxRangePop() == 0);
}

static void size_limit(void) {
    struct rlimit limit = {600000, 600000};
    setrlimit(RLIMIT_FSIZE, &limit);
    long_job();
}

static void until_killed(void) {
    for (;;)
        ranges("step", 1000), usleep(100);
}

int main(int argc, char** argv) {
    arguments = argv;
    SCENARIO(dies);
    SCENARIO(timed);
    SCENARIO(forks);
    SCENARIO(short_threads);
    SCENARIO(interrupted);
    SCENARIO(reuses_descriptors);
    SCENARIO(long_job);
    SCENARIO(size_limit);
    SCENARIO(until_killed);
    return 2;
}

/* Processes and threads that say who they are late, or not through NVTX. */
#include "common.h"
#include <nvtxide/control.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>

static void in_child(void (*work)(void)) {
    int status;
    if (!fork())
        work(), _exit(0);
    assert(wait(&status) > 0 && status == 0);
}

static int to_worker[2], from_worker[2];

static void serve(void) {
    char byte;
    close(to_worker[1]);
    while (read(to_worker[0], &byte, 1) == 1) {
        ranges("load", 1);
        assert(write(from_worker[1], &byte, 1) == 1);
    }
}

/* The worker is forked inside a kept step, and serves every later one and what lies between. */
static void loader(void) {
    char byte = 0, name[32];
    const nvtxDomainHandle_t domain = nvtxDomainCreateA("train");
    assert(!pipe(to_worker) && !pipe(from_worker));
    for (int index = 0; index < 8; index++) {
        sprintf(name, index % 2 ? "between" : "step %d", index);
        nvtxDomainRangePushEx(domain, named(name));
        if (index == 0 && !fork())
            serve(), _exit(0);
        assert(write(to_worker[1], &byte, 1) == 1 && read(from_worker[0], &byte, 1) == 1);
        nvtxDomainRangePop(domain);
    }
    close(to_worker[1]);
    wait(NULL);
}

static pthread_barrier_t named_by_now;

static void* wait_for_name(void* name) {
    pthread_barrier_wait(&named_by_now);
    return nvtxMarkA(name), NULL;
}

static void* name_in_system(void* name) {
    pthread_setname_np(pthread_self(), name);
    return nvtxMarkA(name), NULL;
}

static void* name_in_system_late(void* name) {
    nvtxMarkA(name);
    return pthread_setname_np(pthread_self(), name), NULL;
}

static void* name_in_both(void* name) {
    nvtxNameOsThreadA(gettid(), name);
    pthread_setname_np(pthread_self(), "not this");
    return nvtxMarkA(name), NULL;
}

static void* stay_unnamed(void* name) { return nvtxMarkA(name), NULL; }

/* Each thread makes a mark with the name that it should have. All get the same pthread_t. */
static void thread_names(void) {
    const char* given[] = {"loader", "trainer"};
    pthread_barrier_init(&named_by_now, NULL, 2);
    for (int index = 0; index < 2; index++) {
        pthread_t thread;
        pthread_create(&thread, NULL, wait_for_name, (void*)given[index]);
        nvtxNameOsThreadA((uint32_t)thread, given[index]);
        pthread_barrier_wait(&named_by_now);
        pthread_join(thread, NULL);
    }
    on_thread(name_in_system, "io-pool-3");
    on_thread(name_in_system_late, "late");
    on_thread(name_in_both, "both");
    on_thread(stay_unnamed, "");
}

static void retitle(void) {
    nvtxMarkA("first");
    prctl(PR_SET_NAME, "data_worker");
    nvtxMarkA("second");
}

static void retitled_child(void) { nvtxInitialize(NULL), in_child(retitle); }

static void work_unprivileged(void) {
    assert(!setgid(65534) && !setuid(65534));
    nvtxDomainMarkEx(nvtxDomainCreateA("early"), named("unprivileged"));
    ranges("step", 30000);
}

static void drops_privileges(void) {
    nvtxDomainCreateA("early");
    in_child(work_unprivileged), in_child(work_unprivileged);
    ranges("parent", 30000);
}

static void mark_in_category(void) {
    nvtxEventAttributes_t* attributes = named("grandchild");
    attributes->category = 1;
    nvtxMarkEx(attributes);
}

static void fork_again(void) { nvtxMarkA("child"), in_child(mark_in_category); }

static void category_renamed_and_back(void) {
    nvtxNameCategoryA(1, "A"), nvtxNameCategoryA(1, "B"), nvtxNameCategoryA(1, "A");
    in_child(fork_again);
}

static volatile sig_atomic_t signals;

static void toggle(int signal) {
    (void)signal;
    signals++ % 2 ? nvtxidePause() : nvtxideResume();
    ranges("handler", 1);
}

/* A handler resumes and pauses in the middle of its thread's calls, whose depths must stay true. */
static void resumed_by_signals(void) {
    const struct itimerval often = {{0, 100}, {0, 100}}, never = {{0, 0}, {0, 0}};
    nvtxidePause();
    signal(SIGALRM, toggle);
    setitimer(ITIMER_REAL, &often, NULL);
    while (signals < 1000) {
        assert(nvtxRangePushA("outer") == 0 && nvtxRangePushA("inner") == 1);
        assert(nvtxRangePop() == 1 && nvtxRangePop() == 0);
    }
    setitimer(ITIMER_REAL, &never, NULL);
}

int main(int argc, char** argv) {
    SCENARIO(loader);
    SCENARIO(thread_names);
    SCENARIO(retitled_child);
    SCENARIO(drops_privileges);
    SCENARIO(category_renamed_and_back);
    SCENARIO(resumed_by_signals);
    return 2;
}

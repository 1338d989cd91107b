/* 64 threads make the first call together, each with a cancellation pending. For the awkward tool.
 */

#include <nvtx3/nvToolsExt.h>
#include <sys/wait.h>

enum { THREADS = 64 };
static pthread_barrier_t start;
static int served;

int call_nvtx(void) { return nvtxRangePop(); }

static void* fork_and_call(void* unused) {
    int status;
    if (fork() == 0)
        _exit(call_nvtx() == NVTX_NO_PUSH_POP_TRACKING ? 7 : 1);
    wait(&status);
    printf("child %d\n", WEXITSTATUS(status));
    return unused;
}

void on_tool_initialising(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, fork_and_call, NULL);
    pthread_join(thread, NULL);
}

static void* race(void* unused) {
    pthread_cancel(pthread_self());
    pthread_barrier_wait(&start);
    errno = EDOM;
    if (nvtxRangePop() == 1 && errno == EDOM)
        __atomic_add_fetch(&served, 1, __ATOMIC_RELAXED);
    return unused;
}

int main(int argc, char** argv) {
    const int count = argc > 1 ? atoi(argv[1]) : THREADS;
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, (unsigned)count);
    for (int i = 0; i < count; i++)
        pthread_create(&threads[i], NULL, race, NULL);
    for (int i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
    printf("served %d\n", served);
    return 0;
}

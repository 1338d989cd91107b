/* Calls from signal handlers and from inside the allocator, where malloc would deadlock. */
#include "host.h"
#include <setjmp.h>
#include <sys/time.h>

extern void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void*, size_t);

static __thread volatile int is_heap_locked;

void* malloc(size_t size) { return is_heap_locked ? abort(), NULL : __libc_malloc(size); }
void* calloc(size_t count, size_t size) {
    return is_heap_locked ? abort(), NULL : __libc_calloc(count, size);
}
void* realloc(void* old, size_t size) {
    return is_heap_locked ? abort(), NULL : __libc_realloc(old, size);
}

static volatile sig_atomic_t signals;

static void annotate_without_malloc(int signal) {
    (void)signal;
    is_heap_locked++;
    step();
    step_as(new_name());
    nvtxNameOsThreadA(gettid(), "interrupted");
    nvtxRangeEnd(nvtxRangeStartW(L"step"));
    __atomic_add_fetch(&tally->steps, 1, __ATOMIC_RELAXED);
    is_heap_locked--;
    signals++;
}

static void interrupt_often(void (*handler)(int), int is_on) {
    const struct itimerval often = {{0, is_on * 150}, {0, is_on * 150}};
    signal(SIGALRM, handler);
    setitimer(ITIMER_REAL, &often, NULL);
}

static void while_registering(void) {
    step();
    interrupt_often(annotate_without_malloc, 1);
    while (signals < rounds)
        step_as(new_name());
    interrupt_often(SIG_IGN, 0);
}

static void* take_signal(void* unused) {
    static char stack[32 << 10];
    assert(!sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL));
    return raise(SIGUSR1), unused;
}

static void as_first_call_of_a_thread_or_child(void) {
    struct sigaction action = {.sa_handler = annotate_without_malloc, .sa_flags = SA_ONSTACK};
    sigaction(SIGUSR1, &action, NULL);
    step();
    on_thread(take_signal, NULL);
    const pid_t child = fork();
    if (!child)
        take_signal(NULL), _exit(0);
    await_child(child);
}

static sigjmp_buf timeout;
static void time_out(int signal) { (void)signal, signals++, siglongjmp(timeout, 1); }

static void* register_and_step(void* unused) { return step_as(new_name()), unused; }

static void jumping_out(void) {
    step();
    if (!sigsetjmp(timeout, 1))
        interrupt_often(time_out, 1);
    while (signals < rounds)
        new_name();
    interrupt_often(SIG_DFL, 0);
    alarm(20);
    on_thread(register_and_step, NULL);
    register_and_step(NULL);
}

int main(int argc, char** argv) {
    SCENARIO(while_registering);
    SCENARIO(as_first_call_of_a_thread_or_child);
    SCENARIO(jumping_out);
    return 2;
}

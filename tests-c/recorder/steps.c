/* Does what its arguments say, in order, so that a test can script a process's life. */
#define _GNU_SOURCE
#include <nvtx3/nvToolsExt.h>
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t signals, is_told_to_end;

static void on_signal(int number) {
    if (number == SIGRTMAX)
        is_told_to_end = 1;
    else
        signals++;
}

/* Prints its pid, and a line for each signal, and returns their number at SIGRTMAX. */
static int count_signals(void) {
    signal(SIGTERM, on_signal);
    signal(SIGRTMIN, on_signal);
    signal(SIGRTMIN + 1, on_signal);
    signal(SIGRTMAX, on_signal);
    dprintf(1, "%d\n", getpid());
    for (int told = 0; !is_told_to_end; usleep(100))
        for (; told < signals; told++)
            dprintf(1, "signal\n");
    return signals;
}

static void await_file(const char* path) {
    for (int tries = 0; access(path, F_OK) != 0; tries++) {
        assert(tries < 60000);
        usleep(2000);
    }
}

static void* name_self(void* name) {
    pthread_setname_np(pthread_self(), name);
    nvtxMarkA(name);
    return NULL;
}

static void on_named_thread(char* name) {
    pthread_t thread;
    assert(pthread_create(&thread, NULL, name_self, name) == 0 && pthread_join(thread, NULL) == 0);
}

static void push_in_domain(const char* name) {
    nvtxEventAttributes_t range = {.version = NVTX_VERSION, .size = sizeof range};
    range.messageType = NVTX_MESSAGE_TYPE_ASCII;
    range.message.ascii = name;
    nvtxDomainRangePushEx(nvtxDomainCreateA("train"), &range);
}

int main(int count, char** steps) {
    for (int index = 1, status; index < count; index++) {
        char* value = steps[index];
        const char* step = strsep(&value, ":");
        if (!strcmp(step, "touch"))
            close(creat(value, 0600));
        else if (!strcmp(step, "await"))
            await_file(value);
        else if (!strcmp(step, "set"))
            putenv(value);
        else if (!strcmp(step, "cd"))
            assert(chdir(value) == 0);
        else if (!strcmp(step, "run"))
            assert(system(value) == 0);
        else if (!strcmp(step, "daemon"))
            assert(daemon(1, 0) == 0);
        else if (!strcmp(step, "own-group"))
            assert(setpgid(0, 0) == 0);
        else if (!strcmp(step, "raise"))
            raise(atoi(value));
        else if (!strcmp(step, "count-signals"))
            return count_signals();
        else if (!strcmp(step, "title"))
            prctl(PR_SET_NAME, value);
        else if (!strcmp(step, "thread"))
            on_named_thread(value);
        else if (!strcmp(step, "become"))
            assert(setuid(atoi(value)) == 0);
        else if (!strcmp(step, "push"))
            push_in_domain(value);
        else if (!strcmp(step, "pop"))
            nvtxDomainRangePop(nvtxDomainCreateA("train"));
        else if (!strcmp(step, "initialize"))
            nvtxDomainCreateA("unused");
        else if (!strcmp(step, "fork")) {
            /* The child does the next VALUE steps, and the parent waits and skips them. */
            if (fork() == 0) {
                count = index + 1 + atoi(value);
            } else {
                assert(wait(&status) > 0 && status == 0);
                index += atoi(value);
            }
        } else
            nvtxMarkA(step);
    }
    return 0;
}

/* Every way to make a new process. */
#include "host.h"
#include <dirent.h>
#include <spawn.h>
#include <sys/syscall.h>

static int is_done;
static pthread_mutex_t hosts_lock = PTHREAD_MUTEX_INITIALIZER;

static int goes_on(void) { return !__atomic_load_n(&is_done, __ATOMIC_RELAXED); }

static void* keep_busy(void* lock) {
    for (int round = 1; goes_on(); round++) {
        if (lock)
            pthread_mutex_lock(lock);
        step_as(new_name());
        if (lock)
            pthread_mutex_unlock(lock);
        if (round % 50 == 0)
            on_thread(steps, (void*)1), usleep(100);
    }
    return NULL;
}

static void fork_beside_threads(pid_t (*make_child)(void), pthread_mutex_t* lock) {
    pthread_t threads[3];
    for (int index = 0; index < 3; index++)
        threads[index] = start_thread(keep_busy, lock);
    for (int round = 0; round < rounds; round++) {
        const pid_t child = make_child();
        if (!child) {
            const nvtxStringHandle_t name = nvtxDomainRegisterStringW(NULL, L"step");
            step_as(name);
            step_as(new_name());
            _exit(nvtxDomainRegisterStringW(NULL, L"step") != name);
        }
        await_child(child);
    }
    __atomic_store_n(&is_done, 1, __ATOMIC_RELAXED);
    for (int index = 0; index < 3; index++)
        pthread_join(threads[index], NULL);
}

static void while_initialising(void) { fork_beside_threads(fork, NULL); }

static pid_t bare_fork(void) { return syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0); }

static void without_handlers(void) { step(), fork_beside_threads(bare_fork, NULL); }

static void before_fork(void) { pthread_mutex_lock(&hosts_lock), step_as(new_name()); }
static void after_fork(void) { step_as(new_name()), pthread_mutex_unlock(&hosts_lock); }

/* As a library does that guards its state across a fork, and is annotated. */
static void with_the_hosts_handlers(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
    step();
    fork_beside_threads(fork, &hosts_lock);
}

static void generations(void) {
    const nvtxStringHandle_t name = new_name();
    for (int generation = 0; generation < rounds; generation++) {
        const pid_t child = fork();
        if (child) {
            await_child(child);
            step_as(name);
            if (generation)
                _exit(0);
            return;
        }
        step_as(name);
    }
    _exit(0);
}

static void new_image(void) {
    char target[4096];
    DIR* open_files = opendir("/proc/self/fd");
    for (struct dirent* entry; (entry = readdir(open_files));) {
        memset(target, 0, sizeof target);
        readlinkat(dirfd(open_files), entry->d_name, target, sizeof target - 1);
        assert(!strstr(target, ".nvtxide") && !strstr(target, ".control"));
    }
    closedir(open_files);
    step();
}

static void spawns(void) {
    char* image[] = {arguments[0], "new_image", NULL};
    pid_t child;
    step();
    assert(!posix_spawn(&child, image[0], NULL, NULL, image, environ));
    await_child(child);
    if (!(child = vfork())) {
        for (int fd = 3; fd < 100; fd++)
            close(fd);
        steps((void*)20000);
        execv(image[0], image);
        _exit(1);
    }
    await_child(child);
    steps((void*)20000);
    end();
    execv(image[0], image);
}

int main(int argc, char** argv) {
    SCENARIO(while_initialising);
    SCENARIO(without_handlers);
    SCENARIO(with_the_hosts_handlers);
    SCENARIO(generations);
    SCENARIO(new_image);
    SCENARIO(spawns);
    return 2;
}

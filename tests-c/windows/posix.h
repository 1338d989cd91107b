/* Comes first when the recorder's test programs are built for Windows, where a thread has one id.
 */
#define _GNU_SOURCE
#include <pthread.h>
#include <windows.h>

#define gettid GetCurrentThreadId
#define pthread_self GetCurrentThreadId

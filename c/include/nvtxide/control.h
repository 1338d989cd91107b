/* Pausing and resuming nvtxide's recorder from inside the program.
 *
 * The commands travel as marks in the domain "nvtxide.control", so they reach the recorder however
 * it is attached, and need nothing that NVTX itself does not. With no recorder they do nothing;
 * another tool shows them as marks. Each applies to the whole process.
 */
#ifndef NVTXIDE_CONTROL_H
#define NVTXIDE_CONTROL_H

#include <nvtx3/nvToolsExt.h>
#include <string.h>

static __inline void nvtxideSendCommand(const char* command) {
#ifdef NVTX_DISABLE
    (void)command;
#else
    nvtxEventAttributes_t mark;
    memset(&mark, 0, sizeof mark);
    mark.version = NVTX_VERSION;
    mark.size = sizeof mark;
    mark.messageType = NVTX_MESSAGE_TYPE_ASCII;
    mark.message.ascii = command;
    nvtxDomainMarkEx(nvtxDomainCreateA("nvtxide.control"), &mark);
#endif
}

/* Stops keeping events. Names are still registered. */
static __inline void nvtxidePause(void) { nvtxideSendCommand("pause"); }

/* Keeps events again. */
static __inline void nvtxideResume(void) { nvtxideSendCommand("resume"); }

#ifdef __cplusplus
namespace nvtxide {

inline void pause() { nvtxidePause(); }
inline void resume() { nvtxideResume(); }

/* Resumes now, and pauses at the end of the scope. */
class scoped_recording {
  public:
    scoped_recording() { resume(); }
    ~scoped_recording() { pause(); }

  private:
    scoped_recording(const scoped_recording&);
    scoped_recording& operator=(const scoped_recording&);
};

} /* namespace nvtxide */
#endif

#endif

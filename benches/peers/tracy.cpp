// Tracy, drained over loopback by a child process that decompresses the stream and counts zones.
// That is less than the real viewer does, and the child's CPU time is not charged to Tracy.
#include "../harness.h"

#include <common/TracyProtocol.hpp>
#include <common/TracySocket.hpp>
#include <common/tracy_lz4.hpp>
#include <tracy/Tracy.hpp>

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

using tracy::QueueType;

namespace {

constexpr int patience_ms = 60000;
std::atomic<size_t>* zones_received;

size_t size_of_item(const char* item) {
    const auto type = QueueType(*item);
    const size_t fixed = tracy::QueueDataSize[int(type)];
    uint16_t length;
    memcpy(&length, item + fixed, sizeof length);
    if (type == QueueType::SingleStringData8 || type == QueueType::SecondStringData8)
        return fixed + 1 + uint8_t(item[fixed]);
    return type >= QueueType::StringData ? fixed + sizeof length + length : fixed;
}

void receive(tracy::Socket& client) {
    // Frames refer to earlier ones, so they lie in a ring, as they do in the client.
    static char packed[tracy::LZ4Size], ring[4 * tracy::TargetFrameSize];
    tracy::LZ4_streamDecode_t* stream = tracy::LZ4_createStreamDecode();
    tracy::lz4sz_t size;
    for (char* frame = ring; client.Read(&size, sizeof size, patience_ms);) {
        require(client.Read(packed, size, patience_ms), "a whole frame");
        const int length = tracy::LZ4_decompress_safe_continue(stream, packed, frame, size,
                                                               tracy::TargetFrameSize);
        require(length >= 0, "a frame that decompresses");
        size_t zones = 0;
        for (const char* item = frame; item < frame + length; item += size_of_item(item)) {
            const auto type = QueueType(*item);
            if (type == QueueType::Terminate)
                return;
            zones += type >= QueueType::ZoneEnd && type <= QueueType::ZoneEnd16;
        }
        *zones_received += zones;
        frame = frame + length > ring + 2 * tracy::TargetFrameSize ? ring : frame + length;
    }
}

void drain(uint16_t port) {
    tracy::Socket client;
    while (!client.Connect("127.0.0.1", port))
        usleep(1000);
    client.Send(tracy::HandshakeShibboleth, tracy::HandshakeShibbolethSize);
    client.Send(&tracy::ProtocolVersion, sizeof tracy::ProtocolVersion);
    char greeting[sizeof(tracy::HandshakeStatus) + sizeof(tracy::WelcomeMessage)];
    require(client.Read(greeting, sizeof greeting, patience_ms), "Tracy's welcome");
    receive(client);
    const tracy::ServerQueryPacket goodbye{tracy::ServerQueryTerminate, 0, 0};
    client.Send(&goodbye, sizeof goodbye);
}

template <class Condition> void await(Condition condition, const char* what) {
    for (int waited_ms = 0; !condition(); ++waited_ms) {
        require(waited_ms < patience_ms, what);
        usleep(1000);
    }
}

} // namespace

void prepare() {
    const char* port = getenv("TRACY_PORT");
    require(port != nullptr, "TRACY_PORT to be set");
    await(tracy::IsDataPortListening, "Tracy to listen");
    zones_received = new (mmap(nullptr, sizeof *zones_received, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_ANONYMOUS, -1, 0)) std::atomic<size_t>{0};
    if (fork() == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        drain(atoi(port));
        _exit(0);
    }
    await([] { return TracyIsConnected; }, "the drain to connect");
}

void flush(size_t calls) {
    await([=] { return *zones_received == calls; }, "every zone to arrive");
}

WORKLOAD(push_registered) {
    ZoneScopedN("registered name");
    WORK();
}

// With no file or function name to copy, since NVTX has none.
WORKLOAD(push) {
    tracy::ScopedZone zone(0, "", 0, "", 0, name, strlen(name), 0, true);
    WORK();
}

/* Perfetto's C SDK, in process, with buffers so large that it drops nothing. */
#include "../harness.h"

#include <perfetto_c.h>
#include <stdio.h>

#define CATEGORIES(CATEGORY) CATEGORY(bench, "bench", "The benchmark's ranges")
PERFETTO_TE_CATEGORIES_DEFINE(CATEGORIES)

static struct PerfettoTracingSessionImpl* session;
static FILE* file;
static size_t events;

static void configure(struct perfetto_protos_TraceConfig* config) {
    struct perfetto_protos_TraceConfig_BufferConfig buffer;
    perfetto_protos_TraceConfig_begin_buffers(config, &buffer);
    perfetto_protos_TraceConfig_BufferConfig_set_size_kb(&buffer, 256 << 10);
    perfetto_protos_TraceConfig_end_buffers(config, &buffer);

    struct perfetto_protos_TraceConfig_DataSource source;
    struct perfetto_protos_DataSourceConfig settings;
    perfetto_protos_TraceConfig_begin_data_sources(config, &source);
    perfetto_protos_TraceConfig_DataSource_begin_config(&source, &settings);
    perfetto_protos_DataSourceConfig_set_cstr_name(&settings, "track_event");
    struct perfetto_protos_TrackEventConfig categories;
    perfetto_protos_DataSourceConfig_begin_track_event_config(&settings, &categories);
    perfetto_protos_TrackEventConfig_set_cstr_enabled_categories(&categories, "bench");
    perfetto_protos_DataSourceConfig_end_track_event_config(&settings, &categories);
    perfetto_protos_TraceConfig_DataSource_end_config(&source, &settings);
    perfetto_protos_TraceConfig_end_data_sources(config, &source);
}

void prepare(void) {
    PerfettoProducerInit((struct PerfettoProducerInitArgs){PERFETTO_BACKEND_IN_PROCESS, 32 << 10});
    PerfettoTeInit();
    PERFETTO_TE_REGISTER_CATEGORIES(CATEGORIES);

    struct PerfettoPbMsgWriter writer;
    struct PerfettoHeapBuffer* heap = PerfettoHeapBufferCreate(&writer);
    struct perfetto_protos_TraceConfig config;
    PerfettoPbMsgInit(&config.msg, &writer);
    configure(&config);
    char bytes[256];
    const size_t size = PerfettoPbMsgWriterGetWrittenSize(&writer);
    PerfettoHeapBufferCopyInto(heap, &writer, bytes, size);
    PerfettoHeapBufferDestroy(heap, &writer);

    session = PerfettoTracingSessionCreate(PERFETTO_BACKEND_IN_PROCESS);
    PerfettoTracingSessionSetup(session, bytes, size);
    PerfettoTracingSessionStartBlocking(session);
    file = fopen("trace.pftrace", "w");
    require(file != NULL, "a writable folder");
}

#define FOR_EACH_FIELD(each, first)                                                                \
    for (struct PerfettoPbDecoderIterator each = first;                                            \
         each.field.status == PERFETTO_PB_DECODER_OK; PerfettoPbDecoderIterateNext(&each))

static void save(struct PerfettoTracingSessionImpl* from, const void* packets, size_t size,
                 bool has_more, void* unused) {
    (void)from, (void)has_more, (void)unused;
    fwrite(packets, 1, size, file);
    FOR_EACH_FIELD(packet, PerfettoPbDecoderIterateBegin(packets, size)) {
        FOR_EACH_FIELD(part, PerfettoPbDecoderIterateNestedBegin(packet.field.value.delimited)) {
            events += part.field.id == perfetto_protos_TracePacket_track_event_field_number;
        }
    }
}

void flush(size_t calls) {
    PERFETTO_TE(bench, PERFETTO_TE_INSTANT("flush"), PERFETTO_TE_FLUSH());
    PerfettoTracingSessionFlushBlocking(session, 60000);
    PerfettoTracingSessionReadTraceBlocking(session, save, NULL);
    require(--events == 2 * calls, "every event to be kept");
}

WORKLOAD(push_registered) {
    PERFETTO_TE(bench, PERFETTO_TE_SLICE_BEGIN("registered name"));
    WORK();
    PERFETTO_TE(bench, PERFETTO_TE_SLICE_END());
}

WORKLOAD(push) {
    PERFETTO_TE(bench, PERFETTO_TE_SLICE_BEGIN(name), PERFETTO_TE_NO_INTERN());
    WORK();
    PERFETTO_TE(bench, PERFETTO_TE_SLICE_END());
}

/* Uses every module after a mix of header sets, which the test lists in mix.h. Also built as C. */
#include "mix.h"

NVTX_DEFINE_STRUCT_WITH_SCHEMA(copy, "copy", static const, ((int, bytes, TYPE_INT, "bytes")))

static void use_c(void) {
    nvtxDomainHandle_t domain = nvtxDomainCreateA("mixed");
    copy const sent = {64};
    nvtxPayloadData_t data = {0, sizeof sent, &sent};
    nvtxEventAttributes_t attributes;

    nvtxRangePushA("c range");
    data.schemaId = NVTX_PAYLOAD_SCHEMA_REGISTER(domain, copy);
    nvtxMarkPayload(domain, &data, 1);
    memset(&attributes, 0, sizeof attributes);
    attributes.version = NVTX_VERSION;
    attributes.size = NVTX_EVENT_ATTRIB_STRUCT_SIZE;
    nvtxPayloadMark(domain, &attributes, data.schemaId, &sent, sizeof sent);
    printf("enabled: %d\n", nvtxDomainIsEnabled(domain));
    nvtxCounterSampleInt64(domain, 1, 42);
    nvtxDomainSyncUserAcquireStart(NULL);
    nvtxNameCuDeviceA(0, "driver device");
    nvtxNameCudaDeviceA(0, "runtime device");
    nvtxNameClDeviceA(NULL, "opencl device");
    nvtxMemPermissionsUnbind(domain, 0);
    nvtxRangePop();
}

#ifdef __cplusplus
static void use_cpp() {
    NVTX3_FUNC_RANGE();
    nvtx3::scoped_range range{"c++ range", nvtx3::payload{1.5}};
    nvtx3::unique_range started{"started"};
}
#endif

int main(void) {
    use_c();
#ifdef __cplusplus
    use_cpp();
#endif
    return 0;
}

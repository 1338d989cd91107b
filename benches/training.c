/* A trace to read: steps of 100 ranges with 36 names, three deep. usage: training RANGES */
#include "attributes.h"

#include <stdio.h>
#include <stdlib.h>

enum { LAYERS = 33 };

int main(int count, char** arguments) {
    char layers[LAYERS][16];
    for (int layer = 0; layer < LAYERS; ++layer)
        snprintf(layers[layer], sizeof layers[layer], "layer %d", layer);
    const long steps = count > 1 ? atol(arguments[1]) / (1 + 3 * LAYERS) : 0;
    for (long step = 0; step < steps; ++step) {
        nvtxEventAttributes_t attributes = NAMED("step");
        attributes.payloadType = NVTX_PAYLOAD_TYPE_INT64;
        attributes.payload.llValue = step;
        nvtxRangePushEx(&attributes);
        for (int layer = 0; layer < LAYERS; ++layer) {
            nvtxRangePushA(layers[layer]);
            nvtxRangePushA("attention");
            nvtxRangePop();
            nvtxRangePushA("feed forward");
            nvtxRangePop();
            nvtxRangePop();
        }
        nvtxRangePop();
    }
    return 0;
}

#include <nvtx3/nvtx3.hpp>
#include <nvtxide/trace.hpp>

#include <iostream>

int main() {
    for (int step = 0; step < 3; ++step)
        nvtx3::scoped_range range{"step"};
    std::cout << nvtxide::trace::own_recording().stats().at("step").count << " steps\n";
}

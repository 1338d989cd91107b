// Without a tool, annotations after the first do not even look at their arguments.
#include <nvtx3/nvtx3.hpp>

#include <cstdio>

static int conversions;

struct counted {
    operator nvtx3::category() const {
        ++conversions;
        return nvtx3::category{1};
    }
};

int main() {
    nvtx3::mark("the first call looks for a tool");
    nvtx3::mark(counted{});
    nvtx3::scoped_range scoped{counted{}};
    nvtx3::unique_range unique{counted{}};
    nvtx3::end_range(nvtx3::start_range(counted{}));
    std::printf("conversions: %d\n", conversions);
}

// TensorRT-LLM's way: ranges take the next colour of a constant palette.
#include <nvtx3/nvtx3.hpp>

#include <array>

static nvtx3::color next_color() {
    static constexpr std::array palette{nvtx3::color{0xff00ff00}, nvtx3::color{0xff0000ff}};
    static unsigned turn;
    return palette[turn++ % palette.size()];
}

int main() {
    nvtx3::scoped_range generation(next_color(), "generation");
    for (int layer = 0; layer < 2; ++layer) {
        std::string const name = "layer " + std::to_string(layer);
        nvtx3::scoped_range range(next_color(), name);
    }
}

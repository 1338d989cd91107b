// A pretend training job with a data loader that stalls once. It is the trace in docs/report.png.
#include <nvtx3/nvToolsExtCounters.h>
#include <nvtx3/nvtx3.hpp>

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <sys/syscall.h>
#include <thread>

struct comms {
    static constexpr char const* name{"comms"};
};

constexpr int steps = 6;
constexpr nvtx3::rgb slate{71, 85, 105}, green{22, 163, 74}, blue{37, 99, 235}, red{220, 38, 38},
    amber{245, 158, 11}, violet{139, 92, 246};

static void work(int microseconds) {
    std::this_thread::sleep_for(std::chrono::microseconds{microseconds});
}

static void name_thread(char const* name) {
    nvtxNameOsThreadA(static_cast<uint32_t>(syscall(SYS_gettid)), name);
}

class batch_queue {
  public:
    batch_queue() {
        nvtxCounterAttr_t counter{};
        counter.structSize = sizeof counter;
        counter.name = "batches ready";
        counter_ = nvtxCounterRegister(nullptr, &counter);
    }

    /// Adds or takes a batch, once there is room or there is one.
    void change(int by) {
        std::unique_lock<std::mutex> lock{mutex_};
        changed_.wait(lock, [&] { return size_ + by >= 0 && size_ + by <= 2; });
        nvtxCounterSampleInt64(nullptr, counter_, size_ += by);
        changed_.notify_all();
    }

  private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int size_{};
    uint64_t counter_;
};

static void load(batch_queue& queue) {
    name_thread("loader");
    for (int batch = 0; batch < steps; ++batch) {
        {
            nvtx3::scoped_range range{"load batch", amber, nvtx3::payload{batch}};
            {
                nvtx3::scoped_range reading{"read"};
                work(batch == 4 ? 75000 : 3000);
            }
            nvtx3::scoped_range decoding{"decode"};
            work(5000);
        }
        queue.change(+1);
    }
}

static void pass(char const* name, nvtx3::color color, int microseconds) {
    nvtx3::scoped_range range{name, color};
    for (char const* layer : {"embed", "attention", "mlp"}) {
        nvtx3::scoped_range part{layer};
        work(layer[0] == 'e' ? microseconds / 3 : microseconds);
    }
}

int main() {
    name_thread("trainer");
    batch_queue queue;
    std::thread loader{load, std::ref(queue)};
    for (int step = 0; step < steps; ++step) {
        nvtx3::scoped_range range{"step", slate, nvtx3::payload{step}};
        {
            nvtx3::scoped_range waiting{"wait for data", red, nvtx3::payload{step}};
            queue.change(-1);
        }
        pass("forward", green, 4000);
        nvtx3::unique_range_in<comms> reducing{"all-reduce", violet, nvtx3::payload{1 << 26}};
        pass("backward", blue, 6000);
        nvtx3::mark("weights updated", slate);
    }
    loader.join();
}

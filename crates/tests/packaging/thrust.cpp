// Knows nothing of NVTX. Thrust finds the headers through __has_include, and annotates itself.
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

int main() {
    thrust::host_vector<int> numbers(1000);
    thrust::sequence(thrust::device, numbers.begin(), numbers.end(), 1000, -1);
    thrust::sort(thrust::device, numbers.begin(), numbers.end());
    return numbers.front() != 1;
}

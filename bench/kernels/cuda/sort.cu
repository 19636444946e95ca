// CUB's version of sortCopy, in algorithms.go.

#include <cub/device/device_radix_sort.cuh>

// CUB could do without the copy, but makes it so that both sides sort in place.
EXPORT run_sort(const Run &run, const uint32_t *keys, uint32_t *sorted) {
    static uint32_t *spare;
    static size_t held;
    int n = run.extent[0];
    size_t bytes = n * sizeof *keys;
    TRY(scratch(spare, held, bytes));
    return run.repeat([&] {
        TRY(cudaMemcpyAsync(sorted, keys, bytes, cudaMemcpyDeviceToDevice));
        cub::DoubleBuffer<uint32_t> both(sorted, spare);
        TRY(withScratch([&](void *at, size_t &size) { return cub::DeviceRadixSort::SortKeys(at, size, both, n); }));
        return both.Current() == sorted ? cudaSuccess : cudaMemcpyAsync(sorted, spare, bytes, cudaMemcpyDeviceToDevice);
    });
}

// CUB's version of histogram, in algorithms.go.

#include <cub/device/device_histogram.cuh>

EXPORT run_histogram(const Run &run, const uint8_t *samples, int *counts) {
    constexpr int bins = 256;
    return run.repeat([&] {
        return withScratch([&](void *at, size_t &size) {
            return cub::DeviceHistogram::HistogramEven(at, size, samples, counts, bins + 1, 0, bins, run.extent[0]);
        });
    });
}

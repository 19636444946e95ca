// CUB's version of sum, in algorithms.go.

#include <cub/device/device_reduce.cuh>

EXPORT run_sum(const Run &run, const float *x, float *total) {
    static float *result;
    static size_t held;
    TRY(scratch(result, held, sizeof *result));
    return run.repeat([&] {
        TRY(withScratch([&](void *at, size_t &size) { return cub::DeviceReduce::Sum(at, size, x, result, run.extent[0]); }));
        return data_pull(total, result, sizeof *result);
    });
}

// CUB's version of scan, in algorithms.go.

#include <cub/device/device_scan.cuh>

EXPORT run_scan(const Run &run, const uint32_t *x, uint32_t *sums) {
    return run.repeat([&] {
        return withScratch([&](void *at, size_t &size) { return cub::DeviceScan::InclusiveSum(at, size, x, sums, run.extent[0]); });
    });
}

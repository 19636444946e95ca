// What comes before the CUDA kernels. Every exported function returns a cudaError_t.

#include <cstdint>
#include <cuda_runtime.h>

#define EXPORT extern "C" cudaError_t
#define TRY(...) \
    if (cudaError_t error = (__VA_ARGS__)) return error

// A Run is how to launch a kernel. It matches cudaRun in the harness.
struct Run {
    int launches, queued;
    int group[2], extent[2];

    dim3 threads() const { return dim3(group[0], group[1]); }
    dim3 groups() const { return dim3((extent[0] + group[0] - 1) / group[0], (extent[1] + group[1] - 1) / group[1]); }

    template <class Start> cudaError_t repeat(Start start) const {
        for (int i = 1; i <= launches; i++) {
            TRY(start());
            if (!queued || i == launches) TRY(cudaStreamSynchronize(0));
        }
        return cudaSuccess;
    }
};

#define LAUNCH(run, kernel, groups, ...) \
    run.repeat([&] { \
        kernel<<<groups, run.threads()>>>(__VA_ARGS__); \
        return cudaGetLastError(); \
    })

__device__ inline int globalX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int globalY() { return blockIdx.y * blockDim.y + threadIdx.y; }

extern "C" const char *error_text(cudaError_t error) { return cudaGetErrorString(error); }

// The current device belongs to a thread, and a goroutine has none of its own, so every call names it.
EXPORT use_device(int ordinal) { return cudaSetDevice(ordinal); }
EXPORT data_alloc(void **at, size_t size) { return cudaMalloc(at, size); }
EXPORT data_free(void *at) { return cudaFree(at); }
EXPORT data_pull(void *to, const void *from, size_t size) { return cudaMemcpy(to, from, size, cudaMemcpyDeviceToHost); }

// A copy from pageable memory may return before it has arrived.
EXPORT data_push(void *to, const void *from, size_t size) {
    TRY(cudaMemcpy(to, from, size, cudaMemcpyHostToDevice));
    return cudaStreamSynchronize(0);
}

// scratch gives memory that is kept for later runs, as throng's pool keeps its own.
template <class T> cudaError_t scratch(T *&at, size_t &held, size_t size) {
    if (size <= held) return cudaSuccess;
    TRY(cudaFree(at));
    at = nullptr, held = 0;
    TRY(cudaMalloc(&at, size));
    held = size;
    return cudaSuccess;
}

// withScratch calls one of CUB's algorithms, which first says how much it needs.
template <class Algorithm> cudaError_t withScratch(Algorithm algorithm) {
    static char *at;
    static size_t held;
    size_t size = 0;
    TRY(algorithm(nullptr, size));
    TRY(scratch(at, held, size));
    return algorithm(at, size);
}

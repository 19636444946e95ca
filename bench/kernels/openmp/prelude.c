// What comes before the OpenMP kernels. With OFFLOAD they run in target regions, on data that is already there.

#include <math.h>
#include <omp.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef OFFLOAD
#define TARGET(...) PRAGMA(omp target __VA_ARGS__)
#define PARALLEL_FOR(...) TARGET(teams distribute parallel for __VA_ARGS__)
#else
#define TARGET(...)
#define PARALLEL_FOR(...) PRAGMA(omp parallel for __VA_ARGS__)
#endif
#define SIMD(...) PRAGMA(omp simd __VA_ARGS__)

// Compilers seldom vectorise a loop that holds another. So such a kernel takes LANES
// results at a time, with the loop over them innermost.
#define LANES 32
#define EACH_LANE(...) SIMD(__VA_ARGS__) for (int l = 0; l < LANES; l++)

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(v, lo, hi) MIN(MAX(v, lo), hi)

// glibc has vector versions, but declares them only under fast-math. Clang is told by a flag.
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)
float expf(float) __attribute__((simd("notinbranch")));
float logf(float) __attribute__((simd("notinbranch")));
#endif

void data_enter(char *data, size_t size) { TARGET(enter data map(to : data[0 : size])) }
void data_push(char *data, size_t size) { TARGET(update to(data[0 : size])) }
void data_pull(char *data, size_t size) { TARGET(update from(data[0 : size])) }
void data_exit(char *data, size_t size) { TARGET(exit data map(release : data[0 : size])) }

// team_size is 0 if a target region falls back to the host.
int team_size(void) {
    int size = 0;
    PARALLEL_FOR(reduction(max : size))
    for (int i = 0; i < 1024; i++) {
        size = omp_get_num_teams() * omp_get_num_threads();
#ifdef OFFLOAD
        size *= !omp_is_initial_device();
#endif
    }
    return size;
}

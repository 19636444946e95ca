// The OpenCL version of tiled.go.

#define TILE 16

typedef struct { int width, height, n; } Params;

kernel __attribute__((reqd_work_group_size(TILE, TILE, 1)))
void throng_run(global const float *restrict a, global const float *restrict b, global float *restrict c, Params p) {
    local float left[TILE][TILE], right[TILE][TILE];
    index column = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int k = 0; k < p.n; k += TILE) {
        left[y][x] = a[row * p.n + k + x];
        right[y][x] = b[(k + y) * p.n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int j = 0; j < TILE; j++)
            sum += left[y][j] * right[j][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * p.n + column] = sum;
}

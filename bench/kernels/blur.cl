// The OpenCL version of blur.go.

typedef struct { int width, height, stride; ushort weights[3][3]; } Params;

kernel void throng_run(global const uchar4 *restrict src, global uchar4 *restrict dst, Params p) {
    index x = get_global_id(0), y = get_global_id(1), w = p.stride / 4;
    if (x >= p.width || y >= p.height)
        return;
    ushort4 sum = 0;
#pragma unroll
    for (int j = 0; j < 3; j++)
#pragma unroll
        for (int i = 0; i < 3; i++)
            sum += p.weights[j][i] * convert_ushort4(src[(y + j) * w + x + i]);
    dst[(y + 1) * w + x + 1] = convert_uchar4(sum >> (ushort)4);
}

// What comes before each OpenCL kernel. The harness defines index, as int and then as long:
// GPUs prefer the one, and compilers that vectorise across threads often the other.

#pragma OPENCL FP_CONTRACT OFF

// Unlike the built-in functions, these take mixed types and spend nothing on NaNs.
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(v, lo, hi) MIN(MAX(v, lo), hi)

// The ISPC version of normalise.go.

#include "../gang.isph"

#define MAX_CHANNELS 8

// Lanes run over the flattened rows, in which the factors repeat after as many gangs as there are channels.
export void normalise(uniform int lo, uniform int hi, uniform int channels, const uniform float scale[], const uniform float bias[],
                      const uniform float x[], uniform float y[]) {
    uniform float scales[MAX_CHANNELS * programCount], biases[MAX_CHANNELS * programCount];
    uniform int64 period = channels * programCount, i = lo * channels, end = hi * channels;
    for (uniform int k = 0; k < period; k += channels) {
        for (uniform int c = 0; c < channels; c++) {
            scales[k + c] = scale[c];
            biases[k + c] = bias[c];
        }
    }
    for (; i + period <= end; i += period)
        for (uniform int64 k = 0; k < period; k += programCount)
            AT(y + i + k) = max(AT(x + i + k) * AT(&scales[k]) + AT(&biases[k]), 0.0f);
    foreach (k = 0 ... end - i)
        (y + i)[k] = max((x + i)[k] * scales[k] + biases[k], 0.0f);
}

// The OpenMP version of blackscholes.go.

static inline float normalCDF(float x) {
    float t = 1 / (1 + 0.2316419f * fabsf(x));
    float series = t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * expf(-0.5f * x * x) * series;
    return x > 0 ? 1 - tail : tail;
}

void blackscholes(int n, const float *interest, const float *sigma, const float *restrict spot,
                  const float *restrict strike, const float *restrict years, float *restrict price) {
    float rate = *interest, volatility = *sigma;
    PARALLEL_FOR(simd)
    for (int i = 0; i < n; i++) {
        float s = spot[i], k = strike[i], t = years[i];
        float spread = volatility * sqrtf(t);
        float d = (logf(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
        price[i] = s * normalCDF(d) - k * expf(-rate * t) * normalCDF(d - spread);
    }
}

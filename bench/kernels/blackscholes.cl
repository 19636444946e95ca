// The OpenCL version of blackscholes.go.

typedef struct { int n; float rate, volatility; } Params;

static float normalCDF(float x) {
    float t = 1 / (1 + 0.2316419f * fabs(x));
    float series = t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * x * x) * series;
    return x > 0 ? 1 - tail : tail;
}

kernel void throng_run(global const float *restrict spot, global const float *restrict strike,
                       global const float *restrict years, global float *restrict price, Params p) {
    index i = get_global_id(0);
    if (i >= p.n)
        return;
    float s = spot[i], k = strike[i], t = years[i];
    float spread = p.volatility * sqrt(t);
    float d = (log(s / k) + (p.rate + 0.5f * p.volatility * p.volatility) * t) / spread;
    price[i] = s * normalCDF(d) - k * exp(-p.rate * t) * normalCDF(d - spread);
}

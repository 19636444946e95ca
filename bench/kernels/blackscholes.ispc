// The ISPC version of blackscholes.go.

static inline float normalCDF(float x) {
    float t = 1 / (1 + 0.2316419f * abs(x));
    float series = t * (0.31938153f + t * (-0.356563782f + t * (1.781477937f + t * (-1.821255978f + t * 1.330274429f))));
    float tail = 0.39894228f * exp(-0.5f * x * x) * series;
    return x > 0 ? 1 - tail : tail;
}

export void blackscholes(uniform int lo, uniform int hi, const uniform float &rate, const uniform float &volatility,
                         const uniform float spot[], const uniform float strike[], const uniform float years[],
                         uniform float price[]) {
    foreach (i = lo ... hi) {
        float s = spot[i], k = strike[i], t = years[i];
        float spread = volatility * sqrt(t);
        float d = (log(s / k) + (rate + 0.5f * volatility * volatility) * t) / spread;
        price[i] = s * normalCDF(d) - k * exp(-rate * t) * normalCDF(d - spread);
    }
}

// The ISPC version of binomial.go.

#include "gang.isph"

#define STEPS 64

export void binomial(uniform int lo, uniform int hi, const uniform float &rate, const uniform float &volatility,
                     const uniform float spot[], const uniform float strike[], const uniform float years[], uniform float price[]) {
    GANGS(i, lo, hi) {
        float dt = AT(years + i) / STEPS;
        float up = exp(volatility * sqrt(dt)), growth = exp(rate * dt);
        float p = (growth - 1 / up) / (up - 1 / up);
        float rise = p / growth, fall = (1 - p) / growth;
        float values[STEPS + 1];
        float s = AT(spot + i) * exp(-STEPS * volatility * sqrt(dt));
        for (uniform int j = 0; j <= STEPS; j++) {
            values[j] = max(AT(strike + i) - s, 0.0f);
            s *= up * up;
        }
        // Two steps a sweep halve the loads and stores.
        for (uniform int64 step = STEPS; step > 0; step -= 2) {
            float old = values[1];
            float middle = fall * values[0] + rise * old;
            for (uniform int64 j = 0; j < step - 1; j++) {
                float nextOld = values[j + 2];
                float nextMiddle = fall * old + rise * nextOld;
                values[j] = fall * middle + rise * nextMiddle;
                old = nextOld;
                middle = nextMiddle;
            }
        }
        AT(price + i) = values[0];
    }
}

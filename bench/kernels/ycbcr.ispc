// The ISPC version of ycbcr.go.

#include "gang.isph"

// The channels have 16 bits of fraction.
static inline int saturate(int channel) { return clamp(channel, (uniform int)0, 0xffffff); }

static inline int pixel(int luma, int red, int green, int blue) {
    int y = luma * 0x10101;
    return saturate(y + red) >> 16 | (saturate(y - green) >> 8 & 0xff00) | (saturate(y + blue) & 0xff0000) | (int)0xff000000;
}

// A lane takes the two pixels of a row that share their chroma.
export void ycbcr(uniform int lo, uniform int hi, uniform int w, const uniform unsigned int16 luma[],
                  const uniform byte cb[], const uniform byte cr[], uniform int dst[]) {
    uniform int pairs = w / 2;
    for (uniform int y = lo; y < hi; y++) {
        GANGS(x, 0, pairs) {
            int u = (int)AT(cb + y / 2 * pairs + x) - 128, v = (int)AT(cr + y / 2 * pairs + x) - 128;
            int red = 91881 * v, green = 22554 * u + 46802 * v, blue = 116130 * u;
            int both = AT(luma + y * pairs + x);
            int left = pixel(both & 255, red, green, blue), right = pixel(both >> 8, red, green, blue);
            STORE_PAIRS(dst + y * w + 2 * x, left, right);
        }
    }
}

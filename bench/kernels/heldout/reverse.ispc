// The ISPC version of reverse.go.

#include "../gang.isph"

export void reverse(uniform int lo, uniform int hi, uniform int n, uniform double a[], const uniform double b[], const uniform double c[]) {
    GANGS(i, lo, hi)
        AT(a + n - programCount - i) = shuffle(AT(b + i) * AT(c + i) + 1, programCount - 1 - programIndex);
}

// The ISPC version of contains.go.

#include "../gang.isph"
#include "../text.isph"

export void contains(uniform int lo, uniform int hi, uniform int n, const uniform byte word[],
                     const uniform String comments[], uniform int8 matches[]) {
    for (uniform int i = lo; i < hi; i++)
        matches[i] = find(comments[i], word, n) >= 0 ? 1 : 0;
}

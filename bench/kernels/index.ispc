// The ISPC version of index.go.

#include "gang.isph"
#include "text.isph"

export void index(uniform int lo, uniform int hi, uniform int n, const uniform byte word[],
                  const uniform String lines[], uniform int places[]) {
    for (uniform int i = lo; i < hi; i++)
        places[i] = find(lines[i], word, n);
}

// The ISPC version of saxpy.go.

export void saxpy(uniform int lo, uniform int hi, const uniform float &a,
                  const uniform float x[], uniform float y[]) {
    foreach (i = lo ... hi)
        y[i] += a * x[i];
}

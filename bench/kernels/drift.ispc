// The ISPC version of drift.go.

#include "gang.isph"

#define MAX_AXES 8

// Lanes run over the flattened rows, in which the wind repeats after as many gangs as there are axes.
export void drift(uniform int lo, uniform int hi, uniform int axes, const uniform float &step,
                  const uniform float wind[], const uniform float velocity[], uniform float position[]) {
    uniform float dt = step, winds[MAX_AXES * programCount];
    uniform int64 period = axes * programCount, i = lo * axes, end = hi * axes;
    for (uniform int k = 0; k < period; k += axes)
        for (uniform int axis = 0; axis < axes; axis++)
            winds[k + axis] = wind[axis];
    for (; i + period <= end; i += period)
        for (uniform int64 k = 0; k < period; k += programCount)
            AT(position + i + k) += (AT(velocity + i + k) + AT(&winds[k])) * dt;
    foreach (k = 0 ... end - i)
        (position + i)[k] += ((velocity + i)[k] + winds[k]) * dt;
}

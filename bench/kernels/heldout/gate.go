// This file holds a gate on one qubit of a quantum state, with a thread for each pair of amplitudes.

package heldout

import (
	"github.com/throng/throng/bench/kernels"
	"github.com/throng/throng/bench/kernels/internal/sample"
)

// gate rounds the number of pairs up to whole blocks.
func gate(n int) kernels.Problem {
	qubit := 7
	stride := 1 << qubit
	n = (n + stride - 1) &^ (stride - 1)
	r := sample.New()
	state := sample.Of(2*n, func() complex64 { return complex(r.Float32(), r.Float32()) })
	m := [2][2]complex64{{0.6 + 0.48i, -0.64i}, {-0.64i, 0.6 - 0.48i}}
	return kernels.Problem{
		N: n, Args: []any{qubit, &m, state}, Out: state,
		For: func(i int) {
			zero := i>>qubit<<(qubit+1) | i&(stride-1)
			one := zero | stride
			a, b := state[zero], state[one]
			state[zero] = m[0][0]*a + m[0][1]*b
			state[one] = m[1][0]*a + m[1][1]*b
		},
	}
}

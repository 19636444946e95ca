package main

// Sum's peer: a loop in C, vectorised by hand, on each core.

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
)

const sumsSource = `
#define SUM(T) \
	T sum_##T(const T *x, long n) { \
		typedef T vector __attribute__((vector_size(32), aligned(1))); \
		const long lanes = sizeof(vector) / sizeof(T); \
		vector a = {0}, b = {0}, c = {0}, d = {0}; \
		long i = 0; \
		for (; i + 4 * lanes <= n; i += 4 * lanes) { \
			const vector *v = (const vector *)(x + i); \
			a += v[0], b += v[1], c += v[2], d += v[3]; \
		} \
		T sum = 0; \
		for (a += b + c + d; i < n; i++) sum += x[i]; \
		for (i = 0; i < lanes; i++) sum += a[i]; \
		return sum; \
	}
SUM(float)
SUM(double)
`

type sums struct {
	float32 func([]float32) float32
	float64 func([]float64) float64
}

func buildSums() (sums, error) {
	dir, err := os.MkdirTemp("", "throng-bench")
	if err != nil {
		return sums{}, err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	path := filepath.Join(dir, "sums.so")
	cc := exec.Command("cc", "-O3", "-march=native", "-shared", "-fPIC", "-o", path, "-x", "c", "-")
	cc.Stdin = strings.NewReader(sumsSource)
	if out, err := cc.CombinedOutput(); err != nil {
		return sums{}, fmt.Errorf("the peer of Sum needs a C compiler called cc: %w\n%s", err, out)
	}
	return loadSums(path)
}

// onAllCores gives each core an equal part of x.
func onAllCores[T float32 | float64](x []T, sum func([]T) T) (total T) {
	parts := make([]T, runtime.GOMAXPROCS(0))
	var wg sync.WaitGroup
	for p := range parts {
		wg.Go(func() { parts[p] = sum(x[p*len(x)/len(parts) : (p+1)*len(x)/len(parts)]) })
	}
	wg.Wait()
	for _, part := range parts {
		total += part
	}
	return total
}

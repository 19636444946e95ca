//go:build unix

package main

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

func loadSums(path string) (sums, error) {
	library, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return sums{}, err
	}
	return sums{bind[float32](library, "sum_float"), bind[float64](library, "sum_double")}, nil
}

func bind[T any](library uintptr, name string) func([]T) T {
	var sum func(*T, int) T
	purego.RegisterLibFunc(&sum, library, name)
	return func(x []T) T { return sum(unsafe.SliceData(x), len(x)) }
}

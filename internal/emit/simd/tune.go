package simd

import (
	"os"
	"strconv"
)

func tuning(name string, d int) int {
	if k, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return k
	}
	return d
}

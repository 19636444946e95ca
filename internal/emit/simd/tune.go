package simd

import (
	"os"
	"strconv"
)

func tuning() int { k, _ := strconv.Atoi(os.Getenv("TUNE_K")); return k }

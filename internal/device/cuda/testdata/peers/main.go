// Peers launches three kernels, each as a user would write it. The .cu files
// here are the same three, written directly in CUDA.
package main

import (
	"errors"
	"log"

	"github.com/throng/throng"
)

func saxpy(q throng.Queue, a float32, x, y []float32) error {
	return q.For(len(y), func(i int) { y[i] += a * x[i] })
}

func stencil(q throng.Queue, w, h int, src, dst []float32) error {
	return q.For2(w-2, h-2, func(x, y int) {
		i := (y+1)*w + x + 1
		dst[i] = 0.5*src[i] + 0.125*(src[i-1]+src[i+1]+src[i-w]+src[i+w])
	})
}

func matmul(q throng.Queue, n int, a, b, c []float32) error {
	const tile = 16
	return q.Launch(throng.Groups(n/tile, n/tile).Of(tile, tile), throng.Func(func(t throng.Thread) {
		left, right := throng.Shared[[tile][tile]float32](t), throng.Shared[[tile][tile]float32](t)
		at, in := t.Global(), t.Local()
		var sum float32
		for k := 0; k < n; k += tile {
			left[in.Y][in.X] = a[at.Y*n+k+in.X]
			right[in.Y][in.X] = b[(k+in.Y)*n+at.X]
			t.Barrier()
			for j := range tile {
				sum += left[in.Y][j] * right[j][in.X]
			}
			t.Barrier()
		}
		c[at.Y*n+at.X] = sum
	}))
}

func main() {
	dev, err := throng.Open("cuda")
	if err != nil {
		log.Fatal(err)
	}
	// Large enough that no index fits in fewer bits than it would in earnest.
	const side = 4096
	a, b, c := make([]float32, side*side), make([]float32, side*side), make([]float32, side*side)
	if err := errors.Join(saxpy(dev, 2, a, b), stencil(dev, side, side, a, b), matmul(dev, 128, a, b, c), dev.Close()); err != nil {
		log.Fatal(err)
	}
}

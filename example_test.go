package throng_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/throng/throng"
)

func ExampleOpen() {
	// Any selector but "auto" is a demand, so this falls back by hand.
	dev, err := throng.Open("gpu")
	if errors.Is(err, throng.ErrNoDevice) {
		dev, err = throng.Open("host")
	}
	if err != nil {
		log.Fatal(err)
	}
	info := dev.Info()
	fmt.Println(info.GPU || info.ID == "host", dev.Close())
	// Output: true <nil>
}

func ExampleDevice_For() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	a, x, y := float32(2), []float32{1, 2, 3}, []float32{10, 20, 30}
	if err := dev.For(len(y), func(i int) { y[i] += a * x[i] }); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y)
	// Output: [12 24 36]
}

func ExampleDevice_For2() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	const w, h = 3, 2
	src, mirrored := []int{1, 2, 3, 4, 5, 6}, make([]int, w*h)
	err = dev.For2(w, h, func(x, y int) { mirrored[y*w+x] = src[y*w+w-1-x] })
	fmt.Println(mirrored, err)
	// Output: [3 2 1 6 5 4] <nil>
}

func ExampleDevice_Launch() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	table := make([]int, 4*2)
	err = dev.Launch(throng.Threads(4, 2), throng.Func(func(t throng.Thread) {
		at := t.Global()
		table[at.Y*t.Size().X+at.X] = 10*at.Y + at.X
	}))
	fmt.Println(table, err)
	// Output: [0 1 2 3 10 11 12 13] <nil>
}

func ExampleConvert() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	levels, pixels := []float32{0.5, 255.9, 256}, make([]uint8, 3)
	quantise := func(i int) { pixels[i] = throng.Convert[uint8](levels[i]) }

	err = dev.For(2, quantise)
	fmt.Println(pixels[0], pixels[1], err)
	if p, ok := errors.AsType[*throng.PanicError](dev.For(3, quantise)); ok {
		fmt.Println(p.Index.X, p.Message)
	}
	// Output:
	// 0 255 <nil>
	// 2 throng.Convert: value out of range
}

func ExampleShared() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	// Each group reverses its part of s in place.
	s := []int32{1, 2, 3, 4, 5, 6, 7, 8}
	err = dev.Launch(throng.Groups(2).Of(4), throng.Func(func(t throng.Thread) {
		part := throng.Shared[[4]int32](t)
		part[t.Local().X] = s[t.Global().X]
		t.Barrier()
		s[t.Global().X] = part[3-t.Local().X]
	}))
	fmt.Println(s, err)
	// Output: [4 3 2 1 8 7 6 5] <nil>
}

func ExampleGroupReduce() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	// Each group scales a row so that it sums to 1.
	rows := []float32{1, 1, 2, 4, 5, 5, 5, 5}
	err = dev.Launch(throng.Groups(2).Of(4), throng.Func(func(t throng.Thread) {
		v := rows[t.Global().X]
		rows[t.Global().X] = v / throng.GroupReduce(t, v, func(a, b float32) float32 { return a + b })
	}))
	fmt.Println(rows, err)
	// Output: [0.125 0.125 0.25 0.5 0.25 0.25 0.25 0.25] <nil>
}

func ExampleAtomicAdd() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	rolls, counts := []int{0, 2, 2, 1, 2, 0}, make([]int32, 3)
	err = dev.For(len(rolls), func(i int) { throng.AtomicAdd(&counts[rolls[i]], 1) })
	fmt.Println(counts, err)
	// Output: [2 1 3] <nil>
}

func ExampleDevice_Map() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	x := []int32{1, 2, 3}
	m, err := dev.Map(throng.ToFrom(x))
	if err != nil {
		log.Fatal(err)
	}
	for range 10 {
		// These launches copy nothing.
		if err := dev.For(len(x), func(i int) { x[i] *= 2 }); err != nil {
			log.Fatal(err)
		}
	}
	err = m.Close() // copies x back
	fmt.Println(x, err)
	// Output: [1024 2048 3072] <nil>
}

func ExampleDevice_NewStream() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	x, s := []int32{1, 2, 3}, dev.NewStream(context.Background())
	// The launches run in order, and the stream keeps their first error for Wait.
	_ = s.For(len(x), func(i int) { x[i]++ })
	_ = s.For(len(x), func(i int) { x[i] *= 10 })
	err = s.Wait()
	fmt.Println(x, err)
	// Output: [20 30 40] <nil>
}

func ExamplePanicError() {
	dev, err := throng.Open("auto")
	if err != nil {
		log.Fatal(err)
	}
	x := []int{6, 3, 0, 2}
	err = dev.For(len(x), func(i int) { x[i] = 12 / x[i] })
	if p, ok := errors.AsType[*throng.PanicError](err); ok {
		fmt.Println(p.Index.X, p.Message)
	}
	// Output: 2 runtime error: integer divide by zero
}

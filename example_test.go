package throng_test

import (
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

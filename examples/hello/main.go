// Hello prints from inside a kernel: each thread of a small grid gives its index.
//
//	go tool throng run ./examples/hello [-device D]
//
// A compiled device prints in thread order. On host, the threads are
// goroutines and print in the order that they happen to run.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/throng/throng"
)

func main() {
	device := flag.String("device", "auto", "the `device` to run on")
	flag.Parse()
	if err := run(*device); err != nil {
		fmt.Fprintln(os.Stderr, "hello:", err)
		os.Exit(1)
	}
}

func run(device string) error {
	dev, err := throng.Open(device)
	if err != nil {
		return err
	}
	fmt.Printf("running on %s (%s)\n", dev.Info().ID, dev.Info().Name)
	err = dev.For2(4, 2, func(x, y int) {
		fmt.Printf("hello from thread (%d, %d)\n", x, y)
	})
	return errors.Join(err, dev.Close())
}

// Command kernels makes launches that are refused, and some that only seem to
// deserve it. It prints the message of each that the check device refuses.
//
// A comment "want COLUMN: CAUSE" marks a refusal by the build and the launch
// alike, and "launch COLUMN: CAUSE" one by the launch alone.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/throng/throng"
)

var (
	dev *throng.Device
	out = make([]int, 4)
	// always is true, but the build cannot know that.
	always = len(os.Args) > 0
)

func main() {
	var err error
	if dev, err = throng.Open("check"); err != nil {
		log.Fatal(err)
	}
	allocation()
	concurrency()
	control()
	data()
	groups()
	library()
	largeLibraries()
	limits()
	forms()
	routes()
	uncertain()
	accepted()
	remedies()
}

func try(err error) {
	if errors.Is(err, throng.ErrUnsupported) {
		fmt.Println(err)
	} else if err != nil {
		log.Print(err)
	}
}

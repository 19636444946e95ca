package algo_test

import (
	"fmt"
	"log"

	"github.com/throng/throng"
	"github.com/throng/throng/algo"
)

func Example() {
	dev, err := throng.Open("host")
	if err != nil {
		log.Fatal(err)
	}
	x := []int16{3, -1, 4, -1, 5}
	kept := make([]int16, len(x))
	n, err := algo.Filter(dev, kept, len(x), func(i int) (int16, bool) { return x[i] * x[i], x[i] > 0 })
	if err != nil {
		log.Fatal(err)
	}
	total, err := algo.Sum(dev, n, func(i int) int { return int(kept[i]) })
	fmt.Println(kept[:n], total, err)
	// Output: [9 16 25] 50 <nil>
}

package main

// Choosing devices, and sharing work among them.

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/throng/throng"
)

// distinct returns a selector for each piece of hardware, given the devices best
// first. All that are not GPUs share the processor, and a card that two back ends
// know by one name is taken to be one card.
func distinct(devices []throng.DeviceInfo) (selectors []string) {
	var chosen []throng.DeviceInfo
	for _, d := range devices {
		same := func(c throng.DeviceInfo) bool {
			return !c.GPU && !d.GPU || c.Name == d.Name && c.Backend != d.Backend
		}
		if d.Unusable == nil && !slices.ContainsFunc(chosen, same) {
			chosen, selectors = append(chosen, d), append(selectors, d.ID)
		}
	}
	return selectors
}

// split hands [0, n) to workers in chunks, and returns how much each has done.
// After an error it hands out no more.
func split(workers, n int, work func(worker, from, to int) error) ([]int, error) {
	shares, errs := make([]int, workers), make([]error, workers)
	var next atomic.Int64
	var wg sync.WaitGroup
	for w := range workers {
		wg.Go(func() {
			for {
				from := int(next.Add(chunk) - chunk)
				if from >= n {
					return
				}
				to := min(from+chunk, n)
				if errs[w] = work(w, from, to); errs[w] != nil {
					next.Store(int64(n))
					return
				}
				shares[w] += to - from
			}
		})
	}
	wg.Wait()
	return shares, errors.Join(errs...)
}

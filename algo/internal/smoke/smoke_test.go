// Package smoke_test runs one algorithm on every device. It stands apart because
// algo's own tests have so many kernels that their compiled build is slow.
package smoke_test

import (
	"errors"
	"testing"

	"github.com/throng/throng"
	"github.com/throng/throng/algo"
	"github.com/throng/throng/internal/testing/throngtest"
)

func TestSum(t *testing.T) {
	const n = 9001 // several chunks
	for _, info := range throng.Devices() {
		if info.Unusable != nil {
			continue
		}
		t.Run(info.ID, func(t *testing.T) {
			dev, err := throng.Open(info.ID)
			if err != nil {
				t.Fatal(err)
			}
			got, err := algo.Sum(dev, n, func(i int) int32 { return int32(i) })
			if err := errors.Join(err, dev.Close()); err != nil || got != n*(n-1)/2 {
				t.Errorf("got %d and %v", got, err)
			}
		})
	}
	throngtest.Rerun(t)
}

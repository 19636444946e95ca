package all

import (
	"errors"
	"math"
	"testing"

	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/gpu"
)

func TestRanksTakeTurns(t *testing.T) {
	var node []gpu.Candidate
	for _, info := range []driver.Info{
		{ID: "-broken", GPU: true, Memory: 80, Unusable: errors.New("too old")},
		{ID: "A", GPU: true, Memory: 80},
		{ID: "-small", GPU: true, Memory: 40},
		{ID: "B", GPU: true, Memory: 75},
		{ID: "-older", GPU: true, Memory: 80, Version: "sm_61"},
		{ID: "C", GPU: true, Memory: 80},
		{ID: "-again", GPU: true, Memory: 80, Backend: "opencl"},
		{ID: "-software", Memory: 80},
	} {
		node = append(node, gpu.Candidate{Info: info})
	}
	for rank, want := range map[int]string{
		0:             "-brokenA-smallB-olderC-again-software",
		1:             "-brokenB-smallC-olderA-again-software",
		5:             "-brokenC-smallA-olderB-again-software",
		math.MaxInt32: "-brokenB-smallC-olderA-again-software",
	} {
		got := ""
		for _, c := range rotated(node, rank) {
			got += c.ID
		}
		if got != want {
			t.Errorf("rank %d has the order %s, want %s", rank, got, want)
		}
	}
	if got := rotated(node[:1], 3); len(got) != 1 {
		t.Errorf("a node without a usable GPU gave %v", got)
	}
}

//go:build throng

package throng

import "github.com/throng/throng/internal/device/gpu"

// OpenCandidate opens a GPU whose driver or limits a test has changed.
func OpenCandidate(c gpu.Candidate, opts ...Option) (*Device, error) {
	o := newOptions(opts)
	d := newDevice(c.Info, o)
	device, err := gpu.Open(c, o.log, d.space.Trace)
	if err != nil {
		return nil, err
	}
	d.compiled = engineOn(device, c.Info, &d.space, o)
	return d, nil
}

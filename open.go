package throng

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/throng/throng/internal/driver"
	"github.com/throng/throng/internal/driver/host"
)

var (
	selectorKinds = []string{"auto", "gpu", "cuda", "metal", "opencl", "cpu", "host", "check"}
	offloadModes  = []string{"default", "mandatory", "disabled"}

	errPlainBuild = fmt.Errorf(`%w: this program was built by the plain go command; use "go tool throng run", "build", "test" or "install"`, ErrNotCompiled)

	warnFallback sync.Once
)

// Open opens the best device that fits the selector.
//
// "auto" or "" means $THRONG_DEVICE if that is set, and otherwise the best
// usable device, down to "host". Any other selector, such as "cpu" or "host",
// is a demand: if it cannot be met the error matches [ErrNoDevice] and says
// why each device does not fit.
//
// THRONG_OFFLOAD=mandatory makes it an error for "auto" to fall back to
// "host", and THRONG_OFFLOAD=disabled makes every Open give "host".
func Open(selector string, opts ...Option) (*Device, error) {
	o := newOptions(opts)
	offload := cmp.Or(normalise(os.Getenv("THRONG_OFFLOAD")), "default")
	if !slices.Contains(offloadModes, offload) {
		return nil, fmt.Errorf("throng: unknown THRONG_OFFLOAD value %q: use one of %s", offload, strings.Join(offloadModes, ", "))
	}
	selector, source := cmp.Or(normalise(selector), "auto"), ""
	if env := normalise(os.Getenv("THRONG_DEVICE")); selector == "auto" && env != "" {
		selector, source = env, " (from THRONG_DEVICE)"
	}
	if kind, _, _ := strings.Cut(selector, ":"); !slices.Contains(selectorKinds, kind) {
		return nil, fmt.Errorf("%w: unknown selector %q%s: use one of %s", ErrNoDevice, selector, source, strings.Join(selectorKinds, ", "))
	}
	if offload == "disabled" || selector == "host" {
		return open(host.Info(), o)
	}

	var reasons []error
	for _, info := range discover() {
		why := info.Unusable
		switch {
		case !fits(selector, info):
			why = fmt.Errorf("does not match %q", selector)
		case info.ID == "host" && selector == "auto" && offload == "mandatory":
			why = errors.New("ruled out by THRONG_OFFLOAD=mandatory")
		case why == nil:
			if info.ID == "host" && selector == "auto" {
				warnFallback.Do(func() {
					o.log.Warn("throng: running kernels as plain Go on the host device", "why", errors.Join(reasons...))
				})
			}
			return open(info, o)
		}
		reasons = append(reasons, fmt.Errorf("%s: %w", info.ID, why))
	}
	if err := buildError(); err != nil && !errors.Is(errors.Join(reasons...), err) {
		reasons = append(reasons, err)
	}
	err := fmt.Errorf("%w for %q%s", ErrNoDevice, selector, source)
	for _, why := range reasons {
		err = fmt.Errorf("%w\n\t%w", err, why)
	}
	return nil, err
}

func normalise(s string) string { return strings.ToLower(strings.TrimSpace(s)) }

func fits(selector string, info driver.Info) bool {
	kind, detail, _ := strings.Cut(selector, ":")
	if kind != "auto" && kind != info.Backend && (kind != "gpu" || !info.GPU) {
		return false
	}
	return selector == info.ID || strings.Contains(strings.ToLower(info.Name+"\n"+info.Version), detail)
}

func open(info driver.Info, o options) (*Device, error) {
	d := &Device{info: infoOf(info)}
	if info.Backend != "host" {
		var err error
		if d.compiled, err = newEngine(info, o); err != nil {
			return nil, fmt.Errorf("%w: %s: %w", ErrNoDevice, info.ID, err)
		}
	}
	o.log.Debug("throng: opened a device", "id", info.ID, "name", info.Name, "version", info.Version)
	return d, nil
}

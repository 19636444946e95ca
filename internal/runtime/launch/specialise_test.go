package launch

import (
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/ir"
)

// A slowDevice takes the time of a synctest bubble. Its programs fail if their facts do not hold.
type slowDevice struct {
	fakeDevice
	throughC bool
	launch   time.Duration
}

const compileTime = 2 * time.Millisecond

func (d *slowDevice) CompilesQuickly() bool { return !d.throughC }

func (d *slowDevice) Compile(f *ir.Func, facts analysis.Facts) (backend.Program, error) {
	time.Sleep(compileTime)
	_, err := d.fakeDevice.Compile(f, facts)
	return slowProgram{d, facts}, err
}

type slowProgram struct {
	*slowDevice
	facts analysis.Facts
}

func (p slowProgram) Run(l *backend.Launch) (*backend.Failure, error) {
	time.Sleep(p.launch)
	for i, x := range l.Params {
		if !p.facts.Params[i].Has(x) {
			return nil, errors.New("the facts do not hold")
		}
	}
	return nil, nil
}

// exact returns how many parameters the last compile knew.
func (d *slowDevice) exact() (n int) {
	for _, r := range d.facts[len(d.facts)-1].Params {
		if r.Lo == r.Hi {
			n++
		}
	}
	return n
}

func divide(a, b, step int64) Body { return kernel("divide", new(make([]int64, 1)), &a, &b, &step) }

func TestSpecialise(t *testing.T) {
	const ms = time.Millisecond
	steady := func(k int64) Body { return divide(3, 5, k) }
	for _, c := range []struct {
		name, off, forced string
		throughC          bool
		launch            time.Duration
		launches          int64
		body              func(k int64) Body
		compiles          int64
		exact             int
	}{
		{name: "twice", launch: time.Second, launches: 2, body: steady, compiles: 1},
		{name: "three times", launch: ms, launches: 3, body: steady, compiles: 2, exact: 2},
		{name: "not yet repaid", launch: ms / 100, launches: 200, body: steady, compiles: 1},
		{name: "repaid", launch: ms / 100, launches: 2000, body: steady, compiles: 2, exact: 2},
		{name: "brief", launch: time.Microsecond, launches: 5000, body: steady, compiles: 1},
		{name: "off", off: "specialise-values", launch: ms, launches: 9, body: steady, compiles: 1},
		{name: "through C", throughC: true, launch: ms, launches: 9, body: steady, compiles: 1},
		{name: "forced", forced: "specialise-values", launches: 1, body: steady, compiles: 2, exact: 2},
		{name: "cycle", launch: ms, launches: 200, body: func(k int64) Body { return divide(3, 1+k%21, k) }, compiles: 22, exact: 2},
		{name: "one changes", launch: ms, launches: 500, body: func(k int64) Body { return divide(3, k, k) }, compiles: 2, exact: 1},
		{name: "both change", launch: ms, launches: 500, body: func(k int64) Body { return divide(k, k, k) }, compiles: 1},
		{name: "one cycles and one changes", launch: ms, launches: 500, body: func(k int64) Body { return divide(k%3, k, k) }, compiles: 4, exact: 1},
		{name: "one creeps", launch: ms, launches: 900, body: func(k int64) Body { return divide(3, k/9, k) }, compiles: 1 + maxSpecials/2 + 1, exact: 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv("THRONG_PASSES_OFF", c.off)
			t.Setenv("THRONG_PASSES_FORCED", c.forced)
			synctest.Test(t, func(t *testing.T) {
				d := &slowDevice{throughC: c.throughC, launch: c.launch}
				r := newRig(t, d, driver.Info{})
				for k := range c.launches {
					r.run(1, c.body(k))
				}
				if wantCompiles(t, &d.fakeDevice, c.compiles); d.exact() != c.exact {
					t.Errorf("the last compile knew %d parameters, want %d", d.exact(), c.exact)
				}
			})
		})
	}
}

func TestFailedSpecialisationIsHarmless(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &slowDevice{launch: time.Second}
		r := newRig(t, d, driver.Info{})
		for range 9 {
			r.run(1, divide(3, 5, 0))
			d.broken = errors.New("out of memory")
		}
		wantCompiles(t, &d.fakeDevice, 2)
	})
}

func TestConcurrentLaunchesShareVariants(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &slowDevice{launch: time.Millisecond}
		r := newRig(t, d, driver.Info{})
		r.run(1, divide(3, 0, 0))
		var wg sync.WaitGroup
		for range 8 {
			wg.Go(func() {
				for k := range int64(200) {
					if err := r.Launch(threads(1), divide(3, k%4, k)); err != nil {
						t.Error(err)
					}
				}
			})
		}
		wg.Wait()
		wantCompiles(t, &d.fakeDevice, 5)
	})
}

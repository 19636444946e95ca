package conformance

// How float64 functions are run, and how close to plain Go they must come.
// Devices compile Go's portable source, so the two differ only where plain Go
// runs assembly or fuses.

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/testing/conformance/oracle"
)

type operands struct {
	x, y, z float64
	n       int
}

func (a operands) u() complex128 { return complex(a.x, a.y) }

type results [2]float64

func pair[T int | float64](a float64, b T) results { return results{a, float64(b)} }
func parts(c complex128) results                   { return results{real(c), imag(c)} }
func halves(u uint64) results                      { return results{float64(u >> 32), float64(uint32(u))} }
func truth(b bool) results                         { return results{float64(b2i(b))} }

// A tolerance says how far plain Go may be from Go's portable source.
type tolerance struct {
	rounds   bool    // the result depends on how steps round, and so on fusing
	assembly bool    // plain Go builds it on assembly
	unstable bool    // it cancels badly for large operands
	ulps     float64 // of the larger result
	floor    float64 // smaller results count as this large, since they come of cancellation
}

var (
	exact    = tolerance{}
	portable = tolerance{rounds: true}
	// On amd64, Log's assembly takes the portable steps, as does Hypot's.
	viaLog = tolerance{rounds: true, assembly: true}
	// The complex inverse sines take the Log of a difference of near equals.
	viaUnstableLog = tolerance{rounds: true, assembly: true, unstable: true}
)

// viaExp is for functions that build on Exp, or on arm64's Exp2.
func viaExp(ulps float64) tolerance { return tolerance{rounds: true, assembly: true, ulps: ulps} }

// fused applies where plain Go fuses, and so is a rough oracle. To keep the
// tight bounds on such a machine, build with -gcflags=all=-d=fmahash=qn.
var fused = tolerance{rounds: true, assembly: true, ulps: 1 << 20, floor: 1}

//go:noinline
func multiplyAdd(x, y, z float64) float64 { return x*y + z }

// hostFuses reports whether plain Go fuses multiplications with additions here.
func hostFuses() bool { return multiplyAdd(1+0x1p-30, 1-0x1p-30, -1) != 0 }

func (t tolerance) onThisHost() tolerance {
	if t.rounds && (hostFuses() || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64") {
		rough := fused
		rough.unstable = t.unstable
		return rough
	}
	return t
}

// covers reports whether plain Go is an oracle for a. On amd64 its Log is wrong
// for denormals, and its Exp overflows from 709.44, where it should at 709.79.
func (t tolerance) covers(a operands) bool {
	if t.unstable && t.ulps > 0 && max(math.Abs(a.x), math.Abs(a.y)) > 100 {
		return false
	}
	awkward := func(x float64) bool {
		x = math.Abs(x)
		return x > 0 && x < 0x1p-1022 || x > 709 && x < 710
	}
	return !t.assembly || !awkward(a.x) && !awkward(a.y)
}

func (t tolerance) accepts(got, want results) bool {
	scale := max(t.floor, 0x1p-1022)
	for _, w := range want {
		if math.Abs(w) <= math.MaxFloat64 {
			scale = max(scale, math.Abs(w))
		}
	}
	limit := math.Ldexp(t.ulps, math.Ilogb(scale)-52)
	return slices.EqualFunc(got[:], want[:], func(g, w float64) bool {
		return oracle.SameFloat(g, w) || t.ulps > 0 && g != w && math.Abs(g-w) <= limit
	})
}

// pastAssembly gives known answers for the operands that covers leaves out.
func pastAssembly(dev *throng.Device) error {
	if isHost(dev) {
		return fmt.Errorf("%w: host runs Go's assembly", ErrNotApplicable)
	}
	in, got := [2]float64{0x1p-1074, 709.75}, new(results)
	if err := dev.For(1, func(int) { got[0], got[1] = math.Log(in[0]), math.Exp(in[1]) }); err != nil {
		return err
	}
	if want := (results{-1074 * math.Ln2, 1.7398368732641605e308}); *got != want {
		return fmt.Errorf("got Log(%v), Exp(%v) = %v, want %v", in[0], in[1], *got, want)
	}
	return nil
}

type mathFunc struct {
	name      string
	tolerance tolerance
	f         func(operands) results
}

// A mathGroup is the functions that share a kernel.
type mathGroup struct {
	name  string
	funcs []mathFunc
}

func mathCases(groups []mathGroup) []Case {
	var cases []Case
	for _, g := range groups {
		cases = append(cases, Case{g.name, g.run})
	}
	return cases
}

func (g mathGroup) run(dev *throng.Device) error {
	var table []func(operands) results
	for _, f := range g.funcs {
		table = append(table, f.f)
	}
	in := mathOperands(dev)
	var errs []error
	for k, f := range g.funcs {
		out := make([]results, len(in))
		if err := dev.For(len(in), func(i int) { out[i] = table[k](in[i]) }); err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		errs = append(errs, f.check(in, out))
	}
	return errors.Join(errs...)
}

func (f mathFunc) check(in []operands, out []results) error {
	t := f.tolerance.onThisHost()
	for i, a := range in {
		if want := f.f(a); t.covers(a) && !t.accepts(out[i], want) {
			return fmt.Errorf("%s of %+v: got %v, want %v within %v ulps", f.name, a, out[i], want, t.ulps)
		}
	}
	return nil
}

// mathOperands returns all, or an even sample for a slow device.
func mathOperands(dev *throng.Device) (sample []operands) {
	if !oracle.IsSlow(dev) {
		return allOperands()
	}
	for chunk := range slices.Chunk(allOperands(), 101) {
		sample = append(sample, chunk[0])
	}
	return sample
}

// allOperands returns every pair of edge values, then random ones at many scales.
var allOperands = sync.OnceValue(func() []operands {
	edges := []float64{math.NaN()}
	for _, x := range []float64{
		0, 0.5, 1, 1 - 0x1p-53, 1 + 0x1p-52, 1.5, 2, 2.5, 3, 10, math.Pi / 2, math.Pi, 88.7, 104, 171.5, 709.7, 745, 1024,
		1 << 29, 1<<52 + 1, 1 << 63, 1e-9, 1e-40, 0x1p-149, 0x1p-1022, 0x1p-1074, math.MaxFloat32, math.MaxFloat64, math.Inf(1),
	} {
		edges = append(edges, x, -x)
	}
	r := rand.New(rand.NewPCG(1, 2))
	random := func() float64 {
		unit := float64(int64(r.Uint64())) / (1 << 63)
		switch r.IntN(8) {
		case 0:
			return math.Ldexp(unit, r.IntN(2100)-1076)
		case 1:
			return math.Ldexp(unit, r.IntN(280)-152)
		case 2:
			return float64(r.IntN(161)-80) / 4
		case 3, 4:
			return math.Ldexp(unit, r.IntN(16))
		}
		return math.Ldexp(unit, r.IntN(4))
	}
	integer := func() int { return (r.IntN(4401) - 2200) >> r.IntN(12) }
	var all []operands
	for _, x := range edges {
		for _, y := range edges {
			all = append(all, operands{x, y, edges[r.IntN(len(edges))], integer()})
		}
	}
	for range 6001 {
		all = append(all, operands{random(), random(), random(), integer()})
	}
	return all
})

package throng

// What kernels see. The compiler replaces Thread's methods and OnDevice with
// operations of its own, and compiles the rest as it stands.

import (
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/device/host"
)

// A Kernel is the work of one thread. Its fields are read at each launch.
type Kernel interface{ Run(t Thread) }

// Func makes a function a [Kernel], as http.HandlerFunc makes one a Handler.
type Func func(t Thread)

// Run calls f(t).
func (f Func) Run(t Thread) { f(t) }

// A Thread tells a kernel where in the grid it is running.
type Thread struct {
	global Dim
	shape  *driver.Shape
	member *host.Member
}

// Global returns the thread's index in the grid.
func (t Thread) Global() Dim { return t.global }

// Size returns the size of the grid. Dimensions that it lacks have size 1.
func (t Thread) Size() Dim { return dimOf(t.shape.Size) }

// GroupSize returns the size of the thread's group. In a [Threads] grid each
// thread is a group of its own.
func (t Thread) GroupSize() Dim {
	g := t.shape.Group
	return Dim{max(g[0], 1), max(g[1], 1), max(g[2], 1)}
}

// Local returns the thread's index in its group.
func (t Thread) Local() Dim {
	at, size := t.global, t.GroupSize()
	return Dim{at.X % size.X, at.Y % size.Y, at.Z % size.Z}
}

// Group returns the index of the thread's group.
func (t Thread) Group() Dim {
	at, size := t.global, t.GroupSize()
	return Dim{at.X / size.X, at.Y / size.Y, at.Z / size.Z}
}

// Groups returns the number of groups.
func (t Thread) Groups() Dim {
	all, size := t.Size(), t.GroupSize()
	return Dim{all.X / size.X, all.Y / size.Y, all.Z / size.Z}
}

// OnDevice reports whether the caller is running as compiled code. The
// compiler leaves out what only runs when it is false.
func OnDevice() bool { return false }

// Assert panics with msg unless ok.
func Assert(ok bool, msg string) {
	if !ok {
		panic(msg)
	}
}

// Number is every integer and float type.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 |
		~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr |
		~float32 | ~float64
}

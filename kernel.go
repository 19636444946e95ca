package throng

// What kernels see. The compiler replaces Thread's methods and OnDevice with
// operations of its own, and compiles the rest as it stands.

// A Kernel is the work of one thread. Its fields are read at each launch.
type Kernel interface{ Run(t Thread) }

// Func makes a function a [Kernel], as http.HandlerFunc makes one a Handler.
type Func func(t Thread)

// Run calls f(t).
func (f Func) Run(t Thread) { f(t) }

// A Thread tells a kernel where in the grid it is running.
type Thread struct {
	global Dim
	size   *[3]int
}

// Global returns the thread's index in the grid.
func (t Thread) Global() Dim { return t.global }

// Size returns the size of the grid. Dimensions that it lacks have size 1.
func (t Thread) Size() Dim { return dimOf(*t.size) }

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

package cfamily

// Entry is the name of an emitted kernel's function.
const Entry = "throng_run"

// A Target is a dialect, and what one device can do with it.
type Target struct {
	Dialect *Dialect
	// Float64 and Atomic64 tell what is in hardware.
	Float64, Atomic64 bool
	// Scalar says that it is a processor: 64-bit integers cost nothing more, and
	// the threads of a group take turns.
	Scalar bool
	// Defines names macros, with which the dialect's header works round a driver's flaws.
	Defines []string
}

// A Dialect is a language of the C family.
type Dialect struct {
	Name, Extension string
	// Pointers says that a buffer can start anywhere in a block.
	Pointers bool
}

// The dialects.
var (
	OpenCL = &Dialect{Name: "opencl", Extension: ".cl"}
	CUDA   = &Dialect{Name: "cuda", Extension: ".cu", Pointers: true}
	Metal  = &Dialect{Name: "metal", Extension: ".metal"}
)

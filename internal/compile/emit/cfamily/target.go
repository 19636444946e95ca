package cfamily

import "github.com/throng/throng/internal/ir"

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
	// Defines names the driver's faults to work round. The dialect's header gets each as a macro.
	Defines []string
}

// A Dialect is a language of the C family. Its header is c/Name.h.
type Dialect struct {
	Name, Extension string
	// Pointers says that a buffer can start anywhere in a block.
	Pointers bool
	// Exclusive says that its compiler takes it that no two buffers overlap.
	Exclusive bool
	// MaxBuffers is how many arguments are left for a kernel's roots.
	MaxBuffers int

	maxParams int       // bytes that can be passed by value
	warps     bool      // it has Shuffle and Vote
	spaces    [3]string // what qualifies a pointer, by ir.Space
	restrict  string
	aliasing  string // before the name of a type, makes it one that may alias any other

	// Formats. Those of arguments are given the declaration and its position.
	entry, boundedEntry string // the second is given a group's three sizes, then their product
	buffer, params      string
	grid                []string // further arguments
	sharedArray         string
}

// The dialects.
var (
	OpenCL = &Dialect{
		Name: "opencl", Extension: ".cl", MaxBuffers: 56, maxParams: 512,
		spaces: [3]string{ir.Global: "global ", ir.Shared: "local "}, restrict: "restrict", aliasing: "any_",
		entry: "kernel void", boundedEntry: "kernel __attribute__((reqd_work_group_size(%[1]d, %[2]d, %[3]d))) void",
		buffer: "%[1]s", params: "const %[1]s p", sharedArray: "local ",
	}
	CUDA = &Dialect{
		Name: "cuda", Extension: ".cu", Pointers: true, MaxBuffers: 248, maxParams: 2048, warps: true,
		restrict: "__restrict__",
		entry:    `extern "C" __global__ void`, boundedEntry: `extern "C" __global__ void __launch_bounds__(%[4]d)`,
		buffer: "%[1]s", params: "const %[1]s p", sharedArray: "__shared__ ",
	}
	Metal = &Dialect{
		Name: "metal", Extension: ".metal", Exclusive: true, MaxBuffers: 26, maxParams: 4000,
		spaces: [3]string{ir.Global: "device ", ir.Private: "thread ", ir.Shared: "threadgroup "}, restrict: "__restrict", aliasing: "any_",
		entry: "kernel void", boundedEntry: "[[max_total_threads_per_threadgroup(%[4]d)]] kernel void",
		buffer: "%[1]s [[buffer(%[2]d)]]", params: "constant %[1]s &p [[buffer(%[2]d)]]", sharedArray: "threadgroup ",
		grid: []string{
			"uint3 in_grid [[thread_position_in_grid]]", "uint3 in_group [[thread_position_in_threadgroup]]",
			"uint3 of_group [[threadgroup_position_in_grid]]",
		},
	}
)

// Typical holds, for each dialect, the device that source is shown for when none is at hand.
var Typical = []Target{
	{Dialect: OpenCL, Float64: true, Atomic64: true},
	{Dialect: CUDA, Float64: true, Atomic64: true},
	{Dialect: Metal},
}

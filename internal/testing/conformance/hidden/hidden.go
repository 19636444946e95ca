// Package hidden has methods that are promoted through a field which no other package can name.
package hidden

// Outer gets its methods from an unexported field.
type Outer struct {
	_ int
	inner
}

type inner struct{ by int }

// New returns an Outer whose methods work with by.
func New(by int) Outer { return Outer{inner: inner{by}} }

// Set changes what the methods work with.
func (in *inner) Set(by int) { in.by = by }

// Times multiplies.
func (in inner) Times(x int) int { return x * in.by }

// Plus adds.
func (in *inner) Plus(x int) int { return x + in.by }

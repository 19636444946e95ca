package ir

import (
	"fmt"
	"math/bits"
)

// A Type is the type of a Value: a scalar, or a vector of a power of two of them.
type Type uint8

// The scalar types. Ptr is in no linked kernel. Those after it are for vector code, where
// a mask is a bool that fills a lane of that many bits with ones or zeros.
const (
	Void Type = iota
	Bool
	I32
	I64
	F32
	F64
	Ptr
	I8
	I16
	M16
	M32
	M64
	M8
)

// The bits of a Type from laneShift up are the logarithm of its lanes.
const laneShift = 4

var (
	typeNames = [...]string{"void", "bool", "i32", "i64", "f32", "f64", "ptr", "i8", "i16", "m16", "m32", "m64", "m8"}
	typeSizes = [...]int64{0, 1, 4, 8, 4, 8, 8, 1, 2, 2, 4, 8, 1}
)

func (t Type) String() string {
	if t.IsVector() {
		return fmt.Sprintf("%sx%d", t.Elem(), t.Lanes())
	}
	return typeNames[t]
}

// Elem is the type of each lane. A scalar has one.
func (t Type) Elem() Type { return t & (1<<laneShift - 1) }

// Lanes is 1 for a scalar.
func (t Type) Lanes() int { return 1 << (t >> laneShift) }

// Times returns the type that has t's element in some lanes.
func (t Type) Times(lanes int) Type {
	return t.Elem() | Type(bits.TrailingZeros(uint(lanes)))<<laneShift
}

// With returns the type that has as many lanes as t, of another element.
func (t Type) With(elem Type) Type { return t&^t.Elem() | elem.Elem() }

// As returns the type of t's bytes, seen as other elements.
func (t Type) As(elem Type) Type { return elem.Times(int(t.Size() / elem.Elem().Size())) }

// IsVector reports whether t has several lanes.
func (t Type) IsVector() bool { return t != t.Elem() }

// IsInt reports whether t's elements are integers.
func (t Type) IsInt() bool { e := t.Elem(); return e == I32 || e == I64 || e == I8 || e == I16 }

// IsFloat reports whether they are floats.
func (t Type) IsFloat() bool { return t.Elem() == F32 || t.Elem() == F64 }

// IsMask reports whether they are masks.
func (t Type) IsMask() bool { e := t.Elem(); return e == M8 || e == M16 || e == M32 || e == M64 }

// IsBool reports whether they are bools or masks.
func (t Type) IsBool() bool { return t.Elem() == Bool || t.IsMask() }

// Size is the number of bytes that t takes in memory.
func (t Type) Size() int64 { return typeSizes[t.Elem()] << (t >> laneShift) }

// Bits is the width of an element.
func (t Type) Bits() int64 { return 8 * typeSizes[t.Elem()] }

// Int is t with integers that are as wide as its elements. A bool's are i32.
func (t Type) Int() Type {
	if t.Elem() == Bool {
		return t.With(I32)
	}
	return t.With([...]Type{1: I8, 2: I16, 4: I32, 8: I64}[t.Elem().Size()])
}

// Float is t with floats that are as wide as its elements.
func (t Type) Float() Type { return t.With([...]Type{4: F32, 8: F64}[t.Elem().Size()]) }

// Mask is t with masks that are as wide as its elements.
func (t Type) Mask() Type { return t.With([...]Type{1: M8, 2: M16, 4: M32, 8: M64}[t.Elem().Size()]) }

// Normalise returns the Bits of the constant that has these low bits.
func (t Type) Normalise(bits int64) int64 {
	switch {
	case t.IsMask():
		return -(bits & 1)
	case t.IsBool():
		return bits & 1
	}
	spare := 64 - t.Bits()
	return bits << spare >> spare
}

// A Narrow says that an integer takes fewer bytes in memory, and how it is extended.
type Narrow uint8

// The ways of storing an integer.
const (
	Whole Narrow = iota
	U8
	S8
	U16
	S16
)

var narrowNames = [...]string{"", "u8", "s8", "u16", "s16"}

// Size is the number of bytes that an element of type t takes, stored this way.
func (n Narrow) Size(t Type) int64 { return [...]int64{t.Elem().Size(), 1, 1, 2, 2}[n] }

// Signed reports whether a load extends the sign.
func (n Narrow) Signed() bool { return n == S8 || n == S16 }

// Extend returns the value that has these low bits.
func (n Narrow) Extend(bits int64) int64 {
	return [...]int64{bits, int64(uint8(bits)), int64(int8(bits)), int64(uint16(bits)), int64(int16(bits))}[n]
}

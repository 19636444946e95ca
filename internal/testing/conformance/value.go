package conformance

// Arrays, structs, pointers and slices that are private to a thread.

import "math"

func valueCases() []Case {
	return []Case{
		indexed("ArraysAreValues", arraysAreValues),
		indexed("OverlappingCopy", overlappingCopy),
		indexed("PaddedStruct", paddedStruct),
		indexed("ReservedNames", reservedNames),
		indexed("EmptyThings", emptyThings),
		indexed("PointersToLocals", pointersToLocals),
		indexed("SliceForms", sliceForms),
	}
}

func scribble(a [4]int64, k uint64) [4]int64 {
	a[k%4] = ^a[(k+1)%4]
	return a
}

// Assigning, passing or ranging over an array copies it; ranging over its pointer does not.
func arraysAreValues(i int, in []int64, out []int64) {
	a := [4]int64{at(in, i, 0), at(in, i, 1), int64(i), 9}
	before := a
	changed := scribble(a, noise(in, i, 2))
	h := int64(0)
	for k, v := range a {
		a[(k+1)%4] += v + 1
		h = mix(h, v)
	}
	for k, v := range &a {
		a[(k+1)%4] ^= v
		h = mix(h, v)
	}
	a = [4]int64{a[3], a[0], a[1], a[2]}
	for k := range 4 {
		h = mix(mix(mix(h, a[k]), before[k]), changed[k])
	}
	out[i] = h
}

// copy between overlapping slices acts as if through a temporary, in both directions.
func overlappingCopy(i int, in []int64, out []int64) {
	var buf [12]int64
	for k := range buf {
		buf[k] = at(in, i, k) + int64(k)
	}
	r := noise(in, i, 0)
	h := int64(copy(buf[r%6:], buf[r>>8%6:10]))
	dst, src := buf[1:9], buf[r>>16%3:]
	for k := range dst {
		dst[k] += src[k]
	}
	for _, v := range buf {
		h = mix(h, v)
	}
	out[i] = h
}

type padded struct {
	on   bool
	big  int64
	tag  uint8
	off  bool
	half int16
	f    float32
	rgb  [3]uint8
}

// Narrow and bool fields do not spill into neighbours; struct == compares fields, not bytes.
func paddedStruct(i int, in []int64, out []int64) {
	var rows [3]padded
	r := noise(in, i, 0)
	for k := range rows {
		rows[k] = padded{true, at(in, i, 1), 0xff, false, -1, 0, [3]uint8{1, 2, 3}}
	}
	p := &rows[r%3]
	switch r >> 8 % 5 {
	case 0:
		p.off = true
	case 1:
		p.tag++
	case 2:
		p.f = math.Float32frombits(1 << 31)
	case 3:
		p.f = math.Float32frombits(0x7fc00000)
	case 4:
		p.rgb[r>>16%3] = 0xee
	}
	twin := *p
	h := b2i(rows[0] == rows[1]) | b2i(rows[1] != rows[2])<<1 | b2i(twin == *p)<<2
	for _, q := range rows {
		h = mix(h, q.big+b2i(q.on)+b2i(q.off)<<1+int64(q.tag)<<2+int64(q.half)<<10)
		h = mix(h, s2i(q.f)<<24|int64(q.rgb[0])<<16|int64(q.rgb[1])<<8|int64(q.rgb[2]))
	}
	out[i] = h
}

type union struct{ signed, unsigned, register int64 }

//nolint:staticcheck // the receiver's name is part of the case
func (this union) sizeof(template int64) int64 {
	return this.signed - this.unsigned*template + this.register
}

func kernel(global, local int64) (private, constant int64) { return global ^ local<<1, global - local }

// Go identifiers that are keywords, macros or builtins in C-family languages stay usable.
func reservedNames(i int, in []int64, out []int64) {
	double, long, half := at(in, i, 0), at(in, i, 1), int64(i)
	threadIdx, __global__ := kernel(double, half)
	NULL, INT_MAX, M_PI, float4 := long+1, long>>3, half*3, double&15
	device := union{signed: threadIdx, unsigned: __global__, register: NULL}
	for do, while := int64(0), float4; do < while; do++ {
		INT_MAX += do
	}
	barrier, asm := device.sizeof(M_PI), INT_MAX
	out[i] = mix(barrier, asm)
}

// Empty and nil slices, zero-length arrays and non-positive range counts do nothing.
func emptyThings(i int, in []int64, out []int64) {
	var none []int64
	var nothing [0]int64
	end := in[len(in):]
	part := in[i : i+int(noise(in, i, 0)&1)]
	h := b2i(none == nil) | b2i(end == nil)<<1 | b2i(nothing[:] == nil)<<2 | b2i(none[:0] == nil)<<3
	var one [1]int64
	h = mix(h, int64(copy(one[:], none)+copy(one[:], end)*2+copy(one[:], part)*4+copy(nothing[:], in)*8))
	for _, v := range part {
		h = mix(h, v)
	}
	for k := range min(edgy(in, i, 1), 3) {
		h = mix(h, k)
	}
	out[i] = mix(h, one[0])
}

// A pointer may aim at a different variable in each thread.
func pointersToLocals(i int, in []int64, out []int64) {
	a, b := at(in, i, 0), new(int64)
	var cells [3]struct{ x, y int64 }
	v := noise(in, i, 1)
	p, q := &a, &cells[v%3].y
	switch v >> 8 % 4 {
	case 0:
		p = b
	case 1:
		p = &cells[v>>16%3].y
	case 2:
		p = &out[i]
	}
	handle := &p
	**handle += 5
	*q ^= *p
	out[i] += mix(mix(a, *b), mix(cells[0].y+cells[1].y<<1+cells[2].y<<2, b2i(p == q)))
}

// Slicing keeps track of capacity, and slices convert to arrays and their pointers.
func sliceForms(i int, in []int64, out []int64) {
	buf := make([]int64, 8)
	copy(buf, in[i%200:])
	v := noise(in, i, 0)
	low, high := v%3, 3+v>>8%3
	s := buf[low:high:7]
	longer := s[:cap(s)]
	window := (*[4]int64)(longer)
	snapshot := [2]int64(longer[1:])
	window[v>>16%4] = -1
	clear(s[1:])
	literal := []int64{3, 4: int64(len(s)), int64(cap(s))}
	h := mix(literal[v>>24%6], snapshot[0]^snapshot[1])
	for _, x := range buf {
		h = mix(h, x)
	}
	out[i] = h
}

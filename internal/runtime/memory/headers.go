package memory

// The loops over the headers of strings and slices. A launch may run them over
// millions, of which any may be nil or empty, so they do not branch on that.

import "unsafe"

// Headers is an array of strings, slices or Spans in the program's memory.
type Headers struct {
	Data  unsafe.Pointer
	Count int
	Format
}

// A Format is how headers are read, and how they are packed for a kernel. A packed pointer is
// 0 for nil, and otherwise the tag with an offset from the lowest row. A packed capacity is the length.
type Format struct {
	Slices   bool  // they have a capacity
	ElemSize int64 // of what a length counts; never 0
	// Tag has none of OffsetBits.
	Tag, OffsetBits uintptr
}

// HeadersOf returns spans as headers.
func HeadersOf(spans []Span) Headers {
	return Headers{unsafe.Pointer(unsafe.SliceData(spans)), len(spans), Format{ElemSize: 1, OffsetBits: ^uintptr(0)}}
}

// Row returns the bytes that a header points to.
func (h Headers) Row(i int) Span {
	s := *(*Span)(h.at(i))
	return Span{s.Data, s.Size * h.ElemSize}
}

func (h Headers) at(i int) unsafe.Pointer { return unsafe.Add(h.Data, i*h.words()*wordSize) }

const wordSize = int(unsafe.Sizeof(uintptr(0)))

func (f Format) words() int {
	if f.Slices {
		return 3
	}
	return 2
}

type (
	stringHeader = [2]uintptr
	sliceHeader  = [3]uintptr

	header interface{ stringHeader | sliceHeader }
)

func view[H header](h Headers) []H {
	if h.Count == 0 {
		return nil // Data may point to nothing, which checkptr would not let pass
	}
	return unsafe.Slice((*H)(h.Data), h.Count)
}

// packed is a packed copy of headers. Each is read once to make it, so the copy agrees
// with what is known of it even if the program changes a header that its kernel does not use.
type packed struct {
	Headers
	base uintptr
}

func packPointer(p, base, tag, offsetBits uintptr) uintptr {
	word := (p-base)&offsetBits | tag
	if p == 0 {
		word = 0
	}
	return word
}

// fill packs as many headers as p has. It returns what lies from the lowest row that is not empty to the end of the highest.
func (p *packed) fill(h Headers) (hull interval) {
	if p.Slices {
		hull = copyHeaders(view[sliceHeader](p.Headers), view[sliceHeader](h), uintptr(p.ElemSize))
		packPointers(view[sliceHeader](p.Headers), hull.start, p.Tag, p.OffsetBits)
	} else {
		hull = copyHeaders(view[stringHeader](p.Headers), view[stringHeader](h), uintptr(p.ElemSize))
		packPointers(view[stringHeader](p.Headers), hull.start, p.Tag, p.OffsetBits)
	}
	p.base = hull.start
	return hull
}

func copyHeaders[H header](to, from []H, elemSize uintptr) (hull interval) {
	from = from[:len(to)]
	lowest, highest := ^uintptr(0), uintptr(0) // the first is less 1, so that 0 is no candidate
	for i := range to {
		w, start, length := &to[i], from[i][0], from[i][1]
		if (*w)[0], (*w)[1] = start, length; len(*w) > 2 {
			(*w)[len(*w)-1] = length
		}
		if length == 0 {
			start = 0
		}
		lowest, highest = min(lowest, start-1), max(highest, start+length*elemSize)
	}
	return interval{lowest + 1, highest}
}

// packPointers goes backwards, to start with what is still in the cache.
func packPointers[H header](headers []H, base, tag, offsetBits uintptr) {
	i := len(headers)
	for ; i >= 4; i -= 4 {
		w := (*[4]H)(headers[i-4 : i])
		w[3][0], w[2][0] = packPointer(w[3][0], base, tag, offsetBits), packPointer(w[2][0], base, tag, offsetBits)
		w[1][0], w[0][0] = packPointer(w[1][0], base, tag, offsetBits), packPointer(w[0][0], base, tag, offsetBits)
	}
	for i := range headers[:i] {
		headers[i][0] = packPointer(headers[i][0], base, tag, offsetBits)
	}
}

// update packs one header again, and returns its row as row would if that lay above the base.
func (p *packed) update(h Headers, i int) interval {
	now, w := *(*stringHeader)(h.at(i)), unsafe.Slice((*uintptr)(p.at(i)), p.words())
	w[0], w[1], w[len(w)-1] = packPointer(now[0], p.base, p.Tag, p.OffsetBits), now[1], now[1]
	return p.interval(now[0], now[1])
}

func (f Format) interval(start, length uintptr) interval {
	if length == 0 {
		return interval{}
	}
	return interval{start, start + length*uintptr(f.ElemSize)}
}

// nextChange returns the first header from an index on that is not as it was packed, or else their count.
func (p *packed) nextChange(h Headers, i int) int {
	if p.Slices {
		return i + countSame(view[sliceHeader](p.Headers)[i:], view[sliceHeader](h)[i:], p.base, p.Tag, p.OffsetBits)
	}
	return i + countSame(view[stringHeader](p.Headers)[i:], view[stringHeader](h)[i:], p.base, p.Tag, p.OffsetBits)
}

func countSame[H header](old, now []H, base, tag, offsetBits uintptr) int {
	now = now[:len(old)]
	i := 0
	for ; i+4 <= len(old); i += 4 {
		w, h := (*[4]H)(old[i:i+4]), (*[4]H)(now[i:i+4])
		if w[0][1] != h[0][1] || w[0][0] != packPointer(h[0][0], base, tag, offsetBits) ||
			w[1][1] != h[1][1] || w[1][0] != packPointer(h[1][0], base, tag, offsetBits) ||
			w[2][1] != h[2][1] || w[2][0] != packPointer(h[2][0], base, tag, offsetBits) ||
			w[3][1] != h[3][1] || w[3][0] != packPointer(h[3][0], base, tag, offsetBits) {
			break
		}
	}
	for i < len(old) && old[i][1] == now[i][1] && old[i][0] == packPointer(now[i][0], base, tag, offsetBits) {
		i++
	}
	return i
}

// row returns the addresses of a row, which are 0 if it is empty.
func (p *packed) row(i int) interval {
	w := (*stringHeader)(p.at(i))
	return p.interval(p.base+w[0]&p.OffsetBits, w[1])
}

// touches reports whether a row overlaps an interval that is not empty.
func (p *packed) touches(in interval) bool {
	last, slack := in.end-1-p.base+p.Tag, in.end-1-in.start
	if p.Slices {
		return anyTouches(view[sliceHeader](p.Headers), uintptr(p.ElemSize), last, slack)
	}
	return anyTouches(view[stringHeader](p.Headers), uintptr(p.ElemSize), last, slack)
}

// anyTouches looks for a row that starts at or before last, by less than its size and some slack.
//
//go:noinline
func anyTouches[H header](rows []H, elemSize, last, slack uintptr) bool {
	near := func(start, length uintptr) bool { return last-start < slack+length*elemSize && length > 0 }
	i := 0
	for ; i+4 <= len(rows); i += 4 {
		if w := (*[4]H)(rows[i : i+4]); near(w[0][0], w[0][1]) || near(w[1][0], w[1][1]) || near(w[2][0], w[2][1]) || near(w[3][0], w[3][1]) {
			return true
		}
	}
	for ; i < len(rows); i++ {
		if near(rows[i][0], rows[i][1]) {
			return true
		}
	}
	return false
}

// appendRows appends those of the rows in [first, end) that are not empty.
func (p *packed) appendRows(to []interval, first, end int) []interval {
	if p.Slices {
		return appendRows(to, view[sliceHeader](p.Headers)[first:end], uintptr(p.ElemSize), p.base-p.Tag)
	}
	return appendRows(to, view[stringHeader](p.Headers)[first:end], uintptr(p.ElemSize), p.base-p.Tag)
}

// appendRows needs room for all.
func appendRows[H header](to []interval, rows []H, elemSize, bias uintptr) []interval {
	n := len(to)
	to = to[:n+len(rows)]
	for i := range rows {
		start, size := rows[i][0]+bias, rows[i][1]*elemSize
		to[n] = interval{start, start + size}
		n += int((size | -size) >> (8*wordSize - 1))
	}
	return to[:n]
}

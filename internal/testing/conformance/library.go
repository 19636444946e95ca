package conformance

// Packages of the standard library, compiled from their own source.

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"image"
	"image/color"
	"math/rand/v2"
	"slices"

	"github.com/throng/throng/internal/testing/conformance/oracle"
)

func libraryCases() []Case {
	return []Case{
		agrees("ImageRGBA", imageRGBA),
		indexed("RandPCG", randPCG),
		indexed("Cmp", cmpFunctions),
		indexed("SlicesSearch", slicesSearch),
		indexed("SlicesInPlace", slicesInPlace),
		sized("EncodingBinary", encodingBinary),
		agrees("BytesEqual", bytesEqual),
	}
}

// The accessors ignore points outside the bounds, which need not start at zero.
func imageRGBA(r *oracle.Run) {
	whole := image.NewRGBA(image.Rect(-3, -2, 40, 12))
	copy(whole.Pix, oracle.Values[byte](1, len(whole.Pix)))
	src := whole.SubImage(image.Rect(2, 1, 35, 10)).(*image.RGBA)
	dst, grey := image.NewRGBA(image.Rect(1, 0, 36, 9)), image.NewGray16(image.Rect(0, 0, 37, 11))
	r.For2(37, 11, func(x, y int) {
		c, right := src.RGBAAt(x, y), src.RGBAAt(x+1, y)
		dst.SetRGBA(x, y, color.RGBA{R: c.B, G: c.G - right.G, B: c.R, A: 255})
		if image.Pt(x, y).In(src.Bounds().Inset(1)) {
			red, _, _, _ := c.RGBA()
			grey.SetGray16(x, y, color.Gray16{Y: uint16(red)})
		}
	})
	r.Check(dst.Pix, grey.Pix)
}

func randPCG(i int, in []int64, out []int64) {
	var seeded rand.PCG
	seeded.Seed(uint64(i), uint64(at(in, i, 0)))
	made := rand.NewPCG(seeded.Uint64(), 7)
	for range i % 4 {
		made.Uint64()
	}
	out[i] = int64(made.Uint64() ^ seeded.Uint64())
}

func cmpFunctions(i int, in []int64, out []int64) {
	x, y := edgyDouble(in, i, 0), edgyDouble(in, i, 1)
	a, b := edgy(in, i, 2), edgy(in, i, 3)
	h := mix(int64(cmp.Compare(x, y)), b2i(cmp.Less(float32(x), 1)))
	out[i] = mix(mix(h, int64(cmp.Compare(uint8(a), uint8(b)))), cmp.Or(a&1, b&2, 9))
}

func slicesSearch(i int, in []int64, out []int64) {
	a, b := in[i%200:][:1+i%7], in[i%199:][:i%5]
	odd := func(v int64) bool { return v&1 != 0 }
	h := mix(int64(slices.Index(a, -1)), int64(slices.IndexFunc(a, odd)))
	h = mix(h, b2i(slices.Contains(b, 0))|b2i(slices.Equal(a, b))<<1|b2i(slices.IsSorted(a))<<2)
	h = mix(mix(h, int64(slices.Compare(a, b))), slices.Min(a)^slices.MaxFunc(a, cmp.Compare[int64]))
	primes := [...]int64{2, 3, 5, 7, 11, 13, 17}
	k, found := slices.BinarySearch(primes[:], int64(i%20))
	out[i] = mix(h, int64(k)<<1|b2i(found))
}

func slicesInPlace(i int, in []int64, out []int64) {
	var buf [8]int64
	for k := range buf {
		buf[k] = int64(noise(in, i, k) % 3)
	}
	slices.Reverse(buf[i%4:])
	s := slices.Compact(buf[:])
	s = slices.DeleteFunc(s, func(v int64) bool { return v == 1 })
	h := buf[7]
	for k, v := range slices.Backward(s) {
		h = mix(h, v<<8|int64(k))
	}
	for v := range slices.Values(buf[:3]) {
		h = mix(h, v)
	}
	out[i] = h
}

// The offsets are odd, so that wide accesses are unaligned.
func encodingBinary(r *oracle.Run, n int) {
	in, out := oracle.Values[byte](1, n+10), oracle.Values[byte](2, 23*n)
	r.For(n, func(i int) {
		dst := out[23*i:][:23]
		binary.BigEndian.PutUint64(dst[1:], binary.LittleEndian.Uint64(in[i:]))
		binary.LittleEndian.PutUint32(dst[9:], binary.BigEndian.Uint32(in[i+1:]))
		v, size := binary.Uvarint(in[i : i+5])
		binary.NativeEndian.PutUint16(dst[13:], uint16(size))
		binary.PutUvarint(dst[15:], v)
	})
	r.Check(out)
}

func bytesEqual(r *oracle.Run) {
	text := bytes.Repeat([]byte("abcabcabd"), 12)
	out := make([][3]bool, 65)
	r.For(len(out), func(i int) {
		word := [3]byte{'a', 'b', 'c'}
		a := text[i : i+i%11]
		out[i] = [3]bool{bytes.Equal(a, text[i+3:][:i%11]), bytes.Equal(text[i:i+3], word[:]), bytes.Equal(a, nil)}
	})
	r.Check(out)
}

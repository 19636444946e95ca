//go:build goexperiment.simd && amd64 && !go1.27

// This file holds the products by hand. Each takes four rows at a time, which share the loads of x.
// Package archsimd is an experiment, whose API changes with each release of Go.

package relaxed

import (
	"errors"
	"simd/archsimd"
	"unsafe"

	"github.com/throng/throng/bench/kernels"
)

// Missing says why there are no versions by hand, or is nil.
func Missing() error {
	if !archsimd.X86.AVX2() || !archsimd.X86.FMA() {
		return errors.New("it needs AVX2 and FMA")
	}
	return nil
}

func floatsByHand(y, w, x []float32) []kernels.Version {
	return versions(y, w, x, floatsAVX2, floatsAVX512)
}

func blocksByHand(y []float32, w, x []block) []kernels.Version {
	return versions(y, w, x, blocksAVX2, blocksAVX512)
}

func versions[T any](y []float32, w, x []T, avx2, avx512 func(y []float32, w, x []T)) []kernels.Version {
	version := func(name string, product func(y []float32, w, x []T)) kernels.Version {
		return kernels.Version{Name: name, Loop: func(lo, hi int) {
			product(y[lo:hi], w[lo*len(x):], x)
			archsimd.ClearAVXUpperBits()
		}}
	}
	if archsimd.X86.AVX512() {
		return []kernels.Version{version("AVX2", avx2), version("AVX-512", avx512)}
	}
	return []kernels.Version{version("AVX2", avx2)}
}

func floatsAVX2(y, w, x []float32) {
	xs := vectors[[8]float32](x)
	for ws := vectors[[8]float32](w); len(y) > 0; y, ws = y[4:], ws[4*len(xs):] {
		w0, w1, w2, w3 := fourRows(ws, len(xs))
		var s0, s1, s2, s3 archsimd.Float32x8
		for j := range xs {
			v := archsimd.LoadFloat32x8(&xs[j])
			s0 = archsimd.LoadFloat32x8(&w0[j]).MulAdd(v, s0)
			s1 = archsimd.LoadFloat32x8(&w1[j]).MulAdd(v, s1)
			s2 = archsimd.LoadFloat32x8(&w2[j]).MulAdd(v, s2)
			s3 = archsimd.LoadFloat32x8(&w3[j]).MulAdd(v, s3)
		}
		storeSums(y, s0, s1, s2, s3)
	}
}

func floatsAVX512(y, w, x []float32) {
	xs := vectors[[16]float32](x)
	for ws := vectors[[16]float32](w); len(y) > 0; y, ws = y[4:], ws[4*len(xs):] {
		w0, w1, w2, w3 := fourRows(ws, len(xs))
		var s0, s1, s2, s3 archsimd.Float32x16
		for j := range xs {
			v := archsimd.LoadFloat32x16(&xs[j])
			s0 = archsimd.LoadFloat32x16(&w0[j]).MulAdd(v, s0)
			s1 = archsimd.LoadFloat32x16(&w1[j]).MulAdd(v, s1)
			s2 = archsimd.LoadFloat32x16(&w2[j]).MulAdd(v, s2)
			s3 = archsimd.LoadFloat32x16(&w3[j]).MulAdd(v, s3)
		}
		storeSums(y, fold(s0), fold(s1), fold(s2), fold(s3))
	}
}

// blocksAVX2 moves the signs of x to the weights, since VPMADDUBSW takes one side unsigned.
func blocksAVX2(y []float32, w, x []block) {
	ones := archsimd.BroadcastInt16x16(1)
	for ; len(y) > 0; y, w = y[4:], w[4*len(x):] {
		w0, w1, w2, w3 := fourRows(w, len(x))
		var s0, s1, s2, s3 archsimd.Float32x8
		for j := range x {
			signs, scale := archsimd.LoadInt8x32(&x[j].levels), archsimd.BroadcastFloat32x8(x[j].scale)
			sizes := signs.Abs().AsUint8x32()
			s0 = sizes.DotProductPairsSaturated(archsimd.LoadInt8x32(&w0[j].levels).CopySign(signs)).DotProductPairs(ones).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x8(w0[j].scale).Mul(scale), s0)
			s1 = sizes.DotProductPairsSaturated(archsimd.LoadInt8x32(&w1[j].levels).CopySign(signs)).DotProductPairs(ones).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x8(w1[j].scale).Mul(scale), s1)
			s2 = sizes.DotProductPairsSaturated(archsimd.LoadInt8x32(&w2[j].levels).CopySign(signs)).DotProductPairs(ones).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x8(w2[j].scale).Mul(scale), s2)
			s3 = sizes.DotProductPairsSaturated(archsimd.LoadInt8x32(&w3[j].levels).CopySign(signs)).DotProductPairs(ones).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x8(w3[j].scale).Mul(scale), s3)
		}
		storeSums(y, s0, s1, s2, s3)
	}
}

func blocksAVX512(y []float32, w, x []block) {
	for ; len(y) > 0; y, w = y[4:], w[4*len(x):] {
		w0, w1, w2, w3 := fourRows(w, len(x))
		var s0, s1, s2, s3 archsimd.Float32x16
		for j := range x {
			levels, scale := archsimd.LoadInt8x32(&x[j].levels).ExtendToInt16(), archsimd.BroadcastFloat32x16(x[j].scale)
			s0 = archsimd.LoadInt8x32(&w0[j].levels).ExtendToInt16().DotProductPairs(levels).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x16(w0[j].scale).Mul(scale), s0)
			s1 = archsimd.LoadInt8x32(&w1[j].levels).ExtendToInt16().DotProductPairs(levels).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x16(w1[j].scale).Mul(scale), s1)
			s2 = archsimd.LoadInt8x32(&w2[j].levels).ExtendToInt16().DotProductPairs(levels).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x16(w2[j].scale).Mul(scale), s2)
			s3 = archsimd.LoadInt8x32(&w3[j].levels).ExtendToInt16().DotProductPairs(levels).
				ConvertToFloat32().MulAdd(archsimd.BroadcastFloat32x16(w3[j].scale).Mul(scale), s3)
		}
		storeSums(y, fold(s0), fold(s1), fold(s2), fold(s3))
	}
}

// vectors and fourRows leave the inner loops with no bounds to check.
func vectors[V any](s []float32) []V {
	var v V
	return unsafe.Slice((*V)(unsafe.Pointer(&s[0])), 4*uintptr(len(s))/unsafe.Sizeof(v))
}

func fourRows[T any](w []T, n int) (_, _, _, _ []T) {
	return w[:n], w[n:][:n], w[2*n:][:n], w[3*n:][:n]
}

func fold(v archsimd.Float32x16) archsimd.Float32x8 { return v.GetLo().Add(v.GetHi()) }

// storeSums stores the sum of each vector's lanes.
func storeSums(y []float32, a, b, c, d archsimd.Float32x8) {
	halves := a.AddPairsGrouped(b).AddPairsGrouped(c.AddPairsGrouped(d))
	halves.GetLo().Add(halves.GetHi()).StoreSlice(y)
}

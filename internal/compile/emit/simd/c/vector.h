// Operations on vectors, made from those that each vector unit gives.

#define VECTOR_FLOAT(F, I, SIGN) \
	INLINE v##I blend_##I(v##I m, v##I a, v##I b) { return (v##I)blend_##F(m, (v##F)a, (v##F)b); } \
	INLINE v##F vfabs_##F(v##F a) { return (v##F)((v##I)a & ~SIGN); } \
	INLINE v##F vcopysign_##F(v##F a, v##F b) { return (v##F)(((v##I)a & ~SIGN) | ((v##I)b & SIGN)); } \
	/* The two differ only for NaN and zeros, and then their union is the NaN or -0. */ \
	INLINE v##F vfmin_##F(v##F a, v##F b) { return (v##F)((v##I)lesser_##F(a, b) | (v##I)lesser_##F(b, a)); } \
	INLINE v##F vfmax_##F(v##F a, v##F b) { return (v##F)(((v##I)greater_##F(a, b) & (v##I)greater_##F(b, a)) | (v##I)((a != a) | (b != b))); }
VECTOR_FLOAT(f32, i32, (i32)0x80000000)
VECTOR_FLOAT(f64, i64, (i64)0x8000000000000000)

#define EXTREMES(I, U) \
	INLINE v##I vmins_##I(v##I a, v##I b) { return blend_##I((v##I)(a < b), a, b); } \
	INLINE v##I vmaxs_##I(v##I a, v##I b) { return blend_##I((v##I)(a > b), a, b); } \
	INLINE v##I vminu_##I(v##I a, v##I b) { return blend_##I((v##I)((v##U)a < (v##U)b), a, b); } \
	INLINE v##I vmaxu_##I(v##I a, v##I b) { return blend_##I((v##I)((v##U)a > (v##U)b), a, b); }
#ifdef AVX512
INLINE vi64 vmins_i64(vi64 a, vi64 b) { return ASM2(vi64, "vpminsq", a, b); }
INLINE vi64 vmaxs_i64(vi64 a, vi64 b) { return ASM2(vi64, "vpmaxsq", a, b); }
INLINE vi64 vminu_i64(vi64 a, vi64 b) { return ASM2(vi64, "vpminuq", a, b); }
INLINE vi64 vmaxu_i64(vi64 a, vi64 b) { return ASM2(vi64, "vpmaxuq", a, b); }
#else
EXTREMES(i64, u64)
#endif
#ifndef X86
EXTREMES(i32, u32)
#endif

// Values in 16-bit lanes are held as a vi32.
INLINE vi32 splat_short(i32 x) { return splat_i32((u16)x * 0x10001u); }
OF_HALVES(mins, "vpminsw", vi16, <) OF_HALVES(maxs, "vpmaxsw", vi16, >)
OF_HALVES(minu, "vpminuw", vu16, <) OF_HALVES(maxu, "vpmaxuw", vu16, >)

// Counting bits in parallel, from Warren's "Hacker's Delight", chapter 5.
#define BIT_COUNTS(I, U, BITS) \
	INLINE v##I vpopcount_##I(v##I a) { \
		v##U x = (v##U)a; \
		x -= x >> 1 & (U)0x5555555555555555; \
		x = (x & (U)0x3333333333333333) + (x >> 2 & (U)0x3333333333333333); \
		x = (x + (x >> 4)) & (U)0x0f0f0f0f0f0f0f0f; \
		x += x >> 8, x += x >> 16; \
		if (BITS > 32) x += x >> BITS / 2; \
		return (v##I)(x & 127); \
	} \
	INLINE v##I vctz_##I(v##I a) { return vpopcount_##I(~a & (a - 1)); } \
	INLINE v##I vclz_##I(v##I a) { \
		v##U x = (v##U)a; \
		x |= x >> 1, x |= x >> 2, x |= x >> 4, x |= x >> 8, x |= x >> 16, x |= x >> BITS / 2; \
		return vpopcount_##I((v##I)~x); \
	}
BIT_COUNTS(i32, u32, 32)
BIT_COUNTS(i64, u64, 64)

INLINE vf32 fround(vf64 a, vf64 b) { return (vf32)join(fround_half(a), fround_half(b)); }
INLINE vf32 stof_i32_f32(vi32 a) { return CONVERT(a, vf32); }
INLINE vi32 ftos_f64_i32(vf64 a, vf64 b) { return join(ftos_half(a), ftos_half(b)); }
INLINE vf64 low_f64(vu64 a) { return (vf64)(a | 0x4330000000000000) - 0x1p52; }
#ifdef AVX512
INLINE vf32 utof_i32_f32(vi32 a) { return ASM1(vf32, "vcvtudq2ps", a); }
INLINE vf64 utof_i32_f64(hi32 a) { return ASM1(vf64, "vcvtudq2pd", a); }
INLINE vf64 utof_i64_f64(vi64 a) { return ASM1(vf64, "vcvtuqq2pd", a); }
INLINE vf64 stof_i64_f64(vi64 a) { return ASM1(vf64, "vcvtqq2pd", a); }
INLINE vf32 stof_i64_f32(vi64 a, vi64 b) { return (vf32)join(ASM1(hi32, "vcvtqq2ps", a), ASM1(hi32, "vcvtqq2ps", b)); }
INLINE vf32 utof_i64_f32(vi64 a, vi64 b) { return (vf32)join(ASM1(hi32, "vcvtuqq2ps", a), ASM1(hi32, "vcvtuqq2ps", b)); }
INLINE vi64 ftos_f64_i64(vf64 a) { return ASM1(vi64, "vcvttpd2qq", a); }
#else
// Each of these adds two exact halves, so it rounds once.
INLINE vf32 utof_i32_f32(vi32 a) { return stof_i32_f32((vi32)((vu32)a >> 16)) * 0x1p16f + stof_i32_f32(a & 0xffff); }
INLINE vf64 utof_i32_f64(hi32 a) { return low_f64((vu64)zext(a)); }
INLINE vf64 utof_i64_f64(vi64 a) { return low_f64((vu64)a >> 32) * 0x1p32 + low_f64((vu64)a & 0xffffffff); }
INLINE vf64 stof_i64_f64(vi64 a) { return (low_f64((vu64)a >> 32 ^ 0x80000000) - 0x1p31) * 0x1p32 + low_f64((vu64)a & 0xffffffff); }
INLINE vf32 stof_i64_f32(vi64 a, vi64 b) { return (vf32){EACH_i64(APPLY, (f32), a), EACH_i64(APPLY, (f32), b)}; }
static NOINLINE vf32 utof_i64_f32(vi64 a, vi64 b) { return (vf32){EACH_i64(APPLY, (f32)(u64), a), EACH_i64(APPLY, (f32)(u64), b)}; }
static NOINLINE vi64 ftos_lanes(vf64 a) { return (vi64){EACH_i64(APPLY, ftos_i64, a)}; }
INLINE vi64 ftos_f64_i64(vf64 a) { return UNLIKELY(any((vi32)(vfabs_f64(a) >= 0x1p31))) ? ftos_lanes(a) : sext(ftos_half(a)); }
#endif
static NOINLINE vi64 ftou_f64_i64(vf64 a) { return (vi64){EACH_i64(APPLY, ftou_i64, a)}; }
INLINE vi64 ftos_f32_i64(hi32 a) { return ftos_f64_i64(fext(a)); }
INLINE vi64 ftou_f32_i64(hi32 a) { return ftou_f64_i64(fext(a)); }

// A float64 quotient of 32-bit integers truncates to the right one. An idle
// lane may divide by zero, which must not trap.
INLINE hi32 divs_half(hi32 a, hi32 b) { return ftos_half(stof_i32_f64(a) / stof_i32_f64(b)); }
INLINE vi64 divu_half(hi32 a, hi32 b) { return (vi64)(vtrunc_f64(utof_i32_f64(a) / utof_i32_f64(b)) + 0x1p52); }
INLINE vi32 vdivs_i32(vi32 a, vi32 b) { return join(divs_half(half(a, 0), half(b, 0)), divs_half(half(a, 1), half(b, 1))); }
INLINE vi32 vdivu_i32(vi32 a, vi32 b) { return wrap(divu_half(half(a, 0), half(b, 0)), divu_half(half(a, 1), half(b, 1))); }
// So does one of natural numbers below 2^51, which most 64-bit integers are.
#define LONG_DIVISION(name) \
	static NOINLINE vi64 name##_lanes(vi64 a, vi64 b) { return (vi64){EACH_i64(APPLY2, name##_i64, a, b)}; } \
	INLINE vi64 v##name##_i64(vi64 a, vi64 b) { \
		if (UNLIKELY(any((vi32)((vu64)(a | b) >> 51 != 0)))) return name##_lanes(a, b); \
		return (vi64)(vtrunc_f64(low_f64((vu64)a) / low_f64((vu64)b)) + 0x1p52) ^ 0x4330000000000000; \
	}
LONG_DIVISION(divs)
LONG_DIVISION(divu)
#define REMAINDERS(I) \
	INLINE v##I vrems_##I(v##I a, v##I b) { return a - vdivs_##I(a, b) * b; } \
	INLINE v##I vremu_##I(v##I a, v##I b) { return a - vdivu_##I(a, b) * b; }
REMAINDERS(i32)
REMAINDERS(i64)

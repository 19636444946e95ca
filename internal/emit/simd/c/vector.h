// Operations on vectors. Each has a portable form; where compilers do not find
// the one instruction that does it, that is named in assembly, which unlike
// their builtins is the same for all of them.

#define VECTOR(T, BYTES) T __attribute__((vector_size(BYTES)))
typedef VECTOR(i32, LANES * 4) vi32;
typedef VECTOR(u32, LANES * 4) vu32;
typedef VECTOR(f32, LANES * 4) vf32;
typedef VECTOR(i64, LANES * 4) vi64;
typedef VECTOR(u64, LANES * 4) vu64;
typedef VECTOR(f64, LANES * 4) vf64;
typedef VECTOR(i16, LANES * 4) vi16;
typedef VECTOR(u16, LANES * 4) vu16;
// Half the lanes of a vi32: those that go with one vi64.
typedef VECTOR(i32, LANES * 2) hi32;
typedef VECTOR(u32, LANES * 2) hu32;
typedef VECTOR(f32, LANES * 2) hf32;

#if LANES == 8
#define EACH_i32(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__), \
	f(4, __VA_ARGS__), f(5, __VA_ARGS__), f(6, __VA_ARGS__), f(7, __VA_ARGS__)
#define EACH_i64(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__)
#else
#define EACH_i32(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__), f(2, __VA_ARGS__), f(3, __VA_ARGS__)
#define EACH_i64(f, ...) f(0, __VA_ARGS__), f(1, __VA_ARGS__)
#endif
#define SAME(j, x) x
#define STEP(j, first, step) first + j * step
#define LANE(j, v, first) v[first + j]
#define APPLY(j, f, a) f(a[j])
#define APPLY2(j, f, a, b) f(a[j], b[j])
#define APPLY3(j, f, a, b, c) f(a[j], b[j], c[j])
#define CONVERT(v, T) __builtin_convertvector(v, T)
#ifdef __clang__
#define SHUFFLE(I, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(I, a, b, ...) __builtin_shuffle(a, b, (I){__VA_ARGS__})
#endif

#define iota_i32 ((vi32){EACH_i32(STEP, 0, 1)})
#define iota_i64 ((vi64){EACH_i64(STEP, 0, 1)})
INLINE vi32 splat_i32(i32 x) { return (vi32){EACH_i32(SAME, x)}; }
INLINE vf32 splat_f32(f32 x) { return (vf32){EACH_i32(SAME, x)}; }
INLINE vi64 splat_i64(i64 x) { return (vi64){EACH_i64(SAME, x)}; }
INLINE vf64 splat_f64(f64 x) { return (vf64){EACH_i64(SAME, x)}; }
INLINE vi32 first_lanes(i64 n) { return (vi32)(iota_i32 < (i32)mins_i64(n, LANES)); }
INLINE vi32 reverse_i32(vi32 a) { return SHUFFLE(vi32, a, a, EACH_i32(STEP, LANES - 1, -1)); }
INLINE vi64 reverse_i64(vi64 a) { return SHUFFLE(vi64, a, a, EACH_i64(STEP, LANES / 2 - 1, -1)); }

#if LANES == 8 && defined(__AVX2__)
#define AVX2
#define ASM1(T, text, a) ({ T r_; __asm__(text " %1, %0" : "=x"(r_) : "x"(a)); r_; })
#define ASM2(T, text, a, b) ({ T r_; __asm__(text " %2, %1, %0" : "=x"(r_) : "x"(a), "x"(b)); r_; })
#define FLOAT_INSTRUCTIONS(F, I, P) \
	INLINE u64 bits_##I(v##I m) { u64 r; __asm__("vmovmsk" P " %1, %k0" : "=r"(r) : "x"(m)); return r; } \
	INLINE v##F blend_##F(v##I m, v##F a, v##F b) { __asm__("vblendv" P " %3, %2, %1, %0" : "=x"(b) : "x"(b), "x"(a), "x"(m)); return b; } \
	INLINE v##F lesser_##F(v##F a, v##F b) { return ASM2(v##F, "vmin" P, a, b); } \
	INLINE v##F greater_##F(v##F a, v##F b) { return ASM2(v##F, "vmax" P, a, b); } \
	INLINE v##F vfma_##F(v##F a, v##F b, v##F c) { __asm__("vfmadd231" P " %2, %1, %0" : "+x"(c) : "x"(a), "x"(b)); return c; } \
	INLINE v##F vsqrt_##F(v##F a) { return ASM1(v##F, "vsqrt" P, a); } \
	INLINE v##F vroundeven_##F(v##F a) { return ASM1(v##F, "vround" P " $8,", a); } \
	INLINE v##F vfloor_##F(v##F a) { return ASM1(v##F, "vround" P " $9,", a); } \
	INLINE v##F vceil_##F(v##F a) { return ASM1(v##F, "vround" P " $10,", a); } \
	INLINE v##F vtrunc_##F(v##F a) { return ASM1(v##F, "vround" P " $11,", a); }
FLOAT_INSTRUCTIONS(f32, i32, "ps")
FLOAT_INSTRUCTIONS(f64, i64, "pd")
INLINE int any(vi32 m) { return bits_i32(m) != 0; }
INLINE hi32 half(vi32 a, int k) { return k ? ASM1(hi32, "vextracti128 $1,", a) : (hi32){a[0], a[1], a[2], a[3]}; }
INLINE vi32 join(hi32 a, hi32 b) { vi32 r; __asm__("vinserti128 $1, %2, %t1, %0" : "=x"(r) : "x"(a), "x"(b)); return r; }
INLINE vi32 wrap(vi64 a, vi64 b) { return ASM1(vi32, "vpermq $0xd8,", ASM2(vi32, "vshufps $0x88,", a, b)); }
INLINE vi32 wrap_high(vi64 a, vi64 b) { return ASM1(vi32, "vpermq $0xd8,", ASM2(vi32, "vshufps $0xdd,", a, b)); }
// A shift by whole bytes, as a shuffle: those have a unit of their own. An index from 128 up gives a zero.
#define DROPPED(j, n) (i32)((0x8080808003020100 + j % 4 * 0x04040404) >> 8 * n)
#define drop_bytes(a, n) ASM2(vi32, "vpshufb", a, ((vi32){EACH_i32(DROPPED, n)}))
INLINE vi64 sext(hi32 a) { return ASM1(vi64, "vpmovsxdq", a); }
INLINE vi64 zext(hi32 a) { return ASM1(vi64, "vpmovzxdq", a); }
INLINE vf64 fext(hi32 a) { return ASM1(vf64, "vcvtps2pd", a); }
INLINE vf64 stof_i32_f64(hi32 a) { return ASM1(vf64, "vcvtdq2pd", a); }
INLINE hi32 fround_half(vf64 a) { return ASM1(hi32, "vcvtpd2ps", a); }
INLINE hi32 ftos_half(vf64 a) { return ASM1(hi32, "vcvttpd2dq", a); }
INLINE vi32 ftos_f32_i32(vf32 a) { return ASM1(vi32, "vcvttps2dq", a); }
#else
#define BIT(j, m) (u64)(m[j] & 1) << j
#ifdef __aarch64__
#define ASM1(T, text, P, a) ({ T r_; __asm__(text " %0." P ", %1." P : "=w"(r_) : "w"(a)); r_; })
#define UNARY(F, I, name, text, P) INLINE v##F v##name##_##F(v##F a) { return ASM1(v##F, text, P, a); }
INLINE vi32 ftos_f32_i32(vf32 a) { return ASM1(vi32, "fcvtzs", "4s", a); }
#else
#define UNARY(F, I, name, text, P) INLINE v##F v##name##_##F(v##F a) { return (v##F){EACH_##I(APPLY, name##_##F, a)}; }
INLINE vi32 ftos_f32_i32(vf32 a) { return (vi32){EACH_i32(APPLY, ftos_i32, a)}; }
#endif
#define FLOAT_INSTRUCTIONS(F, I, P) \
	INLINE u64 bits_##I(v##I m) { u64 r = 0, b[] = {EACH_##I(BIT, m)}; for (u32 j = 0; j < sizeof b / 8; j++) r |= b[j]; return r; } \
	INLINE v##F blend_##F(v##I m, v##F a, v##F b) { return (v##F)(((v##I)a & m) | ((v##I)b & ~m)); } \
	INLINE v##F lesser_##F(v##F a, v##F b) { return blend_##F((v##I)(a < b), a, b); } \
	INLINE v##F greater_##F(v##F a, v##F b) { return blend_##F((v##I)(a > b), a, b); } \
	INLINE v##F vfma_##F(v##F a, v##F b, v##F c) { return (v##F){EACH_##I(APPLY3, fma_##F, a, b, c)}; } \
	UNARY(F, I, sqrt, "fsqrt", P) UNARY(F, I, roundeven, "frintn", P) \
	UNARY(F, I, floor, "frintm", P) UNARY(F, I, ceil, "frintp", P) UNARY(F, I, trunc, "frintz", P)
FLOAT_INSTRUCTIONS(f32, i32, "4s")
FLOAT_INSTRUCTIONS(f64, i64, "2d")
INLINE int any(vi32 m) { i64 r = 0; for (int j = 0; j < LANES / 2; j++) r |= ((vi64)m)[j]; return r != 0; }
INLINE hi32 half(vi32 a, int k) { return (hi32){EACH_i64(LANE, a, k * (LANES / 2))}; }
INLINE vi32 join(hi32 a, hi32 b) { return (vi32){EACH_i64(LANE, a, 0), EACH_i64(LANE, b, 0)}; }
INLINE vi32 wrap(vi64 a, vi64 b) { return SHUFFLE(vi32, (vi32)a, (vi32)b, EACH_i32(STEP, 0, 2)); }
INLINE vi32 wrap_high(vi64 a, vi64 b) { return SHUFFLE(vi32, (vi32)a, (vi32)b, EACH_i32(STEP, 1, 2)); }
#define drop_bytes(a, n) (vi32)((vu32)(a) >> 8 * n)
INLINE vi64 sext(hi32 a) { return CONVERT(a, vi64); }
INLINE vi64 zext(hi32 a) { return CONVERT((hu32)a, vi64); }
INLINE vf64 fext(hi32 a) { return CONVERT((hf32)a, vf64); }
INLINE vf64 stof_i32_f64(hi32 a) { return CONVERT(a, vf64); }
INLINE hi32 fround_half(vf64 a) { return (hi32)CONVERT(a, hf32); }
INLINE hi32 ftos_half(vf64 a) { return (hi32){EACH_i64(APPLY, ftos_i32, a)}; }
#endif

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
EXTREMES(i64, u64)
#ifdef AVX2
INLINE vi32 vmins_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpminsd", a, b); }
INLINE vi32 vmaxs_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpmaxsd", a, b); }
INLINE vi32 vminu_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpminud", a, b); }
INLINE vi32 vmaxu_i32(vi32 a, vi32 b) { return ASM2(vi32, "vpmaxud", a, b); }
INLINE vi32 mul_low16(vi32 a, vi32 b) { return ASM2(vi32, "vpmullw", a, b); }
INLINE vi32 mul_short(vi32 a, vi32 b) { return ASM2(vi32, "vpmaddwd", a, b); }
INLINE vi64 mul_u32(vi64 a, vi64 b) { return ASM2(vi64, "vpmuludq", a, b); }
INLINE vi64 mul_i32(vi64 a, vi64 b) { return ASM2(vi64, "vpmuldq", a, b); }
#define OF_HALVES(name, instruction, V, ORDER) INLINE vi32 name##_halves(vi32 a, vi32 b) { return ASM2(vi32, instruction, a, b); }
#else
#define OF_HALVES(name, instruction, V, ORDER) INLINE vi32 name##_halves(vi32 a, vi32 b) { return blend_i32((vi32)((V)a ORDER (V)b), a, b); }
EXTREMES(i32, u32)
#define mul_low16(a, b) ((a) * (b))
#define mul_short mul_low16
#define mul_u32 mul_low16
#define mul_i32 mul_low16
#endif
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
// Each of these adds two exact halves, so it rounds once.
INLINE vf32 utof_i32_f32(vi32 a) { return stof_i32_f32((vi32)((vu32)a >> 16)) * 0x1p16f + stof_i32_f32(a & 0xffff); }
INLINE vf64 low_f64(vu64 a) { return (vf64)(a | 0x4330000000000000) - 0x1p52; }
INLINE vf64 utof_i32_f64(hi32 a) { return low_f64((vu64)zext(a)); }
INLINE vf64 utof_i64_f64(vi64 a) { return low_f64((vu64)a >> 32) * 0x1p32 + low_f64((vu64)a & 0xffffffff); }
INLINE vf64 stof_i64_f64(vi64 a) { return (low_f64((vu64)a >> 32 ^ 0x80000000) - 0x1p31) * 0x1p32 + low_f64((vu64)a & 0xffffffff); }
INLINE vf32 stof_i64_f32(vi64 a, vi64 b) { return (vf32){EACH_i64(APPLY, (f32), a), EACH_i64(APPLY, (f32), b)}; }
static NOINLINE vf32 utof_i64_f32(vi64 a, vi64 b) { return (vf32){EACH_i64(APPLY, (f32)(u64), a), EACH_i64(APPLY, (f32)(u64), b)}; }
static NOINLINE vi64 ftos_lanes(vf64 a) { return (vi64){EACH_i64(APPLY, ftos_i64, a)}; }
static NOINLINE vi64 ftou_f64_i64(vf64 a) { return (vi64){EACH_i64(APPLY, ftou_i64, a)}; }
INLINE vi64 ftos_f64_i64(vf64 a) { return UNLIKELY(any((vi32)(vfabs_f64(a) >= 0x1p31))) ? ftos_lanes(a) : sext(ftos_half(a)); }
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

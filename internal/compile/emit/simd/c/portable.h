// Vectors of 128 bits, in C that any target compiles.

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
	INLINE v##F blend_##F(v##I m, v##F a, v##F b) { return SELECT(m, a, b); } \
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

#define mul_low16(a, b) ((a) * (b))
#define mul_short mul_low16
#define mul_u32 mul_low16
#define mul_i32 mul_low16

#define blend_short blend_i32
#define OF_HALVES(name, instruction, V, ORDER) INLINE vi32 name##_halves(vi32 a, vi32 b) { return blend_short((vi32)((V)a ORDER (V)b), a, b); }
INLINE vi32 sext_short(hi32 a) { return CONVERT((hi16)a, vi32); }
INLINE vi32 zext_short(hi32 a) { return CONVERT((hu16)a, vi32); }
INLINE hi32 low_bytes(vi32 a) { return (hi32)CONVERT((vu16)a, hu8); }
INLINE vi32 load_short_u8(const char *p) { hu8 v; __builtin_memcpy(&v, p, sizeof v); return (vi32)CONVERT(v, vi16); }
INLINE vi32 load_short_i8(const char *p) { hi8 v; __builtin_memcpy(&v, p, sizeof v); return (vi32)CONVERT(v, vi16); }

#define NARROW_LOAD(T) \
	typedef VECTOR(T, LANES * sizeof(T)) n##T; \
	INLINE vi32 load_##T(const char *p) { n##T v; __builtin_memcpy(&v, p, sizeof v); return CONVERT(v, vi32); }
NARROW_LOAD(u8) NARROW_LOAD(i8) NARROW_LOAD(u16) NARROW_LOAD(i16)
INLINE void store_u8(char *p, vi32 v) { const nu8 n = CONVERT(v, nu8); __builtin_memcpy(p, &n, sizeof n); }
INLINE void store_u16(char *p, vi32 v) { const nu16 n = CONVERT(v, nu16); __builtin_memcpy(p, &n, sizeof n); }
INLINE void store_packed_2(char *p, vi32 a, vi32 b) { store_u16(p, a), store_u16(p + 2 * LANES, b); }
INLINE void store_packed_4(char *p, vi32 a, vi32 b, vi32 c, vi32 d) {
	store_u8(p, a), store_u8(p + LANES, b), store_u8(p + 2 * LANES, c), store_u8(p + 3 * LANES, d);
}
#define load_3rd_u8(p) load_strided_u8(p, 3)
#define STREAM(p, v) store_i32(p, (vi32)(v))
#define END_STREAMS()

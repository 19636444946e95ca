// Vectors of 512 bits. Masks are vectors here too: compilers keep those of comparisons in mask registers.

// Masked instructions do not touch the memory of idle lanes.
#define MASKED_ACCESS(T, I, LOAD, STORE) \
	INLINE v##I load_masked_##T(const char *p, v##I m) { \
		v##I v; \
		__asm__ volatile(LOAD " %1, %0%{%2%}%{z%}" : "=v"(v) : "m"(*(const T(*)[sizeof m / sizeof m[0]])p), "Yk"((u16)bits_##I(m))); \
		return v; \
	} \
	INLINE void store_masked_##T(char *p, v##I v, v##I m) { \
		__asm__(STORE " %1, %0%{%2%}" : "+m"(*(T(*)[sizeof m / sizeof m[0]])p) : "v"(v), "Yk"((u16)bits_##I(m))); \
	}

INLINE u64 bits_i32(vi32 m) { return (u16)__builtin_ia32_cvtd2mask512(m); }
INLINE u64 bits_i64(vi64 m) { return (u8)__builtin_ia32_cvtq2mask512(m); }
INLINE int any(vi32 m) { return bits_i32(m) != 0; }
INLINE vf32 blend_f32(vi32 m, vf32 a, vf32 b) { return SELECT(m, a, b); }
INLINE vf64 blend_f64(vi64 m, vf64 a, vf64 b) { return SELECT(m, a, b); }
INLINE vi32 blend_short(vi32 m, vi32 a, vi32 b) { return SELECT(m, a, b); }
MASKED_ACCESS(u8, i32, "vpmovzxbd", "vpmovdb")
MASKED_ACCESS(i8, i32, "vpmovsxbd", "vpmovdb")
MASKED_ACCESS(u16, i32, "vpmovzxwd", "vpmovdw")
MASKED_ACCESS(i16, i32, "vpmovsxwd", "vpmovdw")
MASKED_ACCESS(i32, i32, "vmovdqu32", "vmovdqu32")
MASKED_ACCESS(i64, i64, "vmovdqu64", "vmovdqu64")

INLINE hi32 half(vi32 a, int k) { return k ? ASM1(hi32, "vextracti64x4 $1,", a) : (union { vi32 whole; hi32 low; }){a}.low; }
#ifdef __clang__ // which misprints %g
INLINE vi32 join(hi32 a, hi32 b) { return __builtin_shufflevector(a, b, EACH_i32(STEP, 0, 1)); }
#else
INLINE vi32 join(hi32 a, hi32 b) { vi32 r; __asm__("vinserti64x4 $1, %2, %g1, %0" : "=v"(r) : "v"(a), "v"(b)); return r; }
#endif
INLINE vi32 wrap(vi64 a, vi64 b) { return SHUFFLE(vi32, (vi32)a, (vi32)b, EACH_i32(STEP, 0, 2)); }
INLINE vi32 wrap_high(vi64 a, vi64 b) { return SHUFFLE(vi32, (vi32)a, (vi32)b, EACH_i32(STEP, 1, 2)); }
INLINE hi32 low_bytes(vi32 a) { return ASM1(hi32, "vpmovwb", a); }

INLINE void store_u16(char *p, vi32 v) { const hi32 h = ASM1(hi32, "vpmovdw", v); __builtin_memcpy(p, &h, sizeof h); }
INLINE void store_u8(char *p, vi32 v) { const VECTOR(i32, LANES) q = ASM1(VECTOR(i32, LANES), "vpmovdb", v); __builtin_memcpy(p, &q, sizeof q); }

// Each 16 bytes take the words that hold four pixels. The second half is loaded so that it ends
// at the last byte. A negative index gives a zero.
#define SPREAD(j, _) j % 4 * 3 + j / 8 * 2 + j / 12 * 4 - 256
INLINE vi32 load_3rd_u8(const char *p) {
	hi32 low, high;
	__builtin_memcpy(&low, p, sizeof low);
	__builtin_memcpy(&high, p + 14, sizeof high);
	const vi32 both = join(low, high), words = SHUFFLE(vi32, both, both, 0, 1, 2, 2, 3, 4, 5, 5, 10, 11, 12, 13, 12, 13, 14, 15);
	return ASM2(vi32, "vpshufb", words, ((vi32){EACH_i32(SPREAD, _)}));
}

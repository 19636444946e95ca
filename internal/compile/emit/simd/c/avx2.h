// Vectors of 256 bits.

#define MASKS(F, I, P) \
	INLINE u64 bits_##I(v##I m) { u64 r; __asm__("vmovmsk" P " %1, %k0" : "=r"(r) : "x"(m)); return r; } \
	INLINE v##F blend_##F(v##I m, v##F a, v##F b) { return BLEND(P, m, a, b); } \
	/* These do not touch the memory of idle lanes. */ \
	INLINE v##I load_masked_##I(const char *p, v##I m) { \
		v##I v; \
		__asm__ volatile("vmaskmovps %1, %2, %0" : "=x"(v) : "m"(BYTES_AT(p, 32)), "x"(m)); \
		return v; \
	} \
	INLINE void store_masked_##I(char *p, v##I v, v##I m) { \
		if (bits_##I(m) == (1u << sizeof v / sizeof v[0]) - 1) store_##I(p, v); \
		else __asm__("vmaskmovps %1, %2, %0" : "+m"(BYTES_AT(p, 32)) : "x"(v), "x"(m)); \
	}
#ifdef AVX512
#define BLEND(P, m, a, b) SELECT(m, a, b)
#define blend_short(m, a, b) SELECT(m, a, b)
#else
#define BLEND(P, m, a, b) ({ __asm__("vblendv" P " %3, %2, %1, %0" : "=x"(b) : "x"(b), "x"(a), "x"(m)); b; })
INLINE vi32 blend_short(vi32 m, vi32 a, vi32 b) { __asm__("vpblendvb %3, %2, %1, %0" : "=x"(b) : "x"(b), "x"(a), "x"(m)); return b; }
#endif
MASKS(f32, i32, "ps")
MASKS(f64, i64, "pd")
INLINE int any(vi32 m) { return bits_i32(m) != 0; }

INLINE hi32 half(vi32 a, int k) { return k ? ASM1_IN("x", hi32, "vextracti128 $1,", a) : (hi32){a[0], a[1], a[2], a[3]}; }
INLINE vi32 join(hi32 a, hi32 b) { vi32 r; __asm__("vinserti128 $1, %2, %t1, %0" : "=x"(r) : "x"(a), "x"(b)); return r; }
INLINE vi32 wrap(vi64 a, vi64 b) { return ASM1(vi32, "vpermq $0xd8,", ASM2(vi32, "vshufps $0x88,", a, b)); }
INLINE vi32 wrap_high(vi64 a, vi64 b) { return ASM1(vi32, "vpermq $0xd8,", ASM2(vi32, "vshufps $0xdd,", a, b)); }
INLINE hi32 low_bytes(vi32 a) { return a &= 0x00ff00ff, ASM2(hi32, "vpackuswb", half(a, 0), half(a, 1)); }

INLINE hi32 low_halves(vi32 v) { return ASM2(hi32, "vpackusdw", half(v, 0), half(v, 1)); }
INLINE void store_u16(char *p, vi32 v) { const hi32 h = low_halves(v & 0xffff); __builtin_memcpy(p, &h, 2 * LANES); }
INLINE void store_u8(char *p, vi32 v) {
	hi32 h = low_halves(v & 0xff);
	h = ASM2(hi32, "vpackuswb", h, h);
	__builtin_memcpy(p, &h, LANES);
}

// A negative index gives a zero. The second half is loaded so that it ends at the last byte.
#define SPREAD(j, _) j % 4 * 3 + j / 4 * 6 - 256
INLINE vi32 load_3rd_u8(const char *p) {
	hi32 low, high;
	__builtin_memcpy(&low, p, sizeof low);
	__builtin_memcpy(&high, p + 6, sizeof high);
	return ASM2(vi32, "vpshufb", join(low, high), ((vi32){EACH_i32(SPREAD, _)}));
}

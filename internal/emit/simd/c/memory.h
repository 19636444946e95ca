// Moving vectors to and from memory, for each type T that is stored and the
// type I of its lanes. Floats go as integers.

// Lanes are read from memory more cheaply than from a register.
#define SPILL(array, v) \
	({ __typeof__(v) v_ = (v); __builtin_memcpy(array, &v_, sizeof v_); __asm__("" : "+m"(*(char(*)[sizeof v_])(array))); })

#define GATHERED(j, T, base, stride, index, scale) *(T *)(base + j * stride + (i64)(index)[j] * scale)
#define GATHER_i32(...) (vi32){EACH_i32(GATHERED, __VA_ARGS__)}
#define GATHER_i64(...) (vi64){EACH_i64(GATHERED, __VA_ARGS__)}
#define STRIDED(j, T, p, stride) *(T *)(p + j * stride)

#define WHOLE(I) \
	INLINE v##I load_##I(const char *p) { v##I v; __builtin_memcpy(&v, p, sizeof v); return v; } \
	INLINE void store_##I(char *p, v##I v) { __builtin_memcpy(p, &v, sizeof v); }
WHOLE(i32)
WHOLE(i64)

// A store that goes round the cache, and so does not first read what it replaces. p is aligned.
#ifdef AVX2
#define STREAM(p, v) __asm__("vmovntdq %1, %0" : "=m"(*(char(*)[32])(p)) : "x"(v))
#define END_STREAMS() __asm__ volatile("sfence" ::: "memory")
#else
#define STREAM(p, v) store_i32(p, (vi32)(v))
#define END_STREAMS()
#endif

#ifdef AVX2
#define NARROW(T, LOAD, PACK) \
	INLINE vi32 load_##T(const char *p) { vi32 v; __asm__(LOAD " %1, %0" : "=x"(v) : "m"(*(const char(*)[LANES * sizeof(T)])p)); return v; } \
	INLINE void store_##T(char *p, vi32 v) { \
		v &= (1 << 8 * sizeof(T)) - 1; \
		hi32 h = ASM2(hi32, "vpackusdw", half(v, 0), half(v, 1)); \
		if (PACK) h = ASM2(hi32, "vpackuswb", h, h); \
		__builtin_memcpy(p, &h, LANES * sizeof(T)); \
	}
#else
#define NARROW(T, LOAD, PACK) \
	typedef VECTOR(T, LANES * sizeof(T)) n##T; \
	INLINE vi32 load_##T(const char *p) { n##T v; __builtin_memcpy(&v, p, sizeof v); return CONVERT(v, vi32); } \
	INLINE void store_##T(char *p, vi32 v) { n##T n = CONVERT(v, n##T); __builtin_memcpy(p, &n, sizeof n); }
#endif
NARROW(u8, "vpmovzxbd", 1)
NARROW(i8, "vpmovsxbd", 1)
NARROW(u16, "vpmovzxwd", 0)
NARROW(i16, "vpmovsxwd", 0)

// Two or four vectors of narrow elements, as one store.
#ifdef AVX2
#define PACK_HALVES(a, b, mask) ASM2(vi32, "vpackusdw", a & mask, b & mask)
INLINE void store_packed_2(char *p, vi32 a, vi32 b) { store_i32(p, ASM1(vi32, "vpermq $0xd8,", PACK_HALVES(a, b, 0xffff))); }
INLINE void store_packed_4(char *p, vi32 a, vi32 b, vi32 c, vi32 d) {
	const vi32 all = ASM2(vi32, "vpackuswb", PACK_HALVES(a, b, 0xff), PACK_HALVES(c, d, 0xff));
	store_i32(p, SHUFFLE(vi32, all, all, 0, 4, 1, 5, 2, 6, 3, 7));
}
#else
INLINE void store_packed_2(char *p, vi32 a, vi32 b) { store_u16(p, a), store_u16(p + 2 * LANES, b); }
INLINE void store_packed_4(char *p, vi32 a, vi32 b, vi32 c, vi32 d) {
	store_u8(p, a), store_u8(p + LANES, b), store_u8(p + 2 * LANES, c), store_u8(p + 3 * LANES, d);
}
#endif

// Whether n bytes from p are in one page, so that all can be read if one can.
#define IN_PAGE(p, n) ((u64)(p) % 4096 <= 4096 - (n))

// Gathers whose indices are near enough for one load: consecutive, or with AVX2 any words of the first's vector.
#define NEAR(T, I) \
	INLINE int is_near_##T(const char *p, vi32 index) { return index[0] < 1 << 30 && !any((vi32)(index != index[0] + iota_i32)); } \
	INLINE v##I load_near_##T(const char *p, vi32 index) { return load_##T(p + index[0] * (i64)sizeof(T)); }
NEAR(u8, i32) NEAR(i8, i32) NEAR(u16, i32) NEAR(i16, i32) NEAR(i64, i64)
#ifdef AVX2
INLINE int is_near_i32(const char *p, vi32 index) {
	return index[0] < 1 << 30 && !any((vi32)((index - index[0] & -LANES) != 0)) && IN_PAGE(p + index[0] * 4ll, sizeof index);
}
INLINE vi32 load_near_i32(const char *p, vi32 index) { return ASM2(vi32, "vpermd", index - index[0], load_i32(p + index[0] * 4ll)); }
#else
NEAR(i32, i32)
#endif

#define MASKED(T, I) \
	INLINE v##I load_strided_##T(const char *p, i64 stride) { return (v##I){EACH_##I(STRIDED, T, p, stride)}; } \
	static NOINLINE v##I load_lanes_##T(const char *p, u64 bits) { \
		v##I v = {0}; \
		for (; bits; bits &= bits - 1) v[__builtin_ctzll(bits)] = ((const T *)p)[__builtin_ctzll(bits)]; \
		return v; \
	} \
	static NOINLINE void store_lanes_##T(char *p, v##I v, u64 bits) { \
		for (; bits; bits &= bits - 1) ((T *)p)[__builtin_ctzll(bits)] = (T)v[__builtin_ctzll(bits)]; \
	} \
	INLINE void store_masked_##T(char *p, v##I v, v##I m) { \
		if (bits_##I(m) == (1u << sizeof v / sizeof v[0]) - 1) store_##T(p, v); \
		else STORE_SOME(T, I, p, v, m); \
	}
#define LOAD_MASKED(T, I) \
	INLINE v##I load_masked_##T(const char *p, v##I m) { \
		return any((vi32)m) && IN_PAGE(p, sizeof m / sizeof m[0] * sizeof(T)) ? load_##T(p) : load_lanes_##T(p, bits_##I(m)); \
	}

#define STORE_SOME(T, I, p, v, m) store_lanes_##T(p, v, bits_##I(m))
MASKED(u8, i32) LOAD_MASKED(u8, i32)
MASKED(i8, i32) LOAD_MASKED(i8, i32)
MASKED(u16, i32) LOAD_MASKED(u16, i32)
MASKED(i16, i32) LOAD_MASKED(i16, i32)
#ifdef AVX2
// These instructions do not touch the memory of idle lanes. Those of 32 bits
// serve for 64 too, since a mask's lanes are all ones or all zeros.
#undef STORE_SOME
#undef LOAD_MASKED
#define STORE_SOME(T, I, p, v, m) __asm__("vmaskmovps %1, %2, %0" : "+m"(*(char(*)[32])p) : "x"(v), "x"(m))
#define LOAD_MASKED(T, I) \
	INLINE v##I load_masked_##T(const char *p, v##I m) { \
		v##I v; \
		__asm__ volatile("vmaskmovps %1, %2, %0" : "=x"(v) : "m"(*(const char(*)[32])p), "x"(m)); \
		return v; \
	}
#endif
MASKED(i32, i32) LOAD_MASKED(i32, i32)
MASKED(i64, i64) LOAD_MASKED(i64, i64)

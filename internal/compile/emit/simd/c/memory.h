// Moving vectors to and from memory, for each type T that is stored and the
// type I of its lanes. Floats go as integers.

// Lanes are read from memory more cheaply than from a register.
#define SPILL(array, v) \
	({ __typeof__(v) v_ = (v); __builtin_memcpy(array, &v_, sizeof v_); __asm__("" : "+m"(*(char(*)[sizeof v_])(array))); })

#define GATHERED(j, T, base, stride, index, scale) *(T *)(base + j * stride + (i64)(index)[j] * scale)
#define GATHER_i32(...) (vi32){EACH_i32(GATHERED, __VA_ARGS__)}
#define GATHER_i64(...) (vi64){EACH_i64(GATHERED, __VA_ARGS__)}
#define STRIDED(j, T, p, stride) *(T *)(p + j * stride)

#define store_i8 store_u8
#define store_i16 store_u16
#define load_short_i16 load_i32
#define load_short_u16 load_i32
#define store_short_16 store_i32
INLINE void store_short_8(char *p, vi32 a) { const hi32 bytes = low_bytes(a); __builtin_memcpy(p, &bytes, sizeof bytes); }

// Gathers whose indices are near enough for one load: consecutive, or on x86 any words of the first's vector.
#define NEAR(T, I) \
	INLINE int is_near_##T(const char *p, vi32 index) { return index[0] < 1 << 30 && !any((vi32)(index != index[0] + iota_i32)); } \
	INLINE v##I load_near_##T(const char *p, vi32 index) { return load_##T(p + index[0] * (i64)sizeof(T)); }
NEAR(u8, i32) NEAR(i8, i32) NEAR(u16, i32) NEAR(i16, i32) NEAR(i64, i64)
#ifdef X86
INLINE int is_near_i32(const char *p, vi32 index) {
	return index[0] < 1 << 30 && !any((vi32)((index - index[0] & -LANES) != 0)) && IN_PAGE(p + index[0] * 4ll, sizeof index);
}
INLINE vi32 load_near_i32(const char *p, vi32 index) { return ASM2(vi32, "vpermd", index - index[0], load_i32(p + index[0] * 4ll)); }
#else
NEAR(i32, i32)
#endif

#define LOAD_STRIDED(T, I) INLINE v##I load_strided_##T(const char *p, i64 stride) { return (v##I){EACH_##I(STRIDED, T, p, stride)}; }
LOAD_STRIDED(u8, i32) LOAD_STRIDED(i8, i32) LOAD_STRIDED(u16, i32) LOAD_STRIDED(i16, i32) LOAD_STRIDED(i32, i32) LOAD_STRIDED(i64, i64)

// Masked accesses, where the unit has no instruction for them.
#define MASKED(T, I) \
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
		else store_lanes_##T(p, v, bits_##I(m)); \
	} \
	INLINE v##I load_masked_##T(const char *p, v##I m) { \
		return any((vi32)m) && IN_PAGE(p, sizeof m / sizeof m[0] * sizeof(T)) ? load_##T(p) : load_lanes_##T(p, bits_##I(m)); \
	}
#if LANES < 16
MASKED(u8, i32) MASKED(i8, i32) MASKED(u16, i32) MASKED(i16, i32)
#endif
#ifndef X86
MASKED(i32, i32) MASKED(i64, i64)
#endif

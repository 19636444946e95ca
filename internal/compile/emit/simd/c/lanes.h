// The types of vectors, and what is the same for every vector unit.

#define VECTOR(T, BYTES) T __attribute__((vector_size(BYTES)))
typedef VECTOR(i32, LANES * 4) vi32;
typedef VECTOR(u32, LANES * 4) vu32;
typedef VECTOR(f32, LANES * 4) vf32;
typedef VECTOR(i64, LANES * 4) vi64;
typedef VECTOR(u64, LANES * 4) vu64;
typedef VECTOR(f64, LANES * 4) vf64;
typedef VECTOR(i16, LANES * 4) vi16;
typedef VECTOR(u16, LANES * 4) vu16;
typedef VECTOR(i8, LANES * 4) vi8;
// Half the lanes of a vi32: those that go with one vi64.
typedef VECTOR(i32, LANES * 2) hi32;
typedef VECTOR(u32, LANES * 2) hu32;
typedef VECTOR(f32, LANES * 2) hf32;
typedef VECTOR(i16, LANES * 2) hi16;
typedef VECTOR(u16, LANES * 2) hu16;
typedef VECTOR(i8, LANES * 2) hi8;
typedef VECTOR(u8, LANES * 2) hu8;

#define EACH_2(f, j, ...) f((j), __VA_ARGS__), f((j + 1), __VA_ARGS__)
#define EACH_4(f, j, ...) EACH_2(f, j, __VA_ARGS__), EACH_2(f, j + 2, __VA_ARGS__)
#define EACH_8(f, j, ...) EACH_4(f, j, __VA_ARGS__), EACH_4(f, j + 4, __VA_ARGS__)
#if LANES == 16
#define EACH_i32(f, ...) EACH_8(f, 0, __VA_ARGS__), EACH_8(f, 8, __VA_ARGS__)
#define EACH_i64(f, ...) EACH_8(f, 0, __VA_ARGS__)
#elif LANES == 8
#define EACH_i32(f, ...) EACH_8(f, 0, __VA_ARGS__)
#define EACH_i64(f, ...) EACH_4(f, 0, __VA_ARGS__)
#else
#define EACH_i32(f, ...) EACH_4(f, 0, __VA_ARGS__)
#define EACH_i64(f, ...) EACH_2(f, 0, __VA_ARGS__)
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

#define WHOLE(I) \
	INLINE v##I load_##I(const char *p) { v##I v; __builtin_memcpy(&v, p, sizeof v); return v; } \
	INLINE void store_##I(char *p, v##I v) { __builtin_memcpy(p, &v, sizeof v); }
WHOLE(i32)
WHOLE(i64)
#define BYTES_AT(p, n) (*(char(*)[n])(p))

// Whether n bytes from p are in one page, so that all can be read if one can.
#define IN_PAGE(p, n) ((u64)(p) % 4096 <= 4096 - (n))

// Bitwise selection. Each lane of a mask is all ones or all zeros.
#define SELECT(m, a, b) ((__typeof__(a))(((m) & (__typeof__(m))(a)) | (~(m) & (__typeof__(m))(b))))

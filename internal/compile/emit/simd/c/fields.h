// Fields of neighbouring structs, moved by whole vectors and shuffles. A load reads
// what lies between its elements, but nothing before the first or after the last.

#define COUNT_i32 LANES
#define COUNT_i64 (LANES / 2)
#define ALTERNATE(j, n) 2 * j + (2 * j >= n)
#define ZIP(j, n, first) first + j / 2 + j % 2 * n
// With three fields, a field's elements fall in different lanes of the three vectors.
// One permutation puts them there, as 3 * 11 is 1 modulo any count of lanes, and one takes them back.
#define TRIPLE(j, n, field) (j + n - field) * 11 % n
#define THIRD(j, n, _) j * 3 % n
#define HOLDS(j, n, vector, field) j + ((vector * n + j) % 3 == field) * n
#define ROTATE(j, n, by) (j + by) % n
#define PICK(I, a, b, f, ...) SHUFFLE(v##I, a, b, EACH_##I(f, COUNT_##I, __VA_ARGS__))

#define FIELDS(I) \
	INLINE v##I load_2nd_##I(const char *p) { \
		return SHUFFLE(v##I, load_##I(p), load_##I(p + sizeof(v##I) - sizeof(I)), EACH_##I(ALTERNATE, COUNT_##I)); \
	} \
	INLINE v##I zip_##I(v##I a, v##I b, int high) { return high ? PICK(I, a, b, ZIP, COUNT_##I / 2) : PICK(I, a, b, ZIP, 0); } \
	INLINE void store_2_##I(char *p, v##I a, v##I b) { store_##I(p, zip_##I(a, b, 0)), store_##I(p + sizeof a, zip_##I(a, b, 1)); } \
	INLINE void store_3_##I(char *p, v##I a, v##I b, v##I c) { \
		a = PICK(I, a, a, TRIPLE, 0), b = PICK(I, b, b, TRIPLE, 1), c = PICK(I, c, c, TRIPLE, 2); \
		store_##I(p, PICK(I, PICK(I, a, b, HOLDS, 0, 1), c, HOLDS, 0, 2)); \
		store_##I(p + sizeof a, PICK(I, PICK(I, a, b, HOLDS, 1, 1), c, HOLDS, 1, 2)); \
		store_##I(p + 2 * sizeof a, PICK(I, PICK(I, a, b, HOLDS, 2, 1), c, HOLDS, 2, 2)); \
	} \
	INLINE void store_4_##I(char *p, v##I a, v##I b, v##I c, v##I d) { \
		store_2_##I(p, zip_##I(a, c, 0), zip_##I(b, d, 0)), store_2_##I(p + 2 * sizeof a, zip_##I(a, c, 1), zip_##I(b, d, 1)); \
	}
FIELDS(i32)
FIELDS(i64)

INLINE vi32 load_3rd_i32(const char *p) {
	const vi32 last = load_i32(p + 2 * sizeof last - 8);
	const vi32 all = PICK(i32, PICK(i32, load_i32(p), load_i32(p + sizeof last), HOLDS, 1, 0), PICK(i32, last, last, ROTATE, 2), HOLDS, 2, 0);
	return PICK(i32, all, all, THIRD, _);
}

// Narrow elements that are a word apart, each at the top of its lane.
INLINE vi32 load_high_ends(const char *p, int spare) {
	hu32 low, high;
	__builtin_memcpy(&low, p, sizeof low);
	__builtin_memcpy(&high, p + sizeof low - spare, sizeof high);
	return join((hi32)(low << 8 * spare), (hi32)high);
}

// Pixels of three bytes. Bytes move within each 16 of a vector, which is cheap.
#define PACKED(j, k) j / 4 * 16 + (j % 4 * 4 + k) * 4 / 3 % 16
#define PACK(j, _) PACKED(j, 0), PACKED(j, 1), PACKED(j, 2), PACKED(j, 3)
#define FILLED(j, _) (j + j / 3) % LANES
INLINE void store_3_u8(char *p, vi32 a, vi32 b, vi32 c) {
	const vi8 bytes = (vi8)((a & 255) | (b & 255) << 8 | c << 16);
	const vi32 packed = (vi32)SHUFFLE(vi8, bytes, bytes, EACH_i32(PACK, _)), words = SHUFFLE(vi32, packed, packed, EACH_i32(FILLED, _));
	const hi32 low = half(words, 0), high = half(words, 1);
	__builtin_memcpy(p, &low, sizeof low);
	__builtin_memcpy(p + sizeof low, &high, sizeof high / 2);
}

// Types, the launch, and operations on scalars. Nothing is included: headers
// would take longer to compile than most kernels.

typedef signed char i8;
typedef unsigned char u8, bool8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned u32;
typedef long long i64;
typedef unsigned long long u64;
typedef float f32;
typedef double f64;
#define bool bool8

#define INLINE static inline __attribute__((always_inline, unused))
#define NOINLINE __attribute__((noinline, unused))
#define UNLIKELY(c) __builtin_expect(!!(c), 0)

// Package cpu has these structs too.
struct channel {
	i64 *words;
	i64 capacity, used, messages;
};

// Each worker starts on a part of the launch, which is on a cache line of its own.
struct part {
	i64 next, end; // the threads that no worker has taken
	i64 padding[14];
};

struct launch {
	struct part first, *parts;
	i64 workers;
	i64 total, chunk, size[3];
	i64 cached; // the most bytes of output that are worth keeping in the cache
	i64 failed, check, thread[3], mentioned[2];
	struct channel channels[2];
	i64 args[]; // the kernel's parameters, then the addresses of its roots
};

struct worker {
	struct launch *launch;
	char *locals;
	i64 seat;
};

// A version runs the threads of a row from x up to end. It returns the first
// that it has not run, or -1 after a failure.
typedef i64 version(struct launch *, char *locals, i64 x, i64 end, i64 y, i64 z);

// A phase is a kernel, or its part between barriers.
struct phase {
	version *general, *wide;
	version *single; // the wide one, with one vector
	version *band; // runs height rows, from the one that it is given
	i64 width, height;
	// If set, this runs all the rows of the group that starts at a thread, and returns whether none failed.
	int (*rows)(struct launch *, char *locals, i64 x, i64 top, i64 front);
};

// The wide version is inlined here, so that what is the same for all rows is done once.
// It is given copies of what is fixed, since the compiler can tell that no store reaches those.
#define SHORT_ROWS(name, wide, height, general) \
	static NOINLINE int name(struct launch *restrict l, char *restrict locals, i64 x, i64 top, i64 front) { \
		i64 args[ARGS + 1], group[3], state[(NEXT_STATE - STATE) / 8]; \
		__builtin_memcpy(args, l->args, ARGS * 8); \
		__builtin_memcpy(group, locals, sizeof group); \
		__builtin_memcpy(state, locals + STATE, sizeof state); \
		for (i64 z = 0; z < GROUP_Z; z++) \
			for (i64 y = 0; y < GROUP_Y; y += height) { \
				const i64 reached = wide(l, locals, x, x + GROUP_X, top + y, front + z, args, group, (char *)state); \
				if (UNLIKELY(reached != x + GROUP_X)) \
					for (i64 row = y; row < y + height; row++) \
						if (reached < 0 || general(l, locals, reached, x + GROUP_X, top + row, front + z) < 0) return 0; \
			} \
		return 1; \
	}

static NOINLINE __attribute__((cold)) i64 fail(struct launch *l, i64 check, i64 x, i64 y, i64 z, i64 a, i64 b) {
	if (!__atomic_exchange_n(&l->failed, 1, __ATOMIC_RELAXED)) {
		l->check = check;
		l->thread[0] = x, l->thread[1] = y, l->thread[2] = z;
		l->mentioned[0] = a, l->mentioned[1] = b;
	}
	return -1;
}

// A record is a thread, a count and that many words. A count of 0 ends a full buffer.
static NOINLINE void record(struct launch *l, int channel, int starts, i64 x, i64 y, i64 z, i64 n, const i64 *words) {
	struct channel *c = &l->channels[channel];
	if (starts) __atomic_fetch_add(&c->messages, 1, __ATOMIC_RELAXED);
	i64 at = __atomic_fetch_add(&c->used, n + 2, __ATOMIC_RELAXED);
	if (at + 2 > c->capacity) return;
	if (at + 2 + n > c->capacity) n = 0;
	c->words[at] = (z * l->size[1] + y) * l->size[0] + x;
	c->words[at + 1] = n;
	while (n--) c->words[at + 2 + n] = words[n];
}

#define SCALAR_INT(I, U, BITS, SUFFIX) \
	INLINE I word_##I(u64 w) { return (I)w; } \
	INLINE I divs_##I(I a, I b) { return b == -1 ? -a : b ? a / b : 0; } \
	INLINE I rems_##I(I a, I b) { return b == -1 || !b ? 0 : a % b; } \
	INLINE I divu_##I(U a, U b) { return b ? a / b : 0; } \
	INLINE I remu_##I(U a, U b) { return b ? a % b : 0; } \
	INLINE I mins_##I(I a, I b) { return a < b ? a : b; } \
	INLINE I maxs_##I(I a, I b) { return a > b ? a : b; } \
	INLINE I minu_##I(U a, U b) { return a < b ? a : b; } \
	INLINE I maxu_##I(U a, U b) { return a > b ? a : b; } \
	INLINE I clz_##I(U a) { return a ? __builtin_clz##SUFFIX(a) : BITS; } \
	INLINE I ctz_##I(U a) { return a ? __builtin_ctz##SUFFIX(a) : BITS; } \
	INLINE I popcount_##I(U a) { return __builtin_popcount##SUFFIX(a); } \
	/* A float that does not fit is undefined in C, but must be harmless. */ \
	INLINE I ftos_##I(f64 x) { return __builtin_fabs(x) < (f64)((U)1 << (BITS - 1)) ? (I)x : (I)((U)1 << (BITS - 1)); }
SCALAR_INT(i32, u32, 32, )
SCALAR_INT(i64, u64, 64, ll)
INLINE bool word_bool(u64 w) { return (bool)w; }
INLINE i64 ftou_i64(f64 x) { return x > -1 && x < 0x1p64 ? (i64)(u64)x : (i64)1 << 63; }

#define SCALAR_FLOAT(F, I, SUFFIX) \
	INLINE F bitcast_##F(I i) { return (union { I i; F f; }){.i = i}.f; } \
	INLINE I bitcast_##I(F f) { return (union { I i; F f; }){.f = f}.i; } \
	INLINE F word_##F(u64 w) { return bitcast_##F((I)w); } \
	INLINE F fmin_##F(F a, F b) { return a < b ? a : b < a ? b : bitcast_##F(bitcast_##I(a) | bitcast_##I(b)); } \
	INLINE F fmax_##F(F a, F b) { return -fmin_##F(-a, -b); } \
	INLINE I fadd_##I(I a, I b) { return bitcast_##I(bitcast_##F(a) + bitcast_##F(b)); } \
	INLINE I fmin_##I(I a, I b) { return bitcast_##I(fmin_##F(bitcast_##F(a), bitcast_##F(b))); } \
	INLINE I fmax_##I(I a, I b) { return bitcast_##I(fmax_##F(bitcast_##F(a), bitcast_##F(b))); } \
	INLINE F fabs_##F(F a) { return __builtin_fabs##SUFFIX(a); } \
	INLINE F copysign_##F(F a, F b) { return __builtin_copysign##SUFFIX(a, b); } \
	INLINE F fma_##F(F a, F b, F c) { return __builtin_fma##SUFFIX(a, b, c); } \
	INLINE F sqrt_##F(F a) { return __builtin_sqrt##SUFFIX(a); } \
	INLINE F floor_##F(F a) { return __builtin_floor##SUFFIX(a); } \
	INLINE F ceil_##F(F a) { return __builtin_ceil##SUFFIX(a); } \
	INLINE F trunc_##F(F a) { return __builtin_trunc##SUFFIX(a); } \
	INLINE F roundeven_##F(F a) { return __builtin_rint##SUFFIX(a); }
SCALAR_FLOAT(f32, i32, f)
SCALAR_FLOAT(f64, i64, )

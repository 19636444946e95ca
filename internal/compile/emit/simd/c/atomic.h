// Atomics that the compilers have no builtin for.

#define ATOMIC_CAS(p, old, new, order) \
	({ __typeof__(*(p)) seen = (old); __atomic_compare_exchange_n(p, &seen, new, 0, order, order); seen; })

// Reports whether *p has gone from seen to next. If not, seen is what it holds now.
#define REPLACE(p, seen, next, order) \
	({ __typeof__(seen) next_ = (next); next_ == seen || __atomic_compare_exchange_n(p, &seen, next_, 1, order, order); })

#define ATOMIC_UPDATE(update, p, v, order) \
	({ __typeof__(*(p)) seen = __atomic_load_n(p, order); while (!REPLACE(p, seen, update(seen, v), order)); seen; })

#ifdef PENDING
// A worker's additions to counters wait in a direct-mapped table, until another counter needs the place.
struct pending {
	u64 counter; // its address, plus one if it has 64 bits; 0 if the place is free
	i64 sum;
};

INLINE void settle(struct pending *e) {
	if (e->counter & 1) __atomic_fetch_add((i64 *)(e->counter - 1), e->sum, __ATOMIC_RELAXED);
	else if (e->counter) __atomic_fetch_add((i32 *)e->counter, (i32)e->sum, __ATOMIC_RELAXED);
}

INLINE int add_later(char *table, void *p, i64 v, u64 size) {
	struct pending *e = (struct pending *)table + (u64)p / size % PLACES;
	if (UNLIKELY(e->counter != (u64)p + size / 8)) settle(e), *e = (struct pending){(u64)p + size / 8, 0};
	e->sum += v;
	return 0;
}

static void settle_all(char *table) {
	for (struct pending *e = (struct pending *)table; e < (struct pending *)table + PLACES; e++)
		if (e->counter) settle(e), e->counter = 0;
}
#endif

// Runs one row's threads from x up to end, and returns whether none failed.
// When the wide version gives a gang up, the general one takes a vector of it;
// and more each time, up to a limit, while that keeps happening.
static int run_row(struct launch *l, char *locals, i64 x, i64 end, i64 y, i64 z, int *misses) {
	while (x < end) {
		i64 stop = end;
#if WIDE
		if (end - x >= WIDE) {
			i64 reached = wide(l, locals, x, end, y, z);
			if (reached < 0) return 0;
			*misses = reached > x ? 0 : *misses + (*misses < 10);
			x = reached;
			if (end - x >= WIDE) stop = mins_i64(end, x + (LANES << maxs_i32(*misses - 3, 0)));
		}
#endif
		if (x < stop && general(l, locals, x, stop, y, z) < 0) return 0;
		x = stop;
	}
	return 1;
}

// The entry point. Each worker calls it with private memory of its own, and
// takes chunks of threads until none is left or one has failed.
#ifdef _WIN32
__declspec(dllexport)
#endif
void throng_run(struct launch *l, char *locals) {
	const i64 w = l->size[0], h = l->size[1];
	int misses = 0;
	while (!__atomic_load_n(&l->failed, __ATOMIC_RELAXED)) {
		i64 i = __atomic_fetch_add(&l->next, l->chunk, __ATOMIC_RELAXED);
		if (i >= l->total) return;
		i64 left = mins_i64(l->chunk, l->total - i), x = i, y = 0, z = 0;
		if (i >= w) x = i % w, y = i / w % h, z = i / w / h;
		for (; left > 0; x = 0) {
			i64 n = mins_i64(w - x, left);
			if (!run_row(l, locals, x, x + n, y, z, &misses)) return;
			left -= n;
			if (++y == h) y = 0, z++;
		}
	}
}

// Runs one row's threads from x up to end, and returns whether none failed.
// When the wide version gives a gang up, the general one takes a vector of it;
// and more each time, up to a limit, while that keeps happening.
INLINE int run_row(const struct phase *p, struct launch *l, char *locals, i64 x, i64 end, i64 y, i64 z, int *misses) {
	while (x < end) {
		i64 stop = end;
		if (p->wide && end - x >= p->width) {
			i64 reached = p->wide(l, locals, x, end, y, z);
			if (reached < 0) return 0;
			*misses = reached > x ? 0 : *misses + (*misses < 10);
			x = reached;
			if (end - x >= p->width) stop = mins_i64(end, x + (LANES << maxs_i32(*misses - 3, 0)));
		}
		if (p->single && stop == end && end - x >= LANES && (x = p->single(l, locals, x, end, y, z)) < 0) return 0;
		if (x < stop && p->general(l, locals, x, stop, y, z) < 0) return 0;
		x = stop;
	}
	return 1;
}

#ifdef GROUP_X
// Runs n groups, from the one numbered i.
static int run_chunk(struct launch *l, char *locals, i64 i, i64 n, int *misses) {
	const i64 w = l->size[0] / GROUP_X, h = l->size[1] / GROUP_Y;
	i64 *group = (i64 *)locals, *next = (i64 *)(locals + NEXT_STATE);
	for (; n > 0; n--, i++) {
		// A memset of this size would be a string instruction, which is slow to start.
		for (volatile vi32 *v = (vi32 *)locals; v < (vi32 *)(locals + ZEROED); v++) *v = (vi32){0};
		group[0] = i % w, group[1] = i / w % h, group[2] = i / w / h;
		const i64 x = group[0] * GROUP_X, top = group[1] * GROUP_Y, front = group[2] * GROUP_Z;
		i64 phase = 0;
		do {
			*next = 0;
			const struct phase *p = &phases[phase];
			if (p->rows && !p->rows(l, locals, x, top, front)) return 0;
			for (i64 z = front; z < front + GROUP_Z && !p->rows; z++)
				for (i64 y = top; y < top + GROUP_Y; y++)
					if (!run_row(p, l, locals, x, x + GROUP_X, y, z, misses)) return 0;
			__builtin_memcpy(locals + STATE, next, NEXT_STATE - STATE);
		} while ((phase = *next));
	}
	return 1;
}
#else
// run_row for a band of rows. What the band version gives up goes row by row, and twice as much each time.
INLINE int run_band(const struct phase *p, struct launch *l, char *locals, i64 x, i64 end, i64 y, i64 height, i64 z, int *misses) {
	for (i64 some = LANES, stop = end; x < end; x = stop, some *= 2) {
		if (height > 1) {
			x = p->band(l, locals, x, end, y, z);
			stop = end - x < p->width ? end : x + mins_i64(end - x, some);
		}
		for (i64 row = y; row < y + height; row++)
			if (!run_row(p, l, locals, x, stop, row, z, misses)) return 0;
	}
	return 1;
}

// Runs n threads, from the one numbered i.
INLINE int run_chunk(struct launch *l, char *locals, i64 i, i64 n, int *misses) {
	const i64 w = l->size[0], h = l->size[1];
	i64 x = i, y = 0, z = 0;
	if (i >= w) x = i % w, y = i / w % h, z = i / w / h;
#ifdef STRIP
	// The whole rows of a plane run a strip at a time. The last strip takes what is left.
	for (i64 rows; x == 0 && (rows = mins_i64(n / w, h - y)) > 1; n -= rows * w) {
		for (i64 left = 0, right; left < w; left = right) {
			right = w - left < 2 * STRIP ? w : left + STRIP;
			for (i64 row = y, height; row < y + rows; row += height) {
				height = phases[0].band && y + rows - row >= phases[0].height ? phases[0].height : 1;
				if (!run_band(&phases[0], l, locals, left, right, row, height, z, misses)) return 0;
			}
		}
		if ((y += rows) == h) y = 0, z++;
	}
#endif
	for (; n > 0; x = 0) {
		i64 end = x + mins_i64(w - x, n);
		if (!run_row(&phases[0], l, locals, x, end, y, z, misses)) return 0;
		n -= end - x;
		if (++y == h) y = 0, z++;
	}
	return 1;
}
#endif

// The entry point. Each worker calls it with scratch memory of its own, and
// takes chunks of its part and then of the others, until none is left or a thread has failed.
#ifdef _WIN32
__declspec(dllexport)
#endif
void throng_run(const struct worker *worker) {
	struct launch *l = worker->launch;
	char *locals = worker->locals;
	int misses = 0;
	for (i64 left = l->workers, seat = worker->seat; left > 0 && !__atomic_load_n(&l->failed, __ATOMIC_RELAXED);) {
		struct part *p = &l->parts[seat];
		i64 i = __atomic_load_n(&p->next, __ATOMIC_RELAXED);
		if (i >= p->end || (i = __atomic_fetch_add(&p->next, l->chunk, __ATOMIC_RELAXED)) >= p->end)
			left--, seat = seat + 1 < l->workers ? seat + 1 : 0;
		else if (!run_chunk(l, locals, i, mins_i64(l->chunk, p->end - i), &misses))
			break;
	}
#ifdef PENDING
	settle_all(locals + PENDING);
#endif
	END_STREAMS();
}

package conformance

// Literals of constants, which become data that all threads share unless one may change them.

func literalCases() []Case {
	return []Case{
		indexed("LiteralsOnlyRead", literalsOnlyRead),
		indexed("LiteralsWritten", literalsWritten),
		indexed("LiteralsKeepTheirIdentity", literalsKeepTheirIdentity),
		indexed("LiteralsPartlyConstant", literalsPartlyConstant),
	}
}

func primes() [40]int16 {
	return [...]int16{
		2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71,
		-73, -79, -83, -89, -97, -101, -103, -107, -109, -113, -127, -131, -137, -139, -149, -151, -157, -163, -167, -173,
	}
}

type tuning struct {
	on      bool
	weights [36]float32
	tag     int8
	turn    complex64
	steps   [3][2]uint16
}

func elementOf[T any](s []T, k uint64) T { return s[k%uint64(len(s))] }

func literalsOnlyRead(i int, in []int64, out []int64) {
	r := noise(in, i, 0)
	small, vowels, table := []int8{-1, 2, -128, 127, 5}, [256]bool{'a': true, 'e': true, 255: true}, primes()
	t := tuning{true, [36]float32{0.5, -2, 35: 8}, -3, 2 - 4i, [3][2]uint16{{1, 65535}, 2: {1: 7}}}
	grid := [34][2]int32{{1, -2}, {3, 4}, 33: {-5, 6}}
	weight := func(k uint64) int64 { return int64(2 * t.weights[k%36]) }
	h := mix(int64(elementOf(small, r)), int64(elementOf(table[3:], r>>8)))
	h = mix(mix(h, weight(r>>16)), int64(t.steps[r%3][r>>4%2])+int64(t.tag)+int64(imag(t.turn)))
	if vowels[uint8(r>>24)|'a'] == t.on {
		h++
	}
	for k, p := range table {
		h = mix(h, int64(p)+int64(grid[k%34][r%2]))
	}
	var window [5]int16
	copy(window[:], table[r%30:])
	out[i] = mix(h, int64(window[r>>32%5])+[...]int64{1 << 40, -1, 33: 9}[r%34])
}

func negateAt(s []int16, k uint64) { s[k%uint64(len(s))] *= -1 }

// Each thread, and each iteration, starts from the literal.
func literalsWritten(i int, in []int64, out []int64) {
	h := int64(0)
	for round := range 2 + i%2 {
		r := noise(in, i, round)
		table, small, once := primes(), [4]int16{1, 2, 3, 4}, [36]int16{1, 2, 3}
		kept := table
		negateAt(table[:], r)
		negateAt(small[:], r>>8)
		h = mix(h, int64(once[r%3]))
		if once[1] = 7; r&16 != 0 {
			once[2] = 9
		}
		h = mix(mix(h, int64(table[r%40]+2*kept[r%40])), int64(small[r>>9%4]+once[r%3]))
		either := []*[40]int16{&table, &kept}[r>>20%2]
		either[5] = 1
		h = mix(h, int64(kept[r>>24%2+4]))
	}
	out[i] = h
}

func literalsKeepTheirIdentity(i int, in []int64, out []int64) {
	r := noise(in, i, 0)
	a, b := [4]int64{1, 2, 3, 4}, [4]int64{1, 2, 3, 4}
	p, q := &a[r%4], &b[r%4]
	if r&16 != 0 {
		q = &a[r>>8%4]
	}
	if out[i] = *p + 10**q; p == q {
		out[i] += 100
	}
}

func literalsPartlyConstant(i int, in []int64, out []int64) {
	r := noise(in, i, 0)
	mixed := [40]int64{1, int64(i), 3, 39: at(in, i, 1), 20: 5}
	var late [40]int64
	late[7] = int64(i)
	late[7], late[8] = 1, 2
	early := late[8]
	late[8] = 3
	reset := [2][20]int64{{4, 5}, {7}}
	reset[0] = [20]int64{2: 6}
	sparse := [2000]int32{1999: 4}
	out[i] = mix(mix(mixed[r%40], late[7+r%2]+early), reset[r>>8%2][r%3]+int64(sparse[1998+r%2]))
}

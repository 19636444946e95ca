package conformance

// Variables whose address outlives the iteration that declared them.

func lifetimeCases() []Case {
	return []Case{
		indexed("KeptPointerToBest", keptPointerToBest),
		indexed("CapturedOnLeavingLoop", capturedOnLeavingLoop),
	}
}

type candidate struct{ score, at int64 }

func propose(in []int64, i, k int) *candidate {
	if noise(in, i, k)%3 == 0 {
		return nil
	}
	return &candidate{int64(noise(in, i, k) >> 8), int64(k)}
}

// Each iteration makes a new value, while two earlier ones are still in use.
func keptPointerToBest(i int, in []int64, out []int64) {
	var best, second *candidate
	for k := range 3 + i%40 {
		switch c := propose(in, i, k); {
		case c == nil:
		case best == nil || c.score > best.score:
			best, second = c, best
		case second == nil || c.score > second.score:
			second = c
		default:
			best.at += c.at
		}
	}
	if second != nil {
		out[i] = mix(mix(best.score, best.at), mix(second.score, second.at))
	}
}

// A closure that is made on the way out of a loop keeps the last iteration's variable.
func capturedOnLeavingLoop(i int, in []int64, out []int64) {
	for j := 0; j < 50+i%7; j++ {
		if noise(in, i, j)%16 != 0 {
			continue
		}
		f := func() int64 { return int64(i) }
		if j%2 == 0 {
			f = func() int64 { j++; return int64(j) }
		}
		out[i] = mix(f(), f())
		break
	}
}

package main

// The job, and a check of it by other means.

import (
	"fmt"

	"github.com/throng/throng"
)

// findPrimes sets prime[i] to whether first+i is. Only this part of the slice travels.
func findPrimes(dev *throng.Device, prime []bool, first int) error {
	return dev.For(len(prime), func(i int) {
		n := uint32(first + i)
		is := n == 2 || n > 2 && n%2 == 1
		for d := uint32(3); is && d*d <= n; d += 2 {
			is = n%d != 0
		}
		prime[i] = is
	})
}

// verify compares every answer with the sieve of Eratosthenes, and counts the primes.
func verify(prime []bool) (count int, err error) {
	composite := make([]bool, len(prime))
	for n, got := range prime {
		want := n >= 2 && !composite[n]
		if got != want {
			return 0, fmt.Errorf("a device got %d wrong: its answer is %t", n, got)
		}
		if want {
			count++
			for multiple := 2 * n; multiple < len(prime); multiple += n {
				composite[multiple] = true
			}
		}
	}
	return count, nil
}

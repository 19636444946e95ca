package main

import "iter"

func factorial(n int) int {
	if n < 2 {
		return 1
	}
	return n * factorial(n-1) // want 22: recurse: factorial calls itself
}

func even(n int) bool { return n == 0 || odd(n-1) }

func odd(n int) bool { return n != 0 && even(n-1) } // want 45: recurse: even calls itself

func power[T int | float64](x T, n int) T {
	if n == 0 {
		return 1
	}
	return x * power(x, n-1) // want 18: recurse: power calls itself
}

type walker interface{ walk(w walker, n int) int }

type tree struct{}

func (tree) walk(w walker, n int) int {
	if n <= 0 {
		return 1
	}
	return w.walk(w, n-1) + w.walk(w, n-2) + w.walk(w, n-3) // want 15: recurse: tree.walk calls itself
}

func countdown(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if n > 0 && yield(n) {
			countdown(n - 1)(yield) // want 20: recurse: countdown.func1 calls itself
		}
	}
}

type step func(next step, n int) int

func tangle(n int) int {
	if n%2 == 0 {
		goto middle // want 3: jump into the middle of a loop: this goto makes control flow irreducible
	}
top:
	n -= 3
middle:
	if n--; n > 0 {
		goto top
	}
	return n
}

func control() {
	try(dev.For(4, func(i int) {
		defer func() { out[i] = 1 }() // want 3: defer a call
		for range i {
			defer println(i) // want 4: defer a call
		}
		if recover() != nil { // want 13: recover: a panic ends the launch
			out[i] = 2
		}
	}))
	try(dev.For(4, func(i int) {
		for k := range func(yield func(int) bool) { yield(i) } {
			defer println(k) // want 4: defer a call
		}
	}))
	try(dev.For(4, func(i int) {
		if even(i) {
			out[i] = factorial(i) + power(2, i) + tangle(i)
		}
	}))
	try(dev.For(4, func(i int) { out[i] = tree{}.walk(tree{}, i) }))
	try(dev.For(4, func(i int) {
		for k := range countdown(i) {
			out[i] += k
		}
	}))
	try(dev.For(4, func(i int) {
		var fib func(int) int
		fib = func(n int) int {
			if n < 2 {
				return n
			}
			return fib(n-1) + fib(n-2) // want 14: recurse: control.func6.1 calls itself
		}
		out[i] = fib(i)
	}))
	try(dev.For(4, func(i int) {
		down := func(next step, n int) int {
			if n <= 0 {
				return i
			}
			return next(next, n-1) // want 15: recurse: control.func7.1 calls itself
		}
		out[i] = down(down, i)
	}))
	var depth func(int) int
	depth = func(n int) int {
		if n == 0 {
			return 0
		}
		return 1 + depth(n/2) // want 19: recurse: the funcs or interfaces that it captures hold themselves
	}
	try(dev.For(4, func(i int) { out[i] = depth(i) }))
	var paths func(int) int
	paths = func(n int) int {
		if n < 2 {
			return 1
		}
		return paths(n-1) + paths(n-2) // want 15: recurse: the funcs or interfaces that it captures hold themselves
	}
	try(dev.For(4, func(i int) { out[i] = paths(i) }))
}

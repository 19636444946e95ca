package main

import (
	"fmt"
	"slices"
)

type cell struct {
	value int
	next  *cell
}

func allocation() {
	name, raw, runes := "name", []byte("raw"), []rune("runes")
	try(dev.For(4, func(i int) {
		out[0] = len(append(out, i))       // want 22: allocate: append may grow its slice
		out[1] = len(append(raw, name...)) // want 22: allocate: append may grow its slice
		out[2] = len(make([]int, i))       // want 20: allocate: make has a size that is not constant
		out[3] = len(make([]int, 0, i))    // want 20: allocate: make has a size that is not constant
		out[0] = len(name + "s")           // want 21: allocate: joining strings makes a new one
		out[1] = len(string(raw))          // want 22: allocate: converting []byte to string makes a copy
		out[2] = cap([]byte(name))         // want 22: allocate: converting string to []byte makes a copy
		out[3] = len([]rune(name))         // want 22: allocate: converting string to []rune makes a copy
		out[0] = len([]rune("constant"))   // want 22: allocate: converting string to []rune makes a copy
		out[1] = len(string(runes))        // want 22: allocate: converting []rune to string makes a copy
		out[2] = len(string(rune(i)))      // want 22: allocate: converting rune to string makes a copy
		out[3] = len(fmt.Sprint(i))        // want 26: allocate: fmt.Sprint makes a new string
		out[0] = len(slices.Clone(out))    // want 28: allocate: append may grow its slice
		if fmt.Errorf("%d", i) != nil {    // want 16: allocate: fmt.Errorf makes a new string
			out[i] = 1
		}
	}))
	try(dev.For(4, func(i int) {
		before := string(raw) // want 19: allocate: converting []byte to string makes a copy
		if i == 0 {
			raw[0]++
		}
		if before == name {
			out[i] = 1
		}
	}))
	try(dev.For(4, func(i int) {
		var list *cell
		for k := range i {
			list = &cell{k, list} // want 16: allocate: this value is kept in memory past its loop iteration, so each would need a new one
		}
		for ; list != nil; list = list.next {
			out[i] += list.value
		}
	}))
	try(dev.For(4, func(i int) {
		var kept [41]*int
		for k := range i + 1 {
			kept[k] = new(int) // want 17: allocate: this value is kept in memory past its loop iteration, so each would need a new one
		}
		out[i] = *kept[0]
	}))
	try(dev.For(4, func(i int) {
		var rows [41][]int
		for k := range i + 1 {
			rows[k] = make([]int, 3) // want 18: allocate: this value is kept in memory past its loop iteration, so each would need a new one
			rows[k][0] = k
		}
		out[i] = rows[0][i%3]
	}))
	try(dev.For(4, func(i int) {
		var funcs [41]func() int
		for k := range i + 1 {
			funcs[k] = func() int { return k } // want 10: allocate: this closure is kept in memory past its loop iteration, so each would need a new one
		}
		out[i] = funcs[0]()
	}))
	try(dev.For(4, func(i int) {
		var values [41]any
		for k := range i + 1 {
			values[k] = k // want 10: allocate: this value is kept in memory past its loop iteration, so each would need a new one
		}
		out[i] = values[0].(int)
	}))

	table := map[int]int{1: 2}
	try(dev.For(4, func(i int) {
		out[0] = table[i]               // want 17: use a map
		_, ok := table[i]               // want 17: use a map
		table[i] = 1                    // want 8: use a map
		table[i]++                      // want 8: use a map
		delete(table, i)                // want 9: use a map
		clear(table)                    // want 8: use a map
		out[1] = len(table)             // want 15: use a map
		own := map[int]bool{i: ok}      // want 22: use a map
		_ = make(map[int]int, len(out)) // want 11: use a map
		for k := range own {            // want 3: use a map
			out[2] += k
		}
	}))
}

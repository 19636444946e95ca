package main

import (
	"context"
	"sync"
	"sync/atomic"
)

func concurrency() {
	results := make(chan int, 8)
	try(dev.For(4, func(i int) {
		results <- i          // want 11: use a channel
		out[0] = <-results    // want 12: use a channel
		out[1] = len(results) // want 15: use a channel
		_ = make(chan int)    // want 11: use a channel
		select {              // want 3: use a channel
		case results <- 1:
		default:
		}
		for v := range results { // want 3: use a channel
			out[2] += v
		}
		close(results)             // want 8: use a channel
		go func() { out[i] = 1 }() // want 3: start a goroutine
		go println(i)              // want 3: start a goroutine
	}))
	try(dev.For(4, func(i int) {
		select {} // want 3: use a channel
	}))

	var mu sync.Mutex
	var wg sync.WaitGroup
	var once sync.Once
	var latest atomic.Pointer[int]
	var value atomic.Value
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	try(dev.For(4, func(i int) {
		mu.Lock()                      // want 10: wait for other threads: it calls sync.(*Mutex).Lock
		wg.Done()                      // want 10: wait for other threads: it calls sync.(*WaitGroup).Done
		once.Do(func() { out[0] = 1 }) // want 10: wait for other threads: it calls sync.(*Once).Do
		latest.Store(&out[i])          // want 15: share a pointer between threads: it calls atomic.(*Pointer).Store
		value.Store(i)                 // want 14: share a pointer between threads: it calls atomic.(*Value).Store
		if ctx.Err() != nil {          // launch 13: share a pointer between threads: it calls atomic.(*Value).Load
			out[i] = 1
		}
	}))
}

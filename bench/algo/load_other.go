//go:build !unix

package main

import "errors"

func loadSums(string) (sums, error) { return sums{}, errors.New("the peer in C runs only on Unix") }

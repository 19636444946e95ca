//go:build !throng

package throngtest

// Compiled reports whether the throng command built this test.
const Compiled = false

//go:build throng

package throngtest

import "github.com/throng/throng/internal/compile/opt"

func init() { opt.Strict = true }

// Compiled reports whether the throng command built this test.
const Compiled = true

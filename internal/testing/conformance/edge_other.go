//go:build !(linux || darwin)

package conformance

// These cases need mprotect.
func edgeOfMemoryCases() []Case { return nil }

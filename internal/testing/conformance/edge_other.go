//go:build !(linux || darwin || windows)

package conformance

// These cases need to protect pages.
func edgeOfMemoryCases() []Case { return nil }

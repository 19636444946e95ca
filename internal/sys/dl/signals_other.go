//go:build !linux && !darwin

package dl

// KeepSignals calls f. There are no signal handlers for a library to take over.
func KeepSignals(f func()) { f() }

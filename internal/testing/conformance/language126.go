//go:build !go1.27

package conformance

func go127Cases() []Case { return nil }

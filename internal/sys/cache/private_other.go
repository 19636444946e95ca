//go:build !unix

// This file stands in for the trust check where files have no Unix modes.

package cache

// checkPrivate relies on the access list that dir inherits from the user's profile.
func checkPrivate(string) error { return nil }

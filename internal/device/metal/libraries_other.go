//go:build !darwin && !metalstandin

package metal

func systemLibraries() *libraries { return nil }

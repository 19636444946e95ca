//go:build metalstandin

package metal

import "os"

// Only this package's tests set the tag, to put the stand-in in place of macOS.
func systemLibraries() *libraries {
	path := os.Getenv("THRONG_METAL_STANDIN")
	return &libraries{objc: path, metal: path}
}

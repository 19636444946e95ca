//go:build !metalstandin

package metal

// These are in the system's shared cache, and not on disk.
func systemLibraries() *libraries {
	const frameworks = "/System/Library/Frameworks/"
	return &libraries{
		objc:  "/usr/lib/libobjc.A.dylib",
		metal: frameworks + "Metal.framework/Metal",
		// Without CoreGraphics there is no default device.
		first: []string{frameworks + "Foundation.framework/Foundation", frameworks + "CoreGraphics.framework/CoreGraphics"},
	}
}

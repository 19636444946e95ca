package toolchain

import "testing"

func TestIsOlder(t *testing.T) {
	for _, c := range []struct {
		command, toolchain string
		want               bool
	}{
		{"go1.26.8", "go1.27.5", true},
		{"go1.26.8-X:simd", "go1.27rc1", true},
		{"go1.26.8", "go1.27.5 X:jsonv2", true},
		{"go1.26.0", "go1.26.8", false},
		{"go1.27.5", "go1.26.8", false},
	} {
		if got := isOlder(c.command, c.toolchain); got != c.want {
			t.Errorf("isOlder(%q, %q) = %t", c.command, c.toolchain, got)
		}
	}
}

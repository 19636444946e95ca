//go:build linux || darwin

package jit

import (
	"errors"
	"testing"
)

func TestJudgeSignature(t *testing.T) {
	const adHoc = 0x22020203
	for _, c := range []struct {
		flags uint32
		plist string
		want  error
	}{
		{adHoc, "", nil},
		{adHoc | csRuntime, "", ErrForbidden},
		{csRuntime, "<key>com.apple.security.cs.allow-jit</key><true/>", ErrForbidden},
		{csRuntime, "<key>" + entitlement + "</key><false/>", ErrForbidden},
		{csRuntime, "\xfa\xde\x71\x71<dict>\n\t<key>" + entitlement + "</key>\n\t<true/>\n</dict>\x00", nil},
	} {
		if err := judgeSignature(c.flags, []byte(c.plist)); !errors.Is(err, c.want) {
			t.Errorf("flags %#x and %q: got %v, want %v", c.flags, c.plist, err, c.want)
		}
	}
}

package standin_test

import (
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/sys/dl"
	"github.com/throng/throng/internal/testing/standin"
)

func TestGroups(t *testing.T) {
	path := filepath.Join(t.TempDir(), "example.so")
	standin.Build(t, path, "testdata/example.cc")
	library, err := dl.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	example, err := library.Lookup("example")
	if err != nil {
		t.Fatal(err)
	}

	// Each of 2 groups has a full warp and a part of one.
	const groups, size = 2, 40
	for _, c := range []struct {
		name, body string
		want       int32
		fault      string
	}{
		{name: "every thread", body: `*out += i + 100 * self->group.x;`, want: 2*780 + 4000},
		{name: "math", body: `*out = __builtin_fma(i, 0, 7);`, want: 7},
		{name: "barrier", body: `STANDIN_SHARED int s[40]; s[i] = i; self->barrier(1, false); *out += s[39 - i] == 39 - i;`, want: 80},
		{name: "votes", body: `int n = self->barrier(1, i % 4 == 0); *out += n;`, want: 800},
		{name: "shared is rubbish", body: `STANDIN_SHARED unsigned s[40]; *out += s[i] == 0xA5A5A5A5; s[i] = 0;`, want: 80},
		{name: "shuffle", body: `bool ok = self->exchange(1, ~0u, i, i % 32 + 1).value == i + 1; *out += ok;`, want: 2 * 38},
		{name: "ballot", body: `if (i < 4) { int b = self->exchange(1, 15, i & 1, 0).ballot; *out += b; } self->barrier(2, false);`, want: 80},
		{name: "early return", body: `if (i != 7) self->barrier(1, false);`, fault: "a thread returned"},
		{name: "two barriers", body: `self->barrier(i < 7, false);`, fault: "different barriers"},
		{name: "outside the mask", body: `self->exchange(1, 1, 0, 0);`, fault: "not in the mask"},
		{name: "absent lane", body: `if (i) self->exchange(1, ~0u, 0, 0); self->barrier(2, false);`, fault: "did not all reach"},
		{name: "illegal address", body: `if (i == 3) *(int *)8 = 0;`, fault: "illegal address, in group (0, 0, 0) at thread (3, 0, 0)"},
		{name: "misaligned", body: `*(short *)((char *)out + 1) = 0;`, fault: "misaligned"},
		{name: "division", body: `*out = 7 / (int)i;`, fault: "division"},
		{name: "bad source", body: `nonsense;`, fault: "nonsense"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var got int32
			body, message := []byte(c.body+"\x00"), make([]byte, 1000)
			n := dl.Call(example, uintptr(unsafe.Pointer(&body[0])), groups, size,
				uintptr(unsafe.Pointer(&got)), uintptr(unsafe.Pointer(&message[0])), uintptr(len(message)))
			if fault := string(message[:n]); (fault == "") != (c.fault == "") || !strings.Contains(fault, c.fault) {
				t.Fatalf("got the fault %q, want %q", fault, c.fault)
			}
			if got != c.want {
				t.Errorf("got %d, want %d", got, c.want)
			}
		})
	}

	t.Run("Go keeps its own faults", func(t *testing.T) {
		defer func() {
			if recover() == nil {
				t.Error("no panic")
			}
		}()
		t.Log(*nowhere)
	})
}

var nowhere *int

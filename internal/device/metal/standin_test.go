package metal

// Building and controlling the stand-in for macOS in testdata.

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unsafe"

	"github.com/throng/throng/internal/sys/dl"
	"github.com/throng/throng/internal/testing/standin"
)

var (
	scratch     string // a directory that outlasts the tests
	standInPath string
)

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "metal"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it is temporary
	m.Run()
}

func buildStandIn(t *testing.T) string {
	t.Helper()
	if standInPath == "" {
		path := filepath.Join(scratch, "metal.so")
		standin.Build(t, path, "testdata/metal.cc")
		standInPath = path
	}
	return standInPath
}

// A mac is the stand-in. There is one in a process, so its tests are not parallel.
type mac struct {
	*testing.T
	paths   *libraries
	library dl.Library
}

// newMac resets the stand-in. The test fails if it breaks a rule or leaks.
func newMac(t *testing.T) mac {
	t.Helper()
	path := buildStandIn(t)
	m := mac{T: t, paths: &libraries{objc: path, metal: path}}
	m.must(load(m.paths))
	var err error
	m.library, err = dl.Open(path)
	m.must(err)
	m.call("standin_reset")
	m.set("collect", 1)
	m.set("objects", 0)
	t.Cleanup(func() {
		if text := m.violations(); text != "" {
			t.Error(text)
		}
		if objects, pools := m.get("objects"), m.get("pools"); objects != 0 || pools != 0 {
			t.Errorf("%d objects and %d pools are left", objects, pools)
		}
	})
	return m
}

func (m mac) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

//go:uintptrescapes
func (m mac) call(name string, args ...uintptr) int {
	function, err := m.library.Lookup(name)
	m.must(err)
	return int(dl.Call(function, args...))
}

func (m mac) set(name string, value int) {
	m.call("standin_set", uintptr(dl.CString(name)), uintptr(value))
}
func (m mac) get(name string) int { return m.call("standin_get", uintptr(dl.CString(name))) }

func (m mac) violations() string {
	text := make([]byte, 4096)
	return string(text[:m.call("standin_violations", uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)))])
}

// The driver's tests mean only as much as the stand-in is strict.
func TestStandInIsStrict(t *testing.T) {
	type objects struct {
		*device
		pipeline, buffer, commands id
	}
	encoder := func(o objects, kind selector, f func(id)) {
		e := o.commands.object(kind)
		f(e)
		e.send(sel.endEncoding)
	}
	compile := func(o objects, options id) {
		o.object.send(sel.newLibrary, uintptr(newString("")), uintptr(options), 0)
	}
	dispatch := func(o objects, threads int) {
		encoder(o, sel.computeEncoder, func(e id) {
			e.send(sel.setPipeline, uintptr(o.pipeline))
			e.dispatch(one, [3]int{threads, 2, 1})
		})
	}
	for want, misuse := range map[string]func(objects){
		"no autorelease pool": func(o objects) {
			done := make(chan uintptr)
			go func() { done <- o.object.send(sel.name) }()
			<-done
		},
		"not the innermost pool": func(objects) { dl.Call(entry.popPool, 0) },
		"unrecognized selector":  func(o objects) { o.buffer.send(sel.commit) },
		"used after its release": func(o objects) {
			inner := pushPool()
			name := o.object.object(sel.name)
			inner.pop()
			name.text()
		},
		"released too often":     func(o objects) { o.object.object(sel.name).release() },
		"an argument is nil":     func(o objects) { compile(o, 0) },
		"fast math is on":        func(o objects) { compile(o, class("MTLCompileOptions").object(sel.new).autorelease()) },
		"without endEncoding":    func(o objects) { o.commands.send(sel.blitEncoder) },
		"it was not committed":   func(o objects) { o.commands.send(sel.waitUntilCompleted) },
		"has not been ended":     func(o objects) { encoder(o, sel.blitEncoder, func(id) { o.commands.send(sel.commit) }) },
		"nothing is bound":       func(o objects) { dispatch(o, 512) },
		"is empty, or too large": func(o objects) { dispatch(o, 513) },
		"64 command buffers": func(o objects) {
			for range 64 {
				o.queue.object.send(sel.commandBuffer)
			}
		},
		"no such slot": func(o objects) {
			encoder(o, sel.computeEncoder, func(e id) { e.send(sel.setBuffer, uintptr(o.buffer), 0, 31) })
		},
		"1 to 4096 bytes": func(o objects) {
			encoder(o, sel.computeEncoder, func(e id) { e.send(sel.setBytes, o.buffer.send(sel.contents), 4097, 0) })
		},
		"not aligned": func(o objects) {
			encoder(o, sel.blitEncoder, func(e id) { e.send(sel.fillBuffer, uintptr(o.buffer), 2, 4, 0) })
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := newRig(t)
			d, k, buffer := r.Driver.(*device), r.build(stepSource).(*kernel), id(r.alloc(8192).Block)
			pool := pushPool()
			misuse(objects{d, k.pipeline, buffer, d.queue.object.object(sel.commandBuffer)})
			pool.pop()
			if got := r.violations(); !strings.Contains(got, want) {
				t.Errorf("the stand-in said %q", got)
			}
		})
	}
}

// This file builds the OpenMP kernels: with gcc for the host, and with clang as
// target regions, which LLVM's runtime offloads to this same processor.

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/throng/throng/bench/kernels"
)

// No flag here changes a result.
var openMPFlags = slices.Concat([]string{"-O3"}, processorFlags(), []string{"-fopenmp", "-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"})

func processorFlags() []string {
	if heldToAVX2 {
		return []string{"-march=x86-64-v3", "-mtune=native"}
	}
	return []string{"-march=native"}
}

const openMPSource = "openmp/%s.c"

type openMP struct {
	title, path, version string
	flags, linkFlags     []string
	choices              []string // one flag for each build, or none
	libraries            []library

	teamSize                        int
	dataEnter, push, pull, dataExit function
}

func findOpenMP() (*openMP, error) {
	c := &openMP{title: "OpenMP", choices: []string{""}}
	if cpu.X86.HasAVX512F {
		// For many processors gcc prefers half their width.
		c.choices = append(c.choices, "-mprefer-vector-width=512")
	}
	if err := c.find("GCC", "gcc"); err != nil {
		return nil, err
	}
	return c, c.compile(nil)
}

func findOffload() (*openMP, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil, errors.New("it is set up only for linux/amd64")
	}
	c := &openMP{title: "offload", choices: []string{""}, flags: []string{"-DOFFLOAD", "-fopenmp-targets=x86_64-pc-linux-gnu", "-fveclib=libmvec"}}
	if err := c.find("CLANG", "clang-19"); err != nil {
		return nil, err
	}
	runtimeLibrary, err := command(c.path, "-print-file-name=libomptarget.so")
	if err != nil {
		return nil, err
	}
	if !filepath.IsAbs(runtimeLibrary) {
		return nil, fmt.Errorf("%s has no libomptarget: on Debian, install libomp-19-dev", c.path)
	}
	c.linkFlags = []string{"-Wl,-rpath," + filepath.Dir(runtimeLibrary)}
	return c, c.compile(nil)
}

func (c *openMP) find(variable, program string) (err error) {
	if c.path, err = exec.LookPath(cmp.Or(os.Getenv(variable), program)); err != nil {
		return fmt.Errorf("no compiler (%w): install %s, or set %s to one", err, program, variable)
	}
	c.version, err = command(c.path, "--version")
	c.version, _, _ = strings.Cut(c.version, "\n")
	return err
}

// onOpenMPThread makes every call from one thread, since each calling thread gets a team of its own.
func onOpenMPThread(call func()) {
	done := make(chan struct{})
	openMPThread() <- func() { call(); close(done) }
	<-done
}

var openMPThread = sync.OnceValue(func() chan<- func() {
	calls := make(chan func())
	go func() {
		runtime.LockOSThread()
		for call := range calls {
			call()
		}
	}()
	return calls
})

// compile with no kernels tells whether the compiler and its runtime work.
func (c *openMP) compile(list []kernels.Kernel) error {
	names := slices.DeleteFunc(namesOf(list), func(name string) bool { return !hasSource(openMPSource, name) })
	source, err := sourceOf(openMPSource, append([]string{"prelude"}, names...)...)
	if err != nil {
		return err
	}
	// Idle threads spin long enough for a launch that follows at once, but not far into the next contender's turn.
	if err := cmp.Or(os.Setenv("GOMP_SPINCOUNT", "30000"), os.Setenv("KMP_BLOCKTIME", "200us"),
		os.Setenv("OMP_NUM_THREADS", strconv.Itoa(runtime.GOMAXPROCS(0)))); err != nil {
		return err
	}
	c.libraries = nil
	for _, choice := range c.choices {
		l, err := buildLibrary(source, ".c", func(output, source string) error {
			_, err := command(c.path, slices.Concat(openMPFlags, c.flags, strings.Fields(choice), c.linkFlags, []string{"-shared", "-fPIC", "-o", output, source, "-lm"})...)
			return err
		})
		if err != nil {
			return err
		}
		c.libraries = append(c.libraries, l)
	}
	var teamSize function
	if err := c.libraries[0].findAll(map[string]*function{
		"data_enter": &c.dataEnter, "data_push": &c.push, "data_pull": &c.pull, "data_exit": &c.dataExit, "team_size": &teamSize,
	}); err != nil {
		return err
	}
	if onOpenMPThread(func() { c.teamSize = int(int32(teamSize.call())) }); c.teamSize == 0 {
		return errors.New("its runtime has no device, and runs target regions as host code")
	}
	return nil
}

func (c *openMP) name() string { return c.title }

func (c *openMP) about() string {
	s := fmt.Sprintf("%s, %s; %d threads", c.version, strings.Join(slices.Concat(openMPFlags, c.flags), " "), c.teamSize)
	for _, choice := range c.choices[1:] {
		s += "; best of that and of wide, which adds " + choice
	}
	return s
}

func (c *openMP) enter(kernel string, p kernels.Problem) (entry, error) {
	if !hasSource(openMPSource, kernel) {
		return entry{}, errNoVersion
	}
	held := openMPData{openMP: c, out: memoryOf(p.Out)}
	var words []uintptr
	for _, n := range p.Extent() {
		words = append(words, word(n))
	}
	for _, arg := range p.Args {
		words = append(words, word(arg))
		if _, isInt := arg.(int); !isInt {
			held.all = append(held.all, memoryOf(arg))
		}
	}
	var variants []variant
	for i, l := range c.libraries {
		f, err := l.find(kernel)
		if err != nil {
			return entry{}, err
		}
		variants = append(variants, variant{[]string{"", "wide"}[i], func(b batch) error {
			onOpenMPThread(func() {
				for range b.launches {
					f.call(words...)
				}
			})
			return nil
		}})
	}
	return entry{variants, held}, held.each(c.dataEnter, held.all...)
}

type openMPData struct {
	openMP *openMP
	all    [][]byte
	out    []byte
}

// each has no error to return, since the runtime ends the program on any.
func (openMPData) each(f function, data ...[]byte) error {
	onOpenMPThread(func() {
		for _, bytes := range data {
			f.call(word(bytes), word(len(bytes)))
		}
	})
	return nil
}

func (d openMPData) push() error    { return d.each(d.openMP.push, d.out) }
func (d openMPData) pull() error    { return d.each(d.openMP.pull, d.out) }
func (d openMPData) release() error { return d.each(d.openMP.dataExit, d.all...) }

// Bench times throng beside its peers, on the same data and threads.
//
//	cd bench && go tool throng run . [flags]
//
// On cpu the peers are ISPC, PoCL, OpenMP, LLVM's OpenMP offload and plain Go. On an
// OpenCL device the peer is hand-written OpenCL. With -suite gpu it is hand-written
// CUDA; ./bundle packs that for a machine without Go.
//
// -suite heldout has the kernels that throng is not tuned on: time them only to report the result.
// -suite spellings has pairs of ways to write the same work.
// -suite relaxed has //throng:relaxed beside Go's own vector instructions: build with GOEXPERIMENT=simd.
//
// Compilers come from the PATH, or from $ISPC, $GCC, $CLANG, $NVCC and $CC. A peer
// whose tools are missing is left out. What ISPC compiles is kept in throng-bench, in the
// user's cache folder. GODEBUG=cpu.avx512f=off holds every contender to AVX2.
// Bench fails if any contender's results differ from plain Go's.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/throng/throng"
)

// smallSize fills no whole number of vectors.
const smallSize = 77

type options struct {
	device, suite, pattern string
	peers                  []string // nil for all
	peersOnly              bool
	threads, reps          int
	turn                   time.Duration
	small                  bool
	markdown, svg          string
}

func main() {
	var o options
	flag.StringVar(&o.device, "device", "cpu", "throng's `device`")
	flag.StringVar(&o.suite, "suite", "general", "the `set` of kernels and peers: "+suiteNames())
	flag.Func("peers", "run only the peers in this `list`, such as ISPC,Go", func(list string) error {
		o.peers = append([]string{}, strings.FieldsFunc(list, func(r rune) bool { return r == ',' })...)
		return nil
	})
	flag.BoolVar(&o.peersOnly, "peersonly", false, "leave throng out, and compare the peers with the first of them")
	flag.StringVar(&o.pattern, "run", "", "run only the kernels whose names match this `regexp`")
	flag.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "the `number` of threads for every contender")
	flag.IntVar(&o.reps, "reps", 10, "the `number` of turns that each contender takes")
	flag.DurationVar(&o.turn, "turn", 40*time.Millisecond, "the least `time` that a turn takes")
	flag.BoolVar(&o.small, "small", false, "use small problems, to check the results quickly")
	flag.StringVar(&o.markdown, "markdown", "", "also write the report to this `file`")
	flag.StringVar(&o.svg, "svg", "", "draw the first table in this `file`")
	flag.Parse()
	if flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "bench: unexpected argument %q: choose kernels with -run\n", flag.Arg(0))
		os.Exit(2)
	}
	if err := run(os.Stdout, o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(stdout io.Writer, o options) (err error) {
	if o.threads < 1 || o.reps < 1 {
		return errors.New("-threads and -reps must be at least 1")
	}
	s, ok := suites[o.suite]
	if !ok {
		return fmt.Errorf("no suite is called %q: use one of %s", o.suite, suiteNames())
	}
	if s, err = s.choose(o.pattern); err != nil {
		return err
	}
	if err := limitThreads(o.threads); err != nil {
		return err
	}
	dev, err := throng.Open(o.device)
	if err != nil {
		return err
	}
	f := &field{kernels: s.kernels(), wanted: o.peers}
	defer func() { err = errors.Join(err, f.broken, f.close(), dev.Close()) }()
	if !o.peersOnly {
		f.contenders = append(f.contenders, throngDevice{dev: dev})
	}
	s.peers(f, dev)
	if err := f.complete(); err != nil {
		return err
	}

	var report strings.Builder
	stdout = io.MultiWriter(&report, stdout)
	fmt.Fprint(stdout, preamble(f, o))
	var tables []*table
	for _, section := range s.sections {
		if !section.appliesTo(dev) {
			fmt.Fprintf(stdout, "\n%s: none on %s\n", section.title, dev.Info().ID)
			continue
		}
		t := newTable(f.contenders, section)
		fmt.Fprintf(stdout, "\n%s:\n\n%s", section.title, t.heading())
		for _, r := range section.rows {
			if failed := runRow(stdout, t, r, f.contenders, o); failed != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", r.title, failed))
			}
		}
		fmt.Fprint(stdout, t.footing())
		tables = append(tables, t)
	}
	if o.markdown != "" {
		err = errors.Join(err, os.WriteFile(o.markdown, []byte(report.String()), 0o666))
	}
	if o.svg != "" && len(tables) > 0 && len(tables[0].ratios) > 0 {
		err = errors.Join(err, os.WriteFile(o.svg, []byte(tables[0].chart()), 0o666))
	}
	return err
}

func runRow(stdout io.Writer, t *table, r row, contenders []contender, o options) error {
	if o.small {
		r.Size = min(r.Size, smallSize)
	}
	if r.recast != nil {
		contenders = slices.Clone(contenders)
		for i, c := range contenders {
			contenders[i] = r.recast(c)
		}
	}
	p := r.New(r.Size)
	results, err := measure(r.Name, p, r.batch, contenders, o.reps, o.turn)
	if err != nil {
		fmt.Fprint(stdout, t.failure(r))
		return err
	}
	fmt.Fprint(stdout, t.row(r, p, results))
	for i, result := range results {
		if result.check.wrong > 0 {
			err = errors.Join(err, fmt.Errorf("%s differs from plain Go: %s", t.names[i], result.check.detail()))
		}
	}
	return err
}

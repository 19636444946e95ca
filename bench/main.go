// Bench times throng beside its peers, on the same data and threads.
//
//	cd bench && go tool throng run . [-run regexp] [-threads N] [-reps N] [-device D] [-small]
//
// On an OpenCL device the peer is hand-written OpenCL. On cpu the peers are plain
// Go, PoCL and ISPC (on the PATH, or named by $ISPC). A peer whose tools are missing
// is left out. Bench fails if any contender's results differ from plain Go's.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"

	"github.com/throng/throng"
	"github.com/throng/throng/bench/kernels"
)

// smallSize fills no whole number of vectors.
const smallSize = 77

type options struct {
	device, pattern string
	threads, reps   int
	small           bool
}

func main() {
	var o options
	flag.StringVar(&o.device, "device", "cpu", "throng's `device`")
	flag.StringVar(&o.pattern, "run", "", "run only the kernels whose names match this `regexp`")
	flag.IntVar(&o.threads, "threads", runtime.GOMAXPROCS(0), "the `number` of threads for every contender")
	flag.IntVar(&o.reps, "reps", 10, "report the best of this `number` of runs")
	flag.BoolVar(&o.small, "small", false, "use small problems, to check the results quickly; the times mean little")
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
	chosen, err := choose(o.pattern)
	if err != nil {
		return err
	}
	runtime.GOMAXPROCS(o.threads)
	dev, err := throng.Open(o.device)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, dev.Close()) }()
	field := gather(dev, chosen)
	defer func() { err = errors.Join(err, field.close()) }()

	contenders := field.contenders
	t := newTable(contenders)
	if _, err := io.WriteString(stdout, preamble(field, o)+t.heading()); err != nil {
		return err
	}
	var wrong []error
	for _, k := range chosen {
		if o.small {
			k.Size = smallSize
		}
		results, err := measure(k, contenders, o.reps)
		if err != nil {
			return fmt.Errorf("%s: %w", k.Name, err)
		}
		if _, err := io.WriteString(stdout, t.row(k, results)); err != nil {
			return err
		}
		for i, r := range results {
			if r.check.wrong > 0 {
				wrong = append(wrong, fmt.Errorf("%s: %s differs from plain Go: %s", k.Name, t.names[i], r.check.detail()))
			}
		}
	}
	_, err = io.WriteString(stdout, t.means())
	return errors.Join(append(wrong, err)...)
}

func choose(pattern string) ([]kernels.Kernel, error) {
	re, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("-run: %w", err)
	}
	var chosen []kernels.Kernel
	var names []string
	for _, k := range kernels.All {
		names = append(names, k.Name)
		if re.MatchString(k.Name) {
			chosen = append(chosen, k)
		}
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("-run %q matches none of %s", pattern, strings.Join(names, ", "))
	}
	return chosen, nil
}

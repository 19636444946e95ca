// Selftest runs the conformance suite on this machine's devices, and prints a
// report for a bug ticket. "throng selftest" builds and runs it.
//
// Only its worker processes load drivers, so that the report survives whatever one does.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/throng/throng/internal/testing/conformance"
	"github.com/throng/throng/internal/testing/selftest/options"
)

func main() {
	if isWorker() {
		serve(conformance.Cases())
		return
	}
	o := options.Define(flag.CommandLine)
	if flag.Parse(); flag.NArg() > 0 {
		fmt.Fprintf(os.Stderr, "selftest: unexpected argument %q\nusage: selftest %s\n", flag.Arg(0), options.Usage)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, os.Stdout, os.Stderr, o, conformance.Cases())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "selftest:", err)
		os.Exit(1)
	}
}

var errFailed = errors.New("not every case has passed; please put the whole report in a bug ticket")

func run(ctx context.Context, report, progress io.Writer, o *options.Options, cases []conformance.Case) error {
	var names []string
	for _, c := range cases {
		if o.Run.MatchString(c.Name) {
			names = append(names, c.Name)
		}
	}
	if len(names) == 0 {
		return fmt.Errorf("-run %q matches none of the %d cases, which have names like %s", o.Run, len(cases), cases[0].Name)
	}
	fmt.Fprint(report, aboutSystem(o))
	devices, err := findDevices(ctx, o)
	if err != nil {
		return err
	}
	for _, d := range devices {
		fmt.Fprint(report, "\n", d)
	}

	var summary string
	for _, d := range slices.DeleteFunc(devices, func(d device) bool { return d.Unusable != "" }) {
		t := &trial{Options: o, device: d.ID, names: names, progress: progress}
		t.run(ctx)
		fmt.Fprint(report, t.details())
		if summary += t.summary(); !t.passed() {
			err = errFailed
		}
	}
	fmt.Fprint(report, "\n", summary)
	return err
}

func findDevices(ctx context.Context, o *options.Options) ([]device, error) {
	w, err := startWorker(ctx, o.Timeout)
	if err != nil {
		return nil, err
	}
	defer w.kill()
	r := w.ask(request{Device: o.Device})
	switch {
	case r.Verdict == passed:
		return r.Devices, nil
	case o.Device == "":
		return nil, fmt.Errorf("cannot list the devices; choose one with -device\n%s", r.Text)
	}
	return nil, fmt.Errorf("cannot open %q\n%s", o.Device, r.Text)
}

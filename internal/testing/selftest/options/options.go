// Package options has the flags of the self-test, so that the throng command
// can refuse bad ones before it spends time on building the suite.
package options

import (
	"errors"
	"flag"
	"regexp"
	"runtime"
	"strconv"
	"time"
)

// Options say what to test, and how.
type Options struct {
	Device   string // empty for all that are usable
	Run      *regexp.Regexp
	Parallel int
	Timeout  time.Duration
}

// Usage lists the flags.
const Usage = "[-device D] [-run regexp] [-parallel N] [-timeout 2m]"

// Define adds the flags to a set.
func Define(flags *flag.FlagSet) *Options {
	// Each process has a context on the device, which may take half a gigabyte.
	o := &Options{Run: regexp.MustCompile(""), Parallel: min(runtime.GOMAXPROCS(0), 8), Timeout: 2 * time.Minute}
	flags.StringVar(&o.Device, "device", "", "test only the device that this `selector` opens")
	flags.Func("run", "run only the cases whose names match this `regexp`", func(s string) (err error) {
		o.Run, err = regexp.Compile(s)
		return err
	})
	flags.Func("parallel", "run this `number` of cases at once", func(s string) (err error) {
		if o.Parallel, err = strconv.Atoi(s); err != nil || o.Parallel < 1 {
			return errors.New("it must be a whole number, at least 1")
		}
		return nil
	})
	flags.Func("timeout", "give each case this much `time`", func(s string) (err error) {
		if o.Timeout, err = time.ParseDuration(s); err != nil || o.Timeout <= 0 {
			return errors.New("it must be a time above zero, such as 30s")
		}
		return nil
	})
	return o
}

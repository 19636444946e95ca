// This file is a worker process's side: it answers requests, one at a time.

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/throng/throng"
	"github.com/throng/throng/internal/device/all"
	"github.com/throng/throng/internal/device/driver"
	"github.com/throng/throng/internal/testing/conformance"
)

const (
	workerVariable = "THRONG_SELFTEST_WORKER"
	// replyMark tells a reply from what drivers and the Go runtime print.
	replyMark = "\x1ereply "
)

// A request with no Case asks for the devices: the one that a selector opens, or else all.
type request struct {
	Device, Case string
	Close        bool
}

type reply struct {
	Verdict verdict
	Text    string
	Devices []device
}

func isWorker() bool { return os.Getenv(workerVariable) != "" }

func serve(cases []conformance.Case) {
	// These reach the whole process group, and must not look like a crash.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt, syscall.SIGTERM)
	s := server{cases: cases}
	for requests := json.NewDecoder(os.Stdin); ; {
		var q request
		if requests.Decode(&q) != nil {
			return
		}
		r := reply{Verdict: passed}
		if err := s.do(q, &r); errors.Is(err, conformance.ErrNotApplicable) {
			r = reply{Verdict: notApplicable, Text: err.Error()}
		} else if err != nil {
			r = reply{Verdict: failed, Text: err.Error()}
		}
		line, _ := json.Marshal(r) // plain data
		fmt.Printf("%s%s\n", replyMark, line)
	}
}

type server struct {
	cases []conformance.Case
	dev   *throng.Device
}

func (s *server) do(q request, r *reply) (err error) {
	switch {
	case q.Close:
		return s.dev.Close()
	case q.Case != "":
		return s.cases[slices.IndexFunc(s.cases, func(c conformance.Case) bool { return c.Name == q.Case })].Run(s.dev)
	case q.Device == "":
		for _, info := range throng.Devices() {
			r.Devices = append(r.Devices, describe(info))
		}
	default:
		if s.dev, err = throng.Open(q.Device); err == nil {
			r.Devices = []device{describe(s.dev.Info())}
		}
	}
	return err
}

func describe(info throng.DeviceInfo) device {
	d := device{ID: info.ID, Name: info.Name, Version: info.Version}
	if info.Unusable != nil {
		d.Unusable = info.Unusable.Error()
		return d
	}
	d.Abilities = fmt.Sprintf("GPU=%t Float64=%t Atomic64=%t Memory=%d MaxGroupSize=%d SharedMemory=%d",
		info.GPU, info.Float64, info.Atomic64, info.Memory, info.MaxGroupSize, info.SharedMemory)
	if info.ID == info.Backend {
		return d // it has no driver, and a search would load the others'
	}
	for found := range all.Search(info.Backend, 0, func(driver.Info) bool { return false }) {
		if found.ID == info.ID {
			d.Flaws = found.Flaws
			break
		}
	}
	return d
}

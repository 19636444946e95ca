// This file starts worker processes, and turns their crashes and hangs into replies.

package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// stackTime is how long a worker that hangs has to print its stacks.
const stackTime = 3 * time.Second

type worker struct {
	ctx      context.Context
	timeout  time.Duration
	process  *os.Process
	requests *json.Encoder
	lines    chan string // all that it prints; closed when it has ended
	exit     error       // how it ended
}

func startWorker(ctx context.Context, timeout time.Duration) (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self)
	// With offloading disabled, every device would pass as host.
	cmd.Env = append(os.Environ(), workerVariable+"=1", "THRONG_OFFLOAD=default")
	output, input := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = input, input, time.Second
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	w := &worker{ctx: ctx, timeout: timeout, process: cmd.Process, requests: json.NewEncoder(stdin), lines: make(chan string)}
	go func() {
		w.exit = cmd.Wait()
		_ = input.Close()
	}()
	go func() {
		defer close(w.lines)
		for r, err := bufio.NewReader(output), error(nil); err == nil; {
			var line string
			line, err = r.ReadString('\n')
			w.lines <- line
		}
	}()
	return w, nil
}

// ask adds to the text of a failure all that the worker printed meanwhile.
func (w *worker) ask(q request) reply {
	var printed strings.Builder
	_ = w.requests.Encode(q) // if the worker has ended, listen says how
	r := w.listen(&printed, w.timeout)
	if r.Verdict == hung && w.process.Signal(syscall.SIGQUIT) == nil {
		w.listen(&printed, stackTime)
	}
	if r.Verdict < failed {
		return r
	}
	if w.ctx.Err() != nil {
		return interrupted // the signal has reached the worker's compilers too
	}
	r.Text = strings.TrimSpace(r.Text + "\n" + clutter.ReplaceAllString(printed.String(), ""))
	return r
}

var interrupted = reply{Verdict: notRun, Text: "interrupted"}

// clutter matches, in a dump of stacks, the Go runtime's own goroutines and the addresses of frames.
var clutter = regexp.MustCompile(`(?m)^goroutine .*\n(.+\n)*created by runtime\..*\n.*\n\n?| fp=0x.*`)

func (w *worker) listen(printed *strings.Builder, limit time.Duration) (r reply) {
	for late := time.After(limit); ; {
		select {
		case <-w.ctx.Done():
			return interrupted
		case <-late:
			return reply{Verdict: hung, Text: fmt.Sprintf("no result within %v; if the device is only slow, raise -timeout", limit)}
		case line, alive := <-w.lines:
			if !alive {
				return reply{Verdict: crashed, Text: fmt.Sprintf("the process ended: %v", w.exit)}
			}
			text, message, _ := strings.Cut(line, replyMark)
			if printed.WriteString(text); json.Unmarshal([]byte(message), &r) == nil {
				return r
			}
		}
	}
}

// kill does not wait, since a process that is stuck in a driver may never end.
func (w *worker) kill() {
	_ = w.process.Kill() // it may have ended
	go func() {
		for range w.lines {
		}
	}()
}

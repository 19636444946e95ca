package main

import (
	"bytes"
	crand "crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"math/big"
	"math/rand"
	rand2 "math/rand/v2"
	"net"
	"net/netip"
	"os"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/throng/throng/internal/build/frontend/testdata/kernels/asm"
)

func library() {
	name, raw := "name", []byte("raw")
	try(dev.For(4, func(i int) {
		out[i] = int(reflect.ValueOf(i).Int()) // want 31: use reflection: it calls reflect.ValueOf
		out[i] = int(reflect.TypeOf(i).Size()) // want 30: use reflection: it calls reflect.TypeOf
		_, _ = os.ReadFile(name)               // want 21: do I/O: it calls os.ReadFile
		fmt.Fprintln(os.Stderr, i)             // want 19: do I/O: it uses os.Stderr
		_, _ = os.Stdout.Write(raw)            // want 13: do I/O: it uses os.Stdout
		log.Println(i)                         // want 14: do I/O: it calls log.Println
		slog.Info(name)                        // want 12: do I/O: it calls slog.Info
		out[i] = time.Now().Second()           // want 20: call time.Now: a device has no clock
		time.Sleep(time.Second)                // want 13: call time.Sleep: a device has no clock
		<-time.After(time.Second)              // want 15: call time.After: a device has no clock
		out[i] = runtime.NumGoroutine()        // want 32: call runtime.NumGoroutine: a device has no Go runtime
		out[i] = rand.Intn(4)                  // want 21: call rand.Intn: all threads would share its state
		out[i] = rand2.IntN(4)                 // want 22: call rand.IntN: all threads would share its state
		out[i] = rand2.N(4)                    // want 19: call rand.N: all threads would share its state
		_, _ = crand.Read(raw)                 // want 20: call rand.Read: the crypto packages rest on assembly and on Go's runtime, so none is compiled
		out[i] = int(sha256.Sum256(raw)[0])    // want 29: call sha256.Sum256: the crypto packages rest on assembly and on Go's runtime, so none is compiled
		_ = dev.For(4, func(int) {})           // want 14: call throng.(*Device).For: it is for the host, which drives the devices
		asm.Pause()                            // want 12: call asm.Pause: it is not written in Go
		os.Exit(1)                             // want 10: do I/O: it calls os.Exit
	}))
	try(dev.For(4, func(i int) {
		sort.Slice(out, func(a, b int) bool { return a < b }) // want 13: use reflection: it calls reflectlite.ValueOf
		sort.Ints(out)                                        // want 12: recurse: pdqsortOrdered calls itself
		slices.Sort(out)                                      // want 14: recurse: pdqsortOrdered calls itself
	}))
	try(dev.For(4, func(i int) {
		out[i] = len(strconv.Itoa(i))          // want 28: allocate: converting []byte to string makes a copy
		out[i], _ = strconv.Atoi(name)         // want 27: allocate: make has a size that is not constant
		out[i] = len(strings.ToUpper(name))    // want 31: allocate: strings.(*Builder).Grow may grow its buffer
		out[i] = len(strings.Split(name, "a")) // want 29: allocate: make has a size that is not constant
		var text strings.Builder
		text.WriteString(name) // want 19: allocate: strings.(*Builder).WriteString may grow its buffer
		var buffer bytes.Buffer
		buffer.WriteByte(1) // want 19: allocate: bytes.(*Buffer).WriteByte may grow its buffer
	}))
	failure, pattern, shared := errors.New(name), regexp.MustCompile("a+"), rand.New(rand.NewSource(1))
	try(dev.For(4, func(i int) {
		out[i] = len(unicode.Categories) // want 15: use a map
		out[i] = shared.Intn(4)          // want 23: write to the captured variable shared.src.tap: its threads would race
		_, _ = json.Marshal(i)           // want 22: use json.encodeStatePool: it is computed when the program runs
		if errors.Is(failure, io.EOF) {  // want 15: use reflection: it calls reflectlite.TypeOf
			out[i] = 1
		}
	}))
	try(dev.For(4, func(i int) {
		if pattern.MatchString(name) { // want 25: use regexp.onePassPool: it is computed when the program runs
			out[i] = 1
		}
	}))
	try(dev.For(4, func(i int) {
		x := big.NewInt(int64(i))
		out[i] = x.Mul(x, x).BitLen() // want 17: allocate: make has a size that is not constant
	}))
}

func largeLibraries() {
	raw, now, table := []byte("raw"), time.Now(), unicode.Upper
	try(dev.For(4, func(i int) {
		var v struct{ A int }
		_ = json.Unmarshal(raw, &v) // want 21: allocate: append may grow its slice
	}))
	try(dev.For(4, func(i int) {
		_ = xml.Unmarshal(raw, &i)     // want 20: use a map
		_, _ = fmt.Sscan("1", &i)      // want 19: use reflection: it calls fmt.Sscan
		_ = net.IPv4(1, 2, 3, 4)       // want 15: call net.IPv4: package net rests on the operating system, so none of it is compiled
		_ = netip.AddrFrom4([4]byte{}) // want 22: use netip.z4: it is computed when the program runs
		out[i] = now.Hour()            // want 20: use time.localLoc: it is computed when the program runs
		if table == unicode.Lower {    // want 12: compare a pointer of the host's with one into unicode._Ll: a device has its own copy
			out[i] = 1
		}
	}))
}

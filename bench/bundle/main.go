// Bundle packs the conformance suite and the GPU benchmarks for a Linux machine
// that has nvcc, but neither Go nor a network.
//
//	cd bench && go run ./bundle [-o throng-gpu.tar.gz] [-arch amd64]
//
// There, unpack it and start throng-gpu/run.
package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	module  = "github.com/throng/throng"
	maxSize = 50_000_000
)

//go:embed run
var script []byte

func main() {
	output := flag.String("o", "throng-gpu.tar.gz", "the `file` to write")
	arch := flag.String("arch", "amd64", "the machine's `architecture`: amd64 or arm64")
	if flag.Parse(); flag.NArg() > 0 || *arch != "amd64" && *arch != "arm64" {
		flag.Usage()
		os.Exit(2)
	}
	if err := bundle(*output, *arch); err != nil {
		fmt.Fprintln(os.Stderr, "bundle:", err)
		os.Exit(1)
	}
}

func bundle(output, arch string) (err error) {
	temp, err := os.MkdirTemp("", "throng-bundle")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(temp)) }()
	dir := filepath.Join(temp, "files", "throng-gpu")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(filepath.Join(dir, "run"), script, 0o755), build(dir, temp, arch)); err != nil {
		return err
	}

	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipper)
	if err := cmp.Or(archive.AddFS(os.DirFS(filepath.Dir(dir))), archive.Close(), zipper.Close()); err != nil {
		return err
	}
	if packed.Len() > maxSize {
		return fmt.Errorf("it has %d bytes, and the limit is %d", packed.Len(), maxSize)
	}
	if err := os.WriteFile(output, packed.Bytes(), 0o666); err != nil {
		return err
	}
	fmt.Printf("%s has %.1f MB. On the machine: tar xzf %s && throng-gpu/run\n", output, float64(packed.Len())/1e6, filepath.Base(output))
	return nil
}

// build compiles the two programs into dir.
func build(dir, temp, arch string) error {
	// "go tool" would build the command itself for the other machine.
	throng := filepath.Join(temp, "throng.exe")
	if err := execute(exec.Command("go", "build", "-o", throng, module+"/cmd/throng")); err != nil {
		return err
	}
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return fmt.Errorf("finding throng's source: %w", err)
	}
	for _, pkg := range []string{"internal/testing/selftest", "bench"} {
		fmt.Fprintln(os.Stderr, "building", pkg)
		// Built in its own module, a program knows its revision.
		args := []string{"build", "-C", filepath.Join(string(bytes.TrimSpace(root)), pkg), "-ldflags=-w", "-o", filepath.Join(dir, filepath.Base(pkg))}
		if arch == "arm64" {
			args = append(args, "-gcflags=all=-d=fmahash=qn") // plain Go is the oracle, so it must not fuse
		}
		cmd := exec.Command(throng, args...)
		// Without cgo the programs need no particular version of glibc.
		cmd.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+arch, "GOAMD64=v1", "CGO_ENABLED=0")
		if err := execute(cmd); err != nil {
			return err
		}
	}
	return nil
}

func execute(cmd *exec.Cmd) error {
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}

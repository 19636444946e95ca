// This file checks the command on good and bad files.

package main

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color/palette"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func asPNG(t *testing.T, img image.Image) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := png.Encode(&b, img); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func asJPEG(t *testing.T, img image.Image) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := jpeg.Encode(&b, img, nil); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func tempFile(t *testing.T, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkUnchanged(t *testing.T, path string, want []byte) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
		t.Errorf("%s was changed (read error: %v)", path, err)
	}
}

func TestImagesArePlotted(t *testing.T) {
	grey := noise(30, 20)
	as := func(dst draw.Image) image.Image {
		draw.Draw(dst, grey.Rect, grey, image.Point{}, draw.Src)
		return dst
	}
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"grey PNG":     {asPNG(t, grey), "distances 0 to 15"},
		"16-bit PNG":   {asPNG(t, as(image.NewRGBA64(grey.Rect))), "distances 0 to 15"},
		"paletted PNG": {asPNG(t, as(image.NewPaletted(grey.Rect, palette.Plan9))), "distances 0 to 15"},
		"colour JPEG":  {asJPEG(t, as(image.NewRGBA(grey.Rect))), "distances 0 to 15"},
		"transparent":  {asPNG(t, image.NewNRGBA(grey.Rect)), "uniform"},
		"one pixel":    {asJPEG(t, noise(1, 1)), "distances 0 to 0"},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout strings.Builder
			output := tempFile(t, nil)
			if err := run(&stdout, "auto", tempFile(t, c.data), output); err != nil {
				t.Fatal(err)
			}
			if got := stdout.String(); !strings.Contains(got, c.want) || strings.Contains(got, "NaN") {
				t.Errorf("want %q and no NaN in:\n%s", c.want, got)
			}
			if _, err := load(output); err != nil {
				t.Errorf("reading the plot: %v", err)
			}
		})
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	wholePNG, wholeJPEG := asPNG(t, noise(30, 20)), asJPEG(t, noise(30, 20))
	huge := bytes.Clone(wholePNG)
	binary.BigEndian.PutUint32(huge[16:], 20000) // the header's width, height and checksum
	binary.BigEndian.PutUint32(huge[20:], 20000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))

	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"empty":      {nil, "not a PNG or JPEG"},
		"text":       {[]byte("no picture here\n"), "not a PNG or JPEG"},
		"cut header": {wholePNG[:20], "cut short"},
		"cut PNG":    {wholePNG[:len(wholePNG)/2], "cut short"},
		"cut JPEG":   {wholeJPEG[:len(wholeJPEG)-50], "cut short"},
		"huge":       {huge, "20000x20000 is past the limit of 250 million pixels"},
	} {
		t.Run(name, func(t *testing.T) {
			earlier := []byte("an earlier plot")
			output := tempFile(t, earlier)
			err := run(io.Discard, "auto", tempFile(t, c.data), output)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "\n") {
				t.Errorf("got %v, want one line with %q", err, c.want)
			}
			checkUnchanged(t, output, earlier)
		})
	}
}

func TestInputIsNotOverwritten(t *testing.T) {
	data := asPNG(t, noise(4, 4))
	input := tempFile(t, data)
	t.Chdir(filepath.Dir(input))
	if err := run(io.Discard, "auto", input, filepath.Base(input)); err == nil || !strings.Contains(err.Error(), "overwrite") {
		t.Errorf("got %v, want a refusal to overwrite", err)
	}
	checkUnchanged(t, input, data)
}

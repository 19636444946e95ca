// This file supplies the image: a file's, or the built-in lattice.

package main

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	_ "image/jpeg"
	_ "image/png"
	"io"
	"io/fs"
	"math"
	"os"
)

// maxImagePixels lets in the pictures of a 200-megapixel camera.
const maxImagePixels = 250_000_000

func load(path string) (image.RGBA64Image, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	img, err := decode(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return img, nil
}

// decode checks the size in the header first, since decoding allocates for it.
func decode(r io.Reader) (image.RGBA64Image, error) {
	var header bytes.Buffer
	config, _, err := image.DecodeConfig(io.TeeReader(r, &header))
	w, h := int64(config.Width), int64(config.Height)
	switch {
	case errors.Is(err, image.ErrFormat):
		return nil, errors.New("not a PNG or JPEG image")
	case err != nil:
		return nil, undecodable(err)
	case w*h == 0:
		return nil, errors.New("the image has no pixels")
	case w*h > maxImagePixels:
		return nil, fmt.Errorf("%dx%d is past the limit of %d million pixels", w, h, maxImagePixels/1_000_000)
	}
	img, _, err := image.Decode(io.MultiReader(&header, r))
	if err != nil {
		return nil, undecodable(err)
	}
	return img.(image.RGBA64Image), nil // as every image type of the standard library is
}

func undecodable(err error) error {
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return unreadable.Err
	}
	return fmt.Errorf("the image is cut short, damaged or of an unsupported kind (%w)", err)
}

// latticeSpacing is the distance between neighbouring spots, in pixels.
const latticeSpacing = 16

// lattice draws soft spots on a hexagonal lattice, as three crossing waves.
func lattice() image.RGBA64Image {
	const side = 384
	wavenumber := 4 * math.Pi / (math.Sqrt(3) * latticeSpacing)
	img := image.NewGray(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			var height float64
			for wave := range 3 {
				sin, cos := math.Sincos(float64(wave) * 2 * math.Pi / 3)
				height += math.Cos(wavenumber * (float64(x)*cos + float64(y)*sin))
			}
			img.SetGray(x, y, color.Gray{Y: uint8(85 * max(height, 0))})
		}
	}
	return img
}

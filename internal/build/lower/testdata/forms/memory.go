package forms

import "image/color"

var out []int

type pixel struct {
	grey  uint8
	depth float32
}

func variables() (int, uint16) { return len(out), color.Opaque.A }

func fields(p *pixel) { p.depth = float32(p.grey) }

func indexes(s []pixel, i uint) pixel { return s[i] }

func slices(s []int32, low, high int) ([]int32, int) { return s[low:high], cap(s) }

func localArray(i int) int16 {
	var a [40]int16
	a[i] = 1
	return a[3]
}

func bigValue(a [40]int32) int32 { return a[7] }

func text(s string, i int) (byte, bool) { return "abc"[i], s < "b" }

// This file draws a table as SVG: a mark for each peer's speed, on a scale on which throng's is 1.

package main

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

// Each peer has a shape as well as a colour, for those who cannot tell colours apart.
var marks = []struct{ path, colour string }{
	{"m0-5v10m-5-5h10", "#555555"},
	{"m-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0", "#d55e00"},
	{"m-4-4h8v8h-8z", "#0072b2"},
	{"m0-5l5 9h-10z", "#009e73"},
	{"m0-6l6 6l-6 6l-6-6z", "#cc79a7"},
	{"m-4-4l8 8m0-8l-8 8", "#e69f00"},
}

func (t *table) chart() string {
	const width, left, right, top, pitch = 760, 130, 730, 64, 24
	titles, ratios := append(slices.Clone(t.titles), meanTitle), append(slices.Clone(t.ratios), t.means())
	all := slices.DeleteFunc(append(slices.Concat(ratios...), 1), math.IsNaN)
	lo, hi := min(math.Floor(-math.Log2(slices.Max(all))), -1), max(math.Ceil(-math.Log2(slices.Min(all))), 1)
	x := func(log2 float64) float64 { return left + (right-left)*(log2-lo)/(hi-lo) }
	bottom := top + pitch*len(titles)

	var s strings.Builder
	text := func(x float64, y int, attributes, words string) {
		fmt.Fprintf(&s, "<text x=\"%.1f\" y=\"%d\" %s>%s</text>\n", x, y+4, attributes, html.EscapeString(words))
	}
	mark := func(x float64, y, peer int) {
		m := marks[peer%len(marks)]
		fmt.Fprintf(&s, "<path d=\"M%.1f %d%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n", x, y, m.path, m.colour)
	}
	rule := func(path, colour string) { fmt.Fprintf(&s, "<path d=\"%s\" stroke=\"%s\"/>\n", path, colour) }

	fmt.Fprintf(&s, "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" viewBox=\"0 0 %[1]d %d\" font-family=\"sans-serif\" font-size=\"13\">\n", width, bottom+32)
	s.WriteString("<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n")
	text(left, 16, `font-weight="bold"`, "Speed relative to "+t.names[0]+": left of the line is slower")
	for peer, name := range t.names[1:] {
		mark(float64(left+6+100*peer), 42, peer)
		text(float64(left+18+100*peer), 42, `text-anchor="start"`, name)
	}
	for at := lo; at <= hi; at++ {
		label, colour := fmt.Sprintf("%gx", math.Exp2(at)), "#dddddd"
		if at < 0 {
			label = fmt.Sprintf("1/%g", math.Exp2(-at))
		} else if at == 0 {
			label, colour = t.names[0], "black"
		}
		rule(fmt.Sprintf("M%.1f %dV%d", x(at), top, bottom), colour)
		text(x(at), bottom+14, `text-anchor="middle"`, label)
	}
	for i, title := range titles {
		y := top + pitch*i + pitch/2
		rule(fmt.Sprintf("M%d %dH%d", left, y, right), "#eeeeee")
		text(left-12, y, `text-anchor="end"`, title)
		for peer, ratio := range ratios[i][1:] {
			if !math.IsNaN(ratio) {
				mark(x(-math.Log2(ratio)), y, peer)
			}
		}
	}
	return s.String() + "</svg>\n"
}

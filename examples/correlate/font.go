// This file draws the plot's text, since the standard library has no font.

package main

import (
	"image"
	"strings"
)

// Glyphs are 5 by 7 dots, with a dot of space after each.
const (
	dotSize     = 2
	glyphWidth  = 6 * dotSize
	glyphHeight = 7 * dotSize
)

// The directions in which text can run.
var (
	across = image.Pt(1, 0)
	upward = image.Pt(0, -1)
)

// glyphs holds the rows of each character that the plot uses, from the top.
var glyphs = map[rune]string{
	' ': "",
	'(': "...#. ..#.. .#... .#... .#... ..#.. ...#.",
	')': ".#... ..#.. ...#. ...#. ...#. ..#.. .#...",
	'-': "..... ..... ..... .###. ..... ..... .....",
	'.': "..... ..... ..... ..... ..... .##.. .##..",
	'0': ".###. #...# #...# #...# #...# #...# .###.",
	'1': "..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.",
	'2': ".###. #...# ....# ...#. ..#.. .#... #####",
	'3': ".###. #...# ....# ..##. ....# #...# .###.",
	'4': "...#. ..##. .#.#. #..#. ##### ...#. ...#.",
	'5': "##### #.... ####. ....# ....# #...# .###.",
	'6': "..##. .#... #.... ####. #...# #...# .###.",
	'7': "##### ....# ...#. ..#.. .#... .#... .#...",
	'8': ".###. #...# #...# .###. #...# #...# .###.",
	'9': ".###. #...# #...# .#### ....# ...#. .##..",
	'A': ".###. #...# #...# ##### #...# #...# #...#",
	'C': ".###. #...# #.... #.... #.... #...# .###.",
	'D': "####. #...# #...# #...# #...# #...# ####.",
	'E': "##### #.... #.... ####. #.... #.... #####",
	'I': ".###. ..#.. ..#.. ..#.. ..#.. ..#.. .###.",
	'L': "#.... #.... #.... #.... #.... #.... #####",
	'N': "#...# #...# ##..# #.#.# #..## #...# #...#",
	'O': ".###. #...# #...# #...# #...# #...# .###.",
	'P': "####. #...# #...# ####. #.... #.... #....",
	'R': "####. #...# #...# ####. #.#.. #..#. #...#",
	'S': ".#### #.... #.... .###. ....# ....# ####.",
	'T': "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
	'W': "#...# #...# #...# #.#.# #.#.# ##.## #...#",
	'X': "#...# #...# .#.#. ..#.. .#.#. #...# #...#",
}

func textWidth(text string) int { return len(text)*glyphWidth - dotSize }

// write draws text, centred on a point.
func write(img *image.RGBA, centre image.Point, text string, direction image.Point) {
	down := image.Pt(-direction.Y, direction.X)
	for i, char := range text {
		for row, dots := range strings.Fields(glyphs[char]) {
			for column, dot := range dots {
				if dot != '#' {
					continue
				}
				x := i*glyphWidth + column*dotSize - textWidth(text)/2
				y := row*dotSize - glyphHeight/2
				at := centre.Add(direction.Mul(x)).Add(down.Mul(y))
				fill(img, image.Rect(0, 0, dotSize, dotSize).Add(at), ink)
			}
		}
	}
}

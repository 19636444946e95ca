// Package heldout holds the third of the kernels that throng is not tuned on. Whoever changes
// the compiler does not read or profile them, and times them only to report the result.
//
// Kinds of kernel were paired, and a seeded coin sent one of each pair here and the other to
// package kernels, whose rules they keep.
package heldout

import (
	"embed"

	"github.com/throng/throng/bench/kernels"
)

// Sources holds the ISPC versions.
//
//go:embed *.ispc
var Sources embed.FS

// All lists the kernels in the table's order.
var All = []kernels.Kernel{
	{Name: "gesummv", Kind: "two dot products a row", Size: 1250, New: gesummv},
	{Name: "layernorm", Kind: "three passes a row", Size: 2049, New: layerNorm},
	{Name: "codebook", Kind: "distances to codes", Size: 1 << 15, New: codebook},
	{Name: "scores", Kind: "A times B transposed", Size: 901, New: scores},
	{Name: "descriptors", Kind: "distances of bytes", Size: 120_000, New: descriptors},
	{Name: "reverse", Kind: "reversed store", Size: 100_001, New: reverse},
	{Name: "nibbles", Kind: "indices i/2 and i/32", Size: 1 << 20, New: nibbles},
	{Name: "dequantise", Kind: "index i%64", Size: 64 * 120_000, New: dequantise},
	{Name: "heat", Kind: "3D stencil that wraps", Size: 100, New: heat},
	{Name: "pathfinder", Kind: "least of three", Size: 300_007, New: pathfinder},
	{Name: "gate", Kind: "complex64 in blocks", Size: 1 << 19, New: gate},
	{Name: "halve", Kind: "neighbouring bytes", Size: 1001, New: halve},
	{Name: "idct", Kind: "8x8 table", Size: 1 << 15, New: idct},
	{Name: "noise", Kind: "lookups in a table", Size: 256, New: noise},
	{Name: "restock", Kind: "conditional 16-bit store", Size: 1 << 19, New: restock},
	{Name: "normalise", Kind: "rows of six", Size: 1 << 16, New: normalise},
	{Name: "revenue", Kind: "float atomics by key", Size: 1_500_001, New: revenue},
	{Name: "contains", Kind: "strings.Contains", Size: 200_000, New: contains},
}

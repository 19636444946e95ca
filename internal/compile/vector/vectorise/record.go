package vectorise

// Records: what threads print, or panic with. See abi.Channel.

import (
	"github.com/throng/throng/internal/compile/vector/abi"
	"github.com/throng/throng/internal/ir"
)

const reserveName = "reserve"

func (g *gang) record(in *ir.Instr) {
	g.kernel.needHelper(reserveName, reserve)
	var words []lanes
	for _, a := range in.Args[1:] {
		words = append(words, g.lanesOf(a))
	}
	channel := g.Index(g.Offset(g.launch, abi.Channels), g.Resize(ir.I64, g.get(in.Args[0])), abi.ChannelSize)
	row := g.Op(ir.Add, g.Op(ir.Mul, g.thread[2], g.size[1]), g.thread[1])
	first := g.Op(ir.Add, g.Op(ir.Mul, row, g.size[0]), g.thread[0])
	g.eachLane(func(j *ir.Value) {
		room := g.Call(reserveName, ir.Ptr, channel, g.Int(in.Imm), g.Op(ir.Add, first, j), g.Int(int64(len(words))))
		g.When(g.OpConst(ir.Ne, room, 0), func() {
			for i, word := range words {
				g.SetFields(room, 8*int64(i), g.Resize(ir.I64, word(j)))
			}
		})
	})
}

// reserve returns the function that starts a record, and returns where its words go, or nil if they do not fit.
func reserve() *ir.Func {
	b := ir.NewBuilder(reserveName, nil, []ir.Type{ir.Ptr})
	b.Func.Vector = true
	channel, starts, thread, n := b.Param(ir.Ptr, "channel"), b.Param(ir.I64, "starts"), b.Param(ir.I64, "thread"), b.Param(ir.I64, "n")
	add := func(field int64, v *ir.Value) *ir.Value {
		return b.Value(ir.AtomicAdd, ir.I64, ir.Attrs{}, b.Offset(channel, field), v)
	}
	b.When(b.OpConst(ir.Ne, starts, 0), func() { add(abi.ChannelMessages, starts) })
	at := add(abi.ChannelUsed, b.OpConst(ir.Add, n, 2))
	room, none := b.Op(ir.Sub, b.Field(ir.I64, channel, abi.ChannelCapacity), b.OpConst(ir.Add, at, 2)), b.Const(ir.Ptr, 0)
	b.If(b.OpConst(ir.LtS, room, 0), func() { b.Return(none) })
	header, fits := b.Index(b.Field(ir.Ptr, channel, abi.ChannelWords), at, 8), b.Op(ir.LeS, n, room)
	b.SetFields(header, 0, thread, b.Op(ir.Select, fits, n, b.Int(0)))
	b.Return(b.Op(ir.Select, fits, b.Offset(header, 16), none))
	return b.Finish()
}

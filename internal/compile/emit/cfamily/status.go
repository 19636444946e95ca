package cfamily

// What a thread tells the host: that it has failed, and its records.

import "github.com/throng/throng/internal/ir"

func (w *writer) declareStatus() {
	statuses := w.buffer(Buffer{Kind: Statuses}, "struct status *", "statuses")
	if w.Reports {
		w.line("%sstruct status *const status = %s + %s;", w.Dialect.spaces[ir.Global], statuses, w.field(OwnStatus, 0, ir.I32, "own_status"))
	}
	if w.Follows {
		w.open("if (%[1]s >= 0 && statuses[%[1]s].failed)", w.field(LastStatus, 0, ir.I32, "last_status"))
		if w.Reports {
			w.line("report_skipped(status);")
		}
		w.line("return;")
		w.close()
	}
}

func (w *writer) report(in *ir.Instr) {
	mentioned := [2]string{"0", "0"}
	copy(mentioned[:], w.operands(in))
	w.Checks = append(w.Checks, in)
	w.line("report_failure(status, %d, x, y, z, %s, %s);", len(w.Checks), mentioned[0], mentioned[1])
}

func (w *writer) record(in *ir.Instr) {
	channel, words := int(in.Args[0].Bits), w.operands(in)[1:]
	name := [...]string{ir.Prints: "prints", ir.Panics: "panics"}[channel]
	if in.Imm == 1 && ir.Channel(channel) == ir.Prints {
		w.line("count_message(status);")
	}
	w.open("")
	w.line("const u32 at = reserve_record(&status->used[%d], %s, %s, ((i64)z * %s + y) * %s + x, %d);", channel,
		w.buffer(Buffer{Records, channel}, "i64 *", name), w.field(Capacity, channel, ir.I32, name+"_capacity"), w.gridSize(1), w.gridSize(0), len(words))
	for i, word := range words {
		w.line("if (at) %s[at + %d] = %s;", name, i, word)
	}
	w.close()
}

package arm64

// Loading and storing two neighbouring registers with one instruction.

import (
	"slices"

	"github.com/throng/throng/internal/compile/emit/mach"
)

// A single is a load or store of a whole register that the next 16 bytes' may yet join.
type single struct {
	instr             *mach.Instr
	register, address arg
	epoch             int
}

// maxSingles bounds how early a load is made, and so the registers that pairing takes.
const maxSingles = 8

func (one single) isBefore(address arg, epoch int) bool {
	return one.epoch == epoch && one.address.past(16, 16) == address && fits("ldp", one.register.operand, one.register.operand, one.address.operand)
}

// loadWhole adds a load to an earlier one, if it can.
func (s selector) loadWhole(result, address arg) arg {
	if i := slices.IndexFunc(s.loads, func(one single) bool { return one.isBefore(address, s.Epoch()) }); i >= 0 {
		first := s.loads[i]
		pair := s.instr([]arg{first.register.in(mach.Def), result.in(mach.Def), first.address}, func(o []operand) { s.op("ldp", o...) })
		first.instr.Operands, first.instr.Emit = pair.Operands, pair.Emit
		s.loads = slices.Delete(s.loads, i, i+1)
		return result
	}
	if len(s.loads) == maxSingles {
		s.loads = slices.Delete(s.loads, 0, 1)
	}
	s.loads = append(s.loads, single{s.emit("ldr", result.in(mach.Def), address), result, address, s.Epoch()})
	return result
}

// storeWhole takes over the last store, if it can. A load in between has had that forgotten.
func (s selector) storeWhole(value, address arg) {
	if first := s.lastStore; first.instr != nil && first.isBefore(address, s.Epoch()-1) {
		first.instr.Effect, s.lastStore = false, single{}
		s.emit("stp", first.register, value, first.address)
		return
	}
	s.lastStore = single{s.emit("str", value, address), value, address, s.Epoch()}
}

package mach

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/testing/irtest"
)

// A toy has four registers of each class, and an instruction for every operation. Its Sub
// overwrites its first operand, its Add may read memory, and its division clobbers r0.
type toy struct{ *Code }

func (toy) Allocatable(Class) RegSet { return 0b1111 }
func (toy) Arguments() []Reg         { return []Reg{0, 1, 2} }
func (toy) Enter(int64)              {}
func (toy) Pad(int)                  {}
func (m toy) Leave(int64, bool)      { m.Listf("ret") }
func (m toy) Move(to, from Loc)      { m.Listf("%s = %s", spell(to), spell(from)) }
func (m toy) Jump(l Label)           { m.Listf("jump %s", l) }
func (m toy) Call(l Label)           { m.Listf("call %s", l) }
func (m toy) Trap()                  { m.Listf("trap") }
func (m toy) Branch(c Cond, l Label) { m.Listf("%s %s", [...]string{"if so", "if not"}[c], l) }

func (toy) ClassOf(t ir.Type) (Class, int32) {
	if t.IsVector() {
		return Vector, 16
	}
	return General, 8
}

func spell(l Loc) string {
	if l.Place == InRegister {
		return fmt.Sprintf("%c%d", "rv"[l.Class], l.Reg)
	}
	return fmt.Sprintf([...]string{InFrame: "[%d]", InPool: "pool[%d]", InImmediate: "%d"}[l.Place], l.At)
}

func (m toy) add(s *Selection, in *Instr, name string) {
	in.Emit = func(operands []Operand) {
		words := []string{name}
		for _, o := range operands {
			words = append(words, spell(o.Loc))
		}
		m.Listf("%s", strings.Join(words, " "))
	}
	s.Add(in)
}

func (m toy) Test(s *Selection, c *ir.Value) Cond {
	m.add(s, &Instr{Operands: []Operand{{VReg: s.Of(c)}}}, "test")
	return 0
}

func (m toy) Select(s *Selection, source *ir.Instr) {
	in := &Instr{Operands: s.uses(source.Args), Effect: !source.Removable()}
	for _, v := range source.Results {
		in.Operands = append([]Operand{{VReg: s.Define(v), Role: Def}}, in.Operands...)
	}
	switch op := source.Op; {
	case op == ir.Sub:
		in.Operands[0].Role = TiedDef
	case op == ir.Add:
		in.Operands[2].Role, in.Commutes = UseOrMemory, true
	case op.Is(ir.Division):
		in.Clobbers = SetOf(0)
	case op == ir.Xor:
		in.Operands[0].Role = EarlyDef
	}
	m.add(s, in, source.Op.String())
}

func TestListings(t *testing.T) {
	opt.Strict = true
	irtest.Golden(t, "testdata/listings.txtar", func(_ string, f *ir.Func) string {
		code := NewCode(true)
		listing, _, _ := strings.Cut(Assemble(toy{code}, code, []*ir.Func{f}).Listing, "\t.balign")
		return strings.TrimPrefix(listing, "\n")
	})
}

func allocated(f *ir.Func) (*function, Machine) {
	m := toy{NewCode(false)}
	selected := selectFunction(m, m.Code, f)
	selected.sweep()
	selected.findRanges()
	allocate(selected, m)
	selected.layOutFrame()
	return selected, m
}

// The checker's silence means something only if it can speak.
func TestCheckerFindsFaults(t *testing.T) {
	for seed := range uint64(60) {
		f, m := allocated(opt.Sweep(irtest.Crowded(seed, 4).Func))
		if err := check(f, m); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		var uses []*Operand
		var reloading []*Instr
		for _, b := range f.blocks {
			for _, in := range b.instrs {
				for i, o := range in.Operands {
					if o.Role == Use && o.Place == InRegister && in.callee == "" {
						uses = append(uses, &in.Operands[i])
					}
				}
				if len(in.before) == 1 && in.before[0].from.Place == InFrame {
					reloading = append(reloading, in)
				}
			}
		}
		rng, caught := rand.New(rand.NewPCG(seed, 0)), 0
		const tries = 4 // a register may happen to hold a copy
		for range tries {
			o := uses[rng.IntN(len(uses))]
			if o.Reg ^= 1; check(f, m) != nil {
				caught++
			}
			o.Reg ^= 1
		}
		if caught == 0 {
			t.Errorf("seed %d: wrong registers pass", seed)
		}
		if len(reloading) > 0 {
			if reloading[rng.IntN(len(reloading))].before[0].from.At += 8; check(f, m) == nil {
				t.Errorf("seed %d: a load from the wrong place passes", seed)
			}
		}
	}
}

func TestMovesHappenAtOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		var sites []Loc
		for i := range 4 {
			sites = append(sites, Loc{Place: InRegister, Reg: Reg(i), Size: 8}, Loc{Place: InFrame, At: int64(1 + i), Size: 8})
		}
		rng.Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
		holds, want, kept := map[Loc]Loc{}, map[Loc]Loc{}, RegSet(rng.IntN(16))
		var moves []move
		for i, site := range sites {
			if holds[site] = site; i < 7 && rng.IntN(6) > 0 {
				moves = append(moves, move{site, sites[rng.IntN(len(sites))]})
				want[site] = moves[len(moves)-1].from
			} else if site.Place == InFrame || kept.has(site.Reg) {
				want[site] = site
			}
		}
		a := &allocator{function: &function{values: []value{{size: 8}}}, allocatable: [registerClasses]RegSet{0b1111}}
		a.sequence(moves, [registerClasses]RegSet{kept})
		for _, m := range a.moves {
			holds[m.to] = holds[m.from]
		}
		for site, source := range want {
			if holds[site] != source {
				t.Fatalf("%s gets %s, not %s, from %v", spell(site), spell(holds[site]), spell(source), a.moves)
			}
		}
	}
}

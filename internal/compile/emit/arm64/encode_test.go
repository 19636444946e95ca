package arm64

import (
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/throng/throng/internal/compile/emit/mach"
	"github.com/throng/throng/internal/testing/throngtest"
)

// binutils returns what GNU's assembler and linker make of a listing.
func binutils(t *testing.T, listing string) []byte {
	t.Helper()
	const prefix = "aarch64-linux-gnu-"
	if _, err := exec.LookPath(prefix + "as"); err != nil {
		throngtest.Missing(t, "no assembler for arm64: install binutils-aarch64-linux-gnu")
	}
	dir := t.TempDir()
	for _, args := range [][]string{
		{"as", "--fatal-warnings", "-o", "code.o"}, {"ld", "-Ttext=0", "-e0", "-o", "code", "code.o"}, {"objcopy", "-Obinary", "code"},
	} {
		cmd := exec.CommandContext(t.Context(), prefix+args[0], args[1:]...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(listing)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%.3000s", err, out)
		}
	}
	image, err := os.ReadFile(filepath.Join(dir, "code"))
	if err != nil {
		t.Fatal(err)
	}
	return image
}

// agreeWithBinutils checks what write makes, in which each line is an instruction.
func agreeWithBinutils(t *testing.T, write func(a assembler)) {
	t.Helper()
	code := mach.NewCode(true)
	write(assembler{code})
	image, failures := binutils(t, ".arch armv8-a+lse\n"+code.Listing.String()), 0
	for i, line := range slices.Collect(strings.Lines(code.Listing.String())) {
		if got, want := binary.LittleEndian.Uint32(code.Bytes[4*i:]), binary.LittleEndian.Uint32(image[4*i:]); got != want && failures < 30 {
			t.Errorf("%s is %08x, want %08x", strings.TrimSpace(line), got, want)
			failures++
		}
	}
}

func pick[T any](rng *rand.Rand, list ...T) T { return list[rng.IntN(len(list))] }

// awkward returns an operand that may suit a field. Many are just out of its range.
func awkward(rng *rand.Rand, f field, like operand) operand {
	o := like
	o.reg, o.index = pick[mach.Reg](rng, 0, 1, 10, 15, 16, 21, 30, 31), pick[mach.Reg](rng, 0, 10, 21, 30)
	edge := pick[int64](rng, 1, -1)<<pick(rng, rng.IntN(7), rng.IntN(18), rng.IntN(64)) + pick[int64](rng, 0, 0, -1, 1, -int64(f.size))
	modify := func() {
		if rng.IntN(2) == 0 {
			o = o.modified(pick(rng, lsl, lsl, lsr, asr, uxtw, sxtw), pick[uint8](rng, 0, 1, 2, 3, 4, 5, 8, 16, 24, 31, 32, 48, 63, 64))
		}
	}
	switch f.class {
	case 'R', 'P', 'G', 'Y', 'W', 'X':
		o = gpr(pick(rng, o.reg, o.reg, o.reg, sp), map[byte]uint8{'W': 4, 'X': 8, 'Y': pick[uint8](rng, 4, 8)}[f.class])
		if o.size == 0 {
			o.size = like.size / 2
		}
		if f.class == 'G' || f.class == 'Y' {
			modify()
		}
	case 'F':
		o.kind, o.size = scalar, like.elem
	case 'S', 'D':
		o.kind, o.size = scalar, pick[uint8](rng, 4, 8)
	case 'V', 'Q', 'T':
		o.kind, o.braced = vector, f.class == 'T'
	case 'U':
		o = whole(o.reg, 2*like.elem)
	case 'E', 'J', 'I', 'K':
		o.kind, o.braced, o.value = lane, f.class == 'K', rng.Int64N(int64(16/o.elem)+1)
	case 'M', 'N', 'B':
		o.kind, o.reg, o.size, o.value = memory, pick(rng, o.reg, sp), f.size, pick(rng, 0, edge, edge)
		if rng.IntN(2) == 0 {
			o.kind = indexed
			modify()
		}
	default:
		o = pick(rng, imm(edge), imm(edge), imm(rng.Int64N(34)), imm(0), imm(int64(rng.Uint64()&0x0101010101010101*0xff)), when(mach.Cond(rng.IntN(len(conditionNames)))),
			floatImm(0), floatImm(math.Ldexp(float64(rng.IntN(129)-64), rng.IntN(12)-9)))
		if o.kind == immediate {
			modify()
		}
	}
	return o
}

// Whatever the table takes must be an instruction, and the same one.
func TestEveryFormAgreesWithBinutils(t *testing.T) {
	instances := 30
	if throngtest.Full() {
		instances = 500
	}
	rng := rand.New(rand.NewPCG(1, 1))
	agreeWithBinutils(t, func(a assembler) {
		for _, name := range slices.Sorted(maps.Keys(forms())) {
			for i, f := range forms()[name] {
				made, elements := 0, uint8(0)
				for try := 0; made < instances || elements&f.elements != f.elements; try++ {
					if try > 100_000*instances {
						t.Fatalf("form %d of %s takes next to nothing", i, name)
					}
					like, operands := operand{size: pick[uint8](rng, 8, 16), elem: 1 << rng.IntN(5)}, []operand(nil)
					for _, field := range f.fields {
						operands = append(operands, awkward(rng, field, like))
					}
					takes := func(f *form) bool { _, ok := f.encode(operands); return ok }
					if slices.IndexFunc(forms()[name], takes) == i && isPredictable(name, operands) {
						a.op(name, operands...)
						made, elements = made+1, elements|like.elem
					}
				}
			}
		}
	})
}

// isPredictable leaves out the instructions that may not name a register twice.
func isPredictable(name string, o []operand) bool {
	switch name {
	case "ldp":
		return o[0].reg != o[1].reg
	case "stxr":
		return o[0].reg != o[1].reg && o[0].reg != o[2].reg&31
	case "cinc":
		return o[1].reg != zr
	}
	return true
}

func TestEveryLogicalImmediate(t *testing.T) {
	valid := map[uint64]bool{}
	for period := 2; period <= 64; period *= 2 {
		for ones := 1; ones < period; ones++ {
			for turn := range period {
				valid[bits.RotateLeft64(math.MaxUint64/(1<<period-1)*(1<<ones-1), turn)] = true
			}
		}
	}
	agreeWithBinutils(t, func(a assembler) {
		for _, n := range slices.Sorted(maps.Keys(valid)) {
			if a.op("and", gpr(1, 8), gpr(2, 8), imm(int64(n))); n>>32 == n&math.MaxUint32 {
				a.op("and", gpr(1, 4), gpr(2, 4), imm(int64(n>>32)))
			}
			for bit := range 64 {
				if near := n ^ 1<<bit; fits("and", gpr(1, 8), gpr(2, 8), imm(int64(near))) != valid[near] {
					t.Fatalf("%#x is misjudged", near)
				}
			}
		}
	})
}

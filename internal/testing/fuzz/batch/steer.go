package batch

// Overruling the cost models, so that each strategy meets kernels that it would seldom be chosen for.

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/throng/throng/internal/compile/opt"
)

// To force one of these is to keep a kernel from much else.
var seldom = []opt.Option{"stay-scalar", "thread-lanes", "half-registers", "fewer-vectors"}

// steer has some optimisations forced and some switched off, for two kernels in three, and says which.
// What becomes of each depends on the seed and its name alone.
func steer(seed uint64) (settings string, restore func()) {
	r := rand.New(rand.NewPCG(seed, 3))
	if r.IntN(3) == 0 || os.Getenv("THRONG_PASSES_OFF")+os.Getenv("THRONG_PASSES_FORCED") != "" {
		return "", func() {}
	}
	var off, forced []string
	percentOff := 12 * r.IntN(2)
	for _, o := range opt.Options() {
		name := fnv.New64()
		_, _ = name.Write([]byte(o)) // it never fails
		if percent := rand.New(rand.NewPCG(seed, name.Sum64())).IntN(100); percent < percentOff {
			off = append(off, string(o))
		} else if percent >= 45 && !slices.Contains(seldom, o) || percent >= 88 {
			forced = append(forced, string(o))
		}
	}
	set := func(off, forced []string) string {
		return setList("THRONG_PASSES_OFF", off) + setList("THRONG_PASSES_FORCED", forced)
	}
	return set(off, forced), func() { set(nil, nil) }
}

func setList(variable string, names []string) string {
	list := strings.Join(names, ",")
	if err := os.Setenv(variable, list); err != nil {
		panic(err)
	}
	return fmt.Sprintf("%s=%s\n", variable, list)
}

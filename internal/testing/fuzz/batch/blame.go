package batch

import (
	"github.com/throng/throng"
	"github.com/throng/throng/internal/compile/vector/target"
	"github.com/throng/throng/internal/device/cpu"
	"github.com/throng/throng/internal/testing/conformance/oracle"
	"github.com/throng/throng/internal/testing/vectortest"
)

// blame names the step of cpu's compiler after which launches first differ from plain Go.
func blame(launches func(*oracle.Run)) string {
	defer func() { cpu.Substitute = nil }()
	return vectortest.Blame(target.Native(), func(compile vectortest.Compiler) bool {
		// A device keeps what it has compiled.
		dev, err := throng.Open("cpu")
		if err != nil {
			panic(err)
		}
		defer dev.Close() //nolint:errcheck // the comparison has the verdict
		cpu.Substitute = compile
		return oracle.Compare(dev, launches) != nil
	})
}

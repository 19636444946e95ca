package backend

import (
	"fmt"
	"log/slog"
	"os"
	"strings"

	"github.com/throng/throng/internal/compile/analysis"
	"github.com/throng/throng/internal/compile/opt"
	"github.com/throng/throng/internal/ir"
)

// NewPipeline returns the pipeline that the environment asks for. Once its passes
// have run, dump writes what each made of the kernel, if THRONG_DUMP is set.
func NewPipeline(kernel *ir.Func, facts analysis.Facts, log *slog.Logger) (p *opt.Pipeline, dump func(), err error) {
	off, err := opt.ParseOptions(os.Getenv("THRONG_PASSES_OFF"))
	if err != nil {
		return nil, nil, fmt.Errorf("THRONG_PASSES_OFF: %w", err)
	}
	p = opt.NewPipeline(facts, opt.Settings{Off: off})
	if !Dumping() {
		return p, func() {}, nil
	}
	stages := new(strings.Builder)
	p.Dump = stages
	p.Show("link", kernel)
	return p, func() { Dump(kernel, ".ir", stages.String(), log) }, nil
}

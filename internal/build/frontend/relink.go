package frontend

// A launch in a wrapper, such as package algo, is checked for every way to reach
// it. A link depends only on what its host answers, so most of those share one.

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/throng/throng/internal/compile/linker"
)

type pastLink struct {
	asked     []answer
	abandoned bool
	kernel    *linker.Kernel
	err       error
}

type answer struct {
	edge  *linker.Edge
	found []linker.Dynamic
}

func sameDynamic(a, b linker.Dynamic) bool {
	return a.Func == b.Func && a.Type == b.Type && a.Problem == b.Problem
}

// link links a launch, unless the host turns out to want callers.
func (lc *launchChecker) link(call ssa.CallInstruction, callers map[*ssa.Function]ssa.CallInstruction) (*staticHost, *linker.Kernel, error) {
	for _, past := range lc.links[call] {
		host := lc.newStaticHost(call, callers)
		differs := slices.ContainsFunc(past.asked, func(a answer) bool { return !slices.EqualFunc(host.Dynamic(a.edge), a.found, sameDynamic) })
		if !differs && (!past.abandoned || len(host.callersWanted()) > 0) {
			return host, past.kernel, past.err
		}
	}
	host := lc.newStaticHost(call, callers)
	abandon := func() bool { return len(host.callersWanted()) > 0 }
	kernel, err := host.link(abandon)
	lc.links[call] = append(lc.links[call], pastLink{host.asked, abandon(), kernel, err})
	return host, kernel, err
}

func (lc *launchChecker) newStaticHost(call ssa.CallInstruction, callers map[*ssa.Function]ssa.CallInstruction) *staticHost {
	args := call.Common().Args
	return &staticHost{
		launchChecker: lc, body: args[len(args)-1], indices: launchIndices[launchMethod(call).Name()], callers: callers,
		held: map[*linker.Edge][][]object{}, guessed: map[*linker.Edge]bool{},
	}
}

func (h *staticHost) link(abandon func() bool) (*linker.Kernel, error) {
	return linker.Link(linker.Request{Program: h.compiler.Program, Host: h, Indices: h.indices, Abandon: abandon})
}

// callersWanted returns the calls that would tell more about what has been asked.
func (h *staticHost) callersWanted() []ssa.CallInstruction {
	if h.wanted == nil || len(h.callers) >= maxWrappers {
		return nil
	}
	// A recursive call would make the wrapper's parameters their own arguments.
	return slices.DeleteFunc(h.callsOf(h.wanted), func(site ssa.CallInstruction) bool {
		return site.Parent() == h.wanted || h.callers[site.Parent()] != nil
	})
}

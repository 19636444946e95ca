package cfamily

// A thread that fails a check reports it and leaves. But it must not leave its
// group waiting. So if a barrier is still to come, it skips to the next place
// where all the group's threads are together. There they vote, and leave as one.
// That place is nearly always a barrier anyway. Nothing runs on bad values.

import (
	"slices"

	"github.com/throng/throng/internal/ir"
	"github.com/throng/throng/internal/opt"
)

type reporter struct {
	*ir.Rewriter
	shapes *opt.Uniformity
	leave  func() // ends the thread
	escape func() // what a thread that fails here does next
}

// A route is what lies after a region.
type route struct {
	waits  bool   // the group may meet again
	rejoin func() // takes a failed thread to the end of the innermost block
}

func reportFailures(f *ir.Func) *ir.Func {
	p := &reporter{}
	if waits(f.Body) {
		p.shapes = opt.FindGroupUniformity(f)
	}
	return ir.Rewrite(f, func(r *ir.Rewriter, rest []*ir.Instr) int {
		p.Rewriter, r.Visit = r, p.visit
		r.Block(nil, func(exit *ir.Instr) {
			p.leave = func() { r.Br(exit) }
			p.together(rest, route{})
		})
		r.Return()
		return len(rest)
	})
}

func (p *reporter) visit(rest []*ir.Instr) int {
	switch in := rest[0]; in.Op {
	case ir.Check:
		p.If(p.Op(ir.Not, p.Get(in.Args[0])), func() {
			p.Emit(ir.Report, nil, in.Attrs, p.GetAll(in.Args[1:])...)
			p.escape()
		})
	case ir.Return:
		p.leave()
	default:
		return 0
	}
	return 1
}

func waits(region []*ir.Instr) bool { return ir.Contains(region, ir.Barrier, ir.Shuffle) }

func canFail(region []*ir.Instr) bool { return ir.Contains(region, ir.Check) }

// isClosed reports whether no branch leads out of an instruction.
func isClosed(in *ir.Instr) bool {
	inside := map[*ir.Instr]bool{}
	for inner := range ir.All([]*ir.Instr{in}) {
		inside[inner] = true
		if inner.Target != nil && !inside[inner.Target] || inner.Op == ir.Return {
			return false
		}
	}
	return true
}

// apart copies code in which the group does not meet.
func (p *reporter) apart(region []*ir.Instr, escape func()) {
	p.escape = escape
	p.Region(region)
}

// together copies code that all the group's threads enter.
func (p *reporter) together(rest []*ir.Instr, after route) {
	for len(rest) > 0 && !p.Dead() {
		if !after.waits && !waits(rest) {
			p.apart(rest, p.leave)
			return
		}
		n := slices.IndexFunc(rest, func(in *ir.Instr) bool { return in.Op.IsTerminator() || waits([]*ir.Instr{in}) || !isClosed(in) })
		if n < 0 {
			n = len(rest)
		}
		voted := p.stretch(rest[:n])
		if n == len(rest) || p.Dead() {
			return
		}
		in := rest[n]
		inner := route{after.waits || waits(rest[n+1:]), after.rejoin}
		p.Locate(in)
		switch {
		case in.Op == ir.Barrier && voted:
		case !in.Op.HasBody():
			p.Region(rest[n : n+1])
		case in.Op == ir.If && !p.shapes.Splits(in):
			p.If(p.Get(in.Args[0]), func() { p.together(in.Body, inner) })
		case in.Op == ir.Loop && !p.shapes.Partial[in]:
			p.loop(in, route{inner.waits || waits(in.Body), after.rejoin})
		case in.Op == ir.Block:
			if p.block(in, inner); p.shapes.Leaks[in] {
				p.apart(rest[n+1:], p.skip(after))
				return
			}
		default:
			p.apart(rest[n:], p.skip(after))
			return
		}
		rest = rest[n+1:]
	}
}

// skip is the escape of code that only some threads reach.
func (p *reporter) skip(after route) func() {
	if after.waits {
		return after.rejoin
	}
	return p.leave
}

// stretch copies code that all threads leave by its end, and reports whether they then voted.
func (p *reporter) stretch(code []*ir.Instr) bool {
	if !canFail(code) {
		p.Region(code)
		return false
	}
	var values []*ir.Value
	for _, in := range code {
		values = append(values, in.Results...)
	}
	p.vote(p.fallible(values, func(pass func([]*ir.Value), fail func()) {
		p.apart(code, fail)
		pass(p.GetAll(values))
	}))
	return true
}

// fallible builds a block that gives values, and returns whether the thread failed in it instead.
func (p *reporter) fallible(values []*ir.Value, fill func(pass func([]*ir.Value), fail func())) *ir.Value {
	types := ir.Types(values)
	results := p.Block(append(types, ir.Bool), func(label *ir.Instr) {
		fill(
			func(passed []*ir.Value) { p.Br(label, append(passed, p.Bool(false))...) },
			func() { p.Br(label, append(p.Zeros(types), p.Bool(true))...) },
		)
	})
	p.SetAll(values, results)
	return results[len(values)]
}

func (p *reporter) vote(failed *ir.Value) {
	p.If(p.Value(ir.Vote, ir.Bool, ir.Attrs{}, failed), p.leave)
}

func (p *reporter) block(in *ir.Instr, after route) {
	failed := p.fallible(in.Results, func(pass func([]*ir.Value), fail func()) {
		p.OnBr(in, pass)
		p.together(in.Body, route{after.waits, fail})
	})
	if !failed.Is(0) && after.waits && !p.shapes.Leaks[in] {
		p.vote(failed)
	} else {
		p.If(failed, p.skip(after))
	}
}

func (p *reporter) loop(in *ir.Instr, after route) {
	p.Loop(p.GetAll(in.Args), func(params []*ir.Value) []*ir.Value {
		p.SetAll(in.Results, params)
		if last := in.Last(); last.Op == ir.Continue {
			p.together(in.Body[:len(in.Body)-1], after)
			return p.GetAll(last.Args)
		}
		p.together(in.Body, after)
		return params
	})
}

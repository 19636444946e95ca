package fuzz

// Idioms that become shuffles, lookups in registers, and work on narrow lanes.

import (
	"fmt"
	"strings"
)

func (g *generator) shuffleIdioms() []statementKind {
	return []statementKind{
		{5, false, g.loadPeriodic},
		{4, false, g.storePeriodic},
		{3, false, g.lookUp},
		{3, false, g.storeSometimes},
		{5, false, g.narrowArithmetic},
	}
}

func (g *generator) narrowType() scalar {
	return pick(g, tUint8, tUint8, tInt8, tInt16, scalar{"uint16", unsigned, 16})
}

// periodicIndex returns one below 4n+256, unless it takes a risk.
func (g *generator) periodicIndex() string {
	form := pick(g, "@/#", "@%#", "@^(#-1)", "@&^(#-1)", "(@+1)/#", "@/#*2*#+@%#", "(@|1)+#", "n-1-@/#", "@%#*3+@/#", "(@-9)>>2+3",
		"(@-9)/#+9", "int(uint8(@+#))/2", "@/3", "@%5+#", "(@+w)/#", "@*5/7", "^@&(#-1)")
	if g.takeRisk() {
		form += pick(g, "-1", "+3*n+250")
	}
	return strings.NewReplacer("@", g.threadIndex(), "#", fmt.Sprint(2<<g.rand.IntN(6))).Replace(form)
}

func (g *generator) loadPeriodic() bool {
	in := g.roomyInput(pick(g, g.numberType(), g.narrowType()))
	g.line("%s", g.fold(fmt.Sprintf("%s[%s]", in.name, g.periodicIndex()), in.elem))
	return true
}

// storePeriodic writes some of a thread's elements, which lie in another order than the threads.
func (g *generator) storePeriodic() bool {
	name, elem, each := g.name("out"), pick(g, g.anyType(), g.narrowType()), g.between(1, 4)
	place := strings.ReplaceAll(pick(g, "n-1-i", "i^(#-1)", "i/#*2*#+i%#", "i^1+#", "2*i", "i"), "#", fmt.Sprint(2<<g.rand.IntN(5)))
	out := &output{name: name, elem: elem, each: each, index: fmt.Sprintf("%d*(%s)+#", each, place)}
	g.capture("%s := batch.Output[%s](e, %d*(2*n+64))", name, elem, each)
	for _, k := range g.rand.Perm(each)[:pick(g, each, each, 1)] {
		g.assignTo(out.element(fmt.Sprint(k)), elem)
	}
	return true
}

// lookUp reads the last few elements of an input, by data.
func (g *generator) lookUp() bool {
	in, table, size := g.roomyInput(pick(g, g.numberType(), g.narrowType())), g.name("table"), pick(g, 3, 4, 8, 12, 16, 24, 32, 64)
	g.capture("%s := %s[len(%[2]s)-%d:]", table, in.name, size)
	index := fmt.Sprintf(pick(g, "uint8(%s)%%%d", "uint32(%s)%%%d", "min(uint8(%s), %d-1)", "uint16(%s)%%uint16(min(len("+table+"), 2*%d))"), g.atom(g.integerType()), size)
	if g.takeRisk() {
		index += "+1"
	}
	g.line("%s", g.fold(fmt.Sprintf("%s[%s]", table, index), in.elem))
	return true
}

// storeSometimes stores to one place on some ways, and perhaps before them too.
func (g *generator) storeSometimes() bool {
	out := g.output(pick(g, g.narrowType(), g.anyType()))
	x := g.owned(out)
	if g.chance(40) {
		g.assignTo(x, out.elem)
	}
	for way := range g.between(1, 2) {
		g.line("%sif %s {", strings.Repeat("} else ", way), g.condition())
		g.assignTo(x, out.elem)
	}
	g.line("}")
	return true
}

// narrowArithmetic stores what is made of narrow neighbours, as image filters do.
func (g *generator) narrowArithmetic() bool {
	t := g.narrowType()
	var value func(depth int) string
	value = func(depth int) string {
		if depth == 0 || g.chance(15) {
			return fmt.Sprintf("int(%s[%s])", g.roomyInput(pick(g, t, t, t, g.narrowType())).name, pick(g, "i", "i", "i+1", "i+2", "2*i", "2*i+1", "3*i+1", "i/2"))
		}
		form := pick(g, "(A+B)", "(A-B)", "(A*B)", "(A^B)", "(A&C)", "(A*C)", "(A+C)", "(A>>S)", "(A<<S)", "(A/D)", "min(A, B)", "max(A, B)", "max(A-B, B-A)",
			"min(A+B, C)", "max(A-B, 0)", "((A+B+1)>>1)", "((A+B)/2)", "min(max(A, 0), C)", "max(min(A, C), -C-1)", "int(T(A))", "(A*C>>15)", "(A*B>>16)",
			"func() int { if A < B { return C }; return B }()", "func() int { if A > C || B == 0 { return B }; return A }()")
		second := ""
		if strings.Contains(form, "B") {
			second = value(depth - 1)
		}
		return strings.NewReplacer("A", value(depth-1), "B", second, "C", pick(g, "255", "255", "127", "128", "256", "254", "32767", "65535", "3"),
			"S", pick(g, "1", "4", "7", "8", "15", "16"), "D", pick(g, "3", "4", "255"), "T", g.narrowType().name).Replace(form)
	}
	out := g.output(pick(g, t, t, g.narrowType()))
	g.line("%s = %s(%s)", g.owned(out), out.elem, value(g.between(1, 3)))
	return true
}

package fuzz

// Expressions. None has an effect, and none is constant, since Go rejects
// constants that overflow. Each is fit to be an operand without parentheses.

import (
	"fmt"
	"strings"
)

func (g *generator) expr(t scalar, depth int) string {
	switch {
	case t.class == boolean:
		return g.boolExpr(depth)
	case depth == 0 || g.chance(12):
		return g.leaf(t)
	case g.chance(10):
		from := g.numberType()
		return g.convert(g.expr(from, depth-1), from, t)
	case t.class == floating:
		return g.floatExpr(t, depth-1)
	}
	return g.integerExpr(t, depth-1)
}

// operand is a right operand, so it may be constant.
func (g *generator) operand(t scalar, depth int) string {
	if t != tBool && g.chance(30) {
		return g.constant(t)
	}
	return g.expr(t, g.rand.IntN(depth+1))
}

func (g *generator) leaf(t scalar) string {
	usable := func(v *variable) bool { return v.uniform || !g.uniform }
	v := g.find(func(v *variable) bool { return usable(v) && (v.elem == t || v.shape == structure) })
	if v == nil && g.chance(50) || g.chance(20) {
		v = g.find(usable)
	}
	switch {
	case v != nil && (!g.inKernel || g.chance(65)):
		v.unread = false
		x, from := g.cell(v)
		return g.convert(x, from, t)
	case !g.inKernel || g.chance(30) || g.uniform && g.chance(70):
		return g.atom(t)
	case !g.uniform && len(g.outputs) > 0 && g.chance(10):
		return g.owned(g.output(t))
	}
	return g.load(g.input(t))
}

// atom is a leaf that indexes nothing.
func (g *generator) atom(t scalar) string {
	v := g.find(func(v *variable) bool {
		return v.shape == single && (v.uniform || !g.uniform) && v.elem.isInteger()
	})
	switch {
	case v != nil && (!g.inKernel || g.chance(45)):
		v.unread = false
		return g.convert(v.name, v.elem, t)
	case !g.inKernel:
		return g.convert("acc", g.digest, t)
	case g.uniform || g.chance(30):
		return g.captured(t, t != tBool && g.chance(50))
	}
	return g.convert(g.affine(), tInt, t)
}

func (g *generator) integerExpr(t scalar, depth int) string {
	x := g.expr(t, depth)
	switch k := g.rand.IntN(20); {
	case k < 10:
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "+", "+", "+", "-", "-", "*", "*", "^", "^", "&", "|", "&^"), g.operand(t, depth))
	case k < 12:
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "/", "%"), g.divisor(t))
	case k < 15:
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "<<", ">>"), g.shiftCount(t))
	case k < 17:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), x, g.operand(t, depth))
	case k < 18:
		return fmt.Sprintf("(%s%s)", pick(g, "-", "^"), x)
	case k < 19:
		return fmt.Sprintf("batch.If(%s, %s, %s)", g.boolExpr(0), x, g.operand(t, depth))
	}
	switch name := pick(g, "OnesCount", "LeadingZeros", "TrailingZeros", "Len", "Reverse", "ReverseBytes", "RotateLeft"); {
	case name == "RotateLeft" || name == "ReverseBytes" && t.bits == 8:
		return fmt.Sprintf("%s(bits.RotateLeft%d(uint%[2]d(%s), %s))", t, t.bits, x, g.operand(tInt, 0))
	default:
		return fmt.Sprintf("%s(bits.%s%d(uint%[3]d(%s)))", t, name, t.bits, x)
	}
}

func (g *generator) divisor(t scalar) string {
	switch {
	case g.takeRisk():
		return g.leaf(t)
	case g.chance(55):
		return pick(g, g.constant(t), fmt.Sprint(g.between(2, 16)))
	}
	return fmt.Sprintf(pick(g, "(%s | 1)", "(%s&7 + 1)"), g.leaf(t))
}

func (g *generator) shiftCount(t scalar) string {
	switch {
	case g.takeRisk():
		return fmt.Sprintf("(%s%%64 + 40)", g.leaf(tInt32))
	case g.chance(55):
		return fmt.Sprint(pick(g, g.between(1, 5), g.between(0, t.bits)))
	case g.chance(8):
		return g.leaf(pick(g, tUint8, tUint64))
	}
	return fmt.Sprintf("(%s & %d)", g.leaf(g.integerType()), pick(g, 3, 7, t.bits-1, 2*t.bits-1))
}

func (g *generator) floatExpr(t scalar, depth int) string {
	x := g.expr(t, depth)
	switch k := g.rand.IntN(20); {
	case k < 7:
		return fmt.Sprintf("(%s %s %s)", x, pick(g, "+", "-"), g.operand(t, depth))
	case k < 13:
		return fmt.Sprintf("%s(%s %s %s)", t, x, pick(g, "*", "*", "/"), g.operand(t, depth))
	case k < 15:
		return fmt.Sprintf("%s(%s, %s)", pick(g, "min", "max"), x, g.operand(t, depth))
	case k < 16:
		return fmt.Sprintf("(-%s)", x)
	}
	x = g.convert(x, t, tFloat64)
	switch k := g.rand.IntN(10); {
	case k == 0:
		// The sign comes from an integer, since that of a NaN is open.
		x = fmt.Sprintf("math.Copysign(%s, float64(%s))", x, g.atom(tInt32))
	case k == 1 && t == tFloat64:
		x = fmt.Sprintf("math.FMA(%s, %s, %s)", x, g.operand(t, 0), g.operand(t, 0))
	case k < 4:
		x = fmt.Sprintf("math.Sqrt(math.Abs(%s))", x)
	default:
		x = fmt.Sprintf("math.%s(%s)", pick(g, "Abs", "Sqrt", "Floor", "Ceil", "Trunc", "Round", "RoundToEven"), x)
	}
	return g.convert(x, tFloat64, t)
}

// boolExpr favours tests that go both ways.
func (g *generator) boolExpr(depth int) string {
	order := pick(g, "<", "<=", ">", ">=")
	switch k := g.rand.IntN(20); {
	case k < 4 && depth > 0:
		return fmt.Sprintf("(%s %s %s)", g.boolExpr(depth-1), pick(g, "&&", "&&", "||", "||", "!="), g.boolExpr(0))
	case k < 5 && depth > 0:
		return "!" + g.boolExpr(depth-1)
	case k < 7:
		return g.leaf(tBool)
	case k < 11 && g.inKernel && !g.uniform:
		x, y := g.affine(), g.bound()
		if g.chance(30) {
			x, y = y, x
		}
		return fmt.Sprintf("(%s %s %s)", x, pick(g, order, order, order, order, "!="), y)
	case k < 15:
		return fmt.Sprintf("(%s%s %s 0)", g.expr(g.integerType(), min(depth, 1)), pick(g, "&1", "&2", "&3", "%3"), pick(g, "==", "!="))
	}
	t := g.numberType()
	x, y := g.expr(t, min(depth, 1)), g.leaf(t)
	if x == y {
		y = pick(g, "1", "3", "40")
	}
	return fmt.Sprintf("(%s %s %s)", x, pick(g, order, order, order, order, order, "!="), y)
}

// condition steers a branch, which is sometimes uniform.
func (g *generator) condition() string {
	return with(&g.uniform, g.chance(22), func() string { return g.boolExpr(1) })
}

// rarely returns a condition that about one thread in oneIn meets, so that the
// code after an exit stays live.
func (g *generator) rarely(oneIn int) string {
	if g.inKernel && g.chance(25) {
		form := pick(g, "# == @", "# < @", "# >= w-@ && h > 1")
		return strings.NewReplacer("#", pick(g, "i%w", g.threadIndex()), "@", fmt.Sprint(g.between(1, 3))).Replace(form)
	}
	x := with(&g.uniform, g.chance(15), func() string { return g.expr(g.integerType(), g.rand.IntN(2)) })
	return fmt.Sprintf("uint8(%s)%%%d == %d", x, oneIn, g.rand.IntN(oneIn))
}

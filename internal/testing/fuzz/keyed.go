package fuzz

// Accesses at indices that come from data: whole structs, and atomics by key.

import (
	"fmt"
	"strings"
)

// moveStructs gathers structs or arrays, changes them a little, and scatters them.
func (g *generator) moveStructs() bool {
	t, count := pick(g, tFloat32, tFloat32, tInt32, tFloat64, tUint8, tInt16), pick(g, 2, 3, 4, 4, 4, 5, 8)
	whole := fmt.Sprintf("[%d]%s", count, t)
	var fields []string
	types := map[string]scalar{}
	for k := range count {
		fields = append(fields, fmt.Sprintf("[%d]", k))
		types[fields[k]] = t
	}
	if g.chance(70) {
		var list []string
		for k := range fields {
			fields[k] = fmt.Sprint(".F", k)
			types[fields[k]] = pick(g, t, t, t, t, t, t, g.numberType())
			list = append(list, fmt.Sprintf("F%d %s", k, types[fields[k]]))
		}
		whole = fmt.Sprintf("struct{%s}", strings.Join(list, "; "))
	}
	in, out, order, v := g.name("in"), g.name("out"), g.name("order"), g.name("r")
	g.capture("%s, %s, %s := batch.Input[%s](e, n), batch.Output[%[4]s](e, n), batch.Permutation(e, n)", in, out, order, whole)
	from, to := pick(g, "#[i]", "#[i]", "#[i]/2", "i", "n-1-i"), pick(g, "#[i]", "#[i]", "i")
	if g.takeRisk() {
		from = "#[i]+1"
	}
	g.line("if _ = %s; %s {", order, g.mostlyTrue())
	g.line("%s := %s[%s]", v, in, strings.Replace(from, "#", order, 1))
	for _, field := range fields {
		if g.chance(40) {
			g.line("%s\n%s += %s", g.fold(v+field, types[field]), v+field, g.constant(types[field]))
		}
	}
	place := fmt.Sprintf("%s[%s]", out, strings.Replace(to, "#", order, 1))
	if g.chance(70) {
		g.line("%s = %s\n}", place, v)
		return true
	}
	for _, k := range g.rand.Perm(count)[:g.between(count-1, count)] {
		g.line("%s = %s", place+fields[k], v+fields[k])
	}
	g.line("}")
	return true
}

// updateByKey makes atomic updates whose order does not matter, to a table of any size.
func (g *generator) updateByKey() bool {
	if g.loops() > 0 {
		return false
	}
	t, update := pick(g, tFloat32, tFloat32, tInt32, tUint32, tInt), pick(g, "AtomicAdd", "AtomicAdd", "AtomicMin", "AtomicMax")
	maker := "Many"
	if t.bits == 64 { // an add is the one 64-bit atomic that every device has
		update = "AtomicAdd"
	} else if t.class == floating && update == "AtomicAdd" {
		maker = "Exact"
	}
	table, keys, values, size := g.name("tally"), g.name("keys"), g.name("in"), pick(g, 1, 3, 16, 256, 5000, 70_000)
	g.capture("%s, %s := batch.Compared(e, batch.%s[%s](e, %d)), batch.%[3]s[%[4]s](e, n)", table, values, maker, t, size)
	if g.takeRisk() {
		size++
	}
	g.capture("%s := batch.Keys(e, n, %d)", keys, size)
	for range g.between(1, 2) {
		g.line("if %s {\nthrong.%s(&%s[%s[%s]], %s[i])\n}", g.mostlyTrue(), update, table, keys, pick(g, "i", "i", "i/w"), values)
	}
	return true
}

func (g *generator) mostlyTrue() string {
	if g.chance(65) {
		return "true"
	}
	return g.rarely(2)
}

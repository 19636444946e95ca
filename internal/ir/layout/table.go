package layout

// A Table numbers types so that they can be stored, cycles and all.
type Table struct {
	types []*Type
	index map[*Type]int
}

// Add returns t's number in the table, which is never 0.
func (tab *Table) Add(t *Type) int {
	if n, ok := tab.index[t]; ok || t == nil {
		return n
	}
	if tab.index == nil {
		tab.index = map[*Type]int{}
	}
	tab.types = append(tab.types, t)
	tab.index[t] = len(tab.types)
	tab.Add(t.Elem)
	for _, f := range t.Fields {
		tab.Add(f.Type)
	}
	return tab.index[t]
}

// Type is the inverse of Add.
func (tab *Table) Type(n int) *Type {
	if n == 0 {
		return nil
	}
	return tab.types[n-1]
}

// Types lists them by their numbers, from 1.
func (tab *Table) Types() []*Type { return tab.types }

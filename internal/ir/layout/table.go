package layout

import "encoding/json"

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

type storedType struct {
	*Type
	Elem   int           `json:",omitempty"`
	Fields []storedField `json:",omitempty"`
}

type storedField struct {
	Name   string
	Offset int64
	Type   int
}

// MarshalJSON stores the table with numbers in place of pointers.
func (tab *Table) MarshalJSON() ([]byte, error) {
	list := make([]storedType, len(tab.types))
	for i, t := range tab.types {
		list[i] = storedType{Type: t, Elem: tab.index[t.Elem]}
		for _, f := range t.Fields {
			list[i].Fields = append(list[i].Fields, storedField{f.Name, f.Offset, tab.index[f.Type]})
		}
	}
	return json.Marshal(list)
}

// UnmarshalJSON is the inverse of MarshalJSON.
func (tab *Table) UnmarshalJSON(data []byte) error {
	var list []storedType
	if err := json.Unmarshal(data, &list); err != nil {
		return err
	}
	for _, s := range list {
		tab.types = append(tab.types, s.Type)
	}
	for _, s := range list {
		s.Type.Elem = tab.Type(s.Elem)
		for _, f := range s.Fields {
			s.Type.Fields = append(s.Type.Fields, Field{f.Name, f.Offset, tab.Type(f.Type)})
		}
	}
	return nil
}

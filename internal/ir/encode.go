package ir

// A Program as a string. The first launch waits for it to be decoded, so that needs no
// reflection, and copies no text: a number ends in a space, and a text follows its length.

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/throng/throng/internal/ir/layout"
)

// Encode returns what a binary carries.
func (p *Program) Encode() string {
	c := &codec{}
	c.program(p)
	return c.out.String()
}

// DecodeProgram is the inverse of Encode.
func DecodeProgram(text string) (*Program, error) {
	c, p := &codec{decodes: true, in: text}, &Program{Layouts: &layout.Table{}}
	if c.program(p); c.damaged || c.in != "" {
		return nil, errors.New("ir: not an encoded program")
	}
	return p, nil
}

// A codec goes either way, so that the format is written down once.
type codec struct {
	decodes, damaged bool
	in               string
	out              strings.Builder
}

func (c *codec) program(p *Program) {
	entries(c, &p.Funcs, c.text, c.text)
	entries(c, &p.Float32, c.text, c.text)
	entries(c, &p.Types, c.text, pointee(func(t *TypeInfo) {
		number(c, &t.Layout)
		c.text(&t.Key)
		c.text(&t.Spelling)
		c.text(&t.Signature)
		entries(c, &t.Methods, c.text, c.text)
		elements(c, &t.Implements, c.text)
	}))
	entries(c, &p.Sites, func(site *int) { number(c, site) }, func(instances *[]Instance) {
		elements(c, instances, func(i *Instance) {
			c.text(&i.Func)
			elements(c, &i.Captures, c.text)
			elements(c, &i.TypeArgs, c.text)
		})
	})
	entries(c, &p.Constants, c.text, pointee(func(k *Constant) {
		c.bytes(&k.Data)
		entries(c, &k.Pointers, func(offset *int64) { number(c, offset) }, c.text)
	}))
	elements(c, &p.Shared, func(v *Variable) {
		c.text(&v.Name)
		number(c, &v.Layout)
	})
	c.layouts(p.Layouts)
}

func (c *codec) layouts(table *layout.Table) {
	types := table.Types()
	elements(c, &types, pointee(func(*layout.Type) {}))
	reference := func(t **layout.Type) {
		if n := c.count(table.Add(*t), len(types)); n > 0 && c.decodes {
			*t = types[n-1]
		}
	}
	for _, t := range types {
		number(c, &t.Kind)
		c.text(&t.Name)
		c.text(&t.Named)
		number(c, &t.Size)
		number(c, &t.Len)
		reference(&t.Elem)
		elements(c, &t.Fields, func(f *layout.Field) {
			c.text(&f.Name)
			number(c, &f.Offset)
			reference(&f.Type)
		})
	}
	// They are added in the same order as at first, and so get the same numbers.
	for _, t := range types {
		table.Add(t)
	}
}

func number[T int | int64 | reflect.Kind](c *codec, n *T) {
	if !c.decodes {
		c.out.WriteString(strconv.FormatInt(int64(*n), 10) + " ")
		return
	}
	digits, rest, found := strings.Cut(c.in, " ")
	x, err := strconv.ParseInt(digits, 10, 64)
	*n, c.in, c.damaged = T(x), rest, c.damaged || !found || err != nil
}

// count encodes n, or decodes a number up to most.
func (c *codec) count(n, most int) int {
	if number(c, &n); c.decodes && (c.damaged || n < 0 || n > most) {
		n, c.damaged = 0, true
	}
	return n
}

func (c *codec) text(s *string) {
	switch n := c.count(len(*s), len(c.in)); {
	case !c.decodes:
		c.out.WriteString(*s)
	case n > len(c.in):
		c.damaged = true
	default:
		*s, c.in = c.in[:n], c.in[n:]
	}
}

func (c *codec) bytes(data *[]byte) {
	text := string(*data)
	if c.text(&text); c.decodes {
		*data = []byte(text)
	}
}

func pointee[T any](each func(*T)) func(**T) {
	return func(p **T) {
		if *p == nil {
			*p = new(T)
		}
		each(*p)
	}
}

func elements[T any](c *codec, list *[]T, each func(*T)) {
	if n := c.count(len(*list), len(c.in)); c.decodes && n > 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		each(&(*list)[i])
	}
}

func entries[K cmp.Ordered, V any](c *codec, m *map[K]V, key func(*K), value func(*V)) {
	keys := slices.Sorted(maps.Keys(*m))
	if elements(c, &keys, key); c.decodes && len(keys) > 0 {
		*m = make(map[K]V, len(keys))
	}
	for _, k := range keys {
		v := (*m)[k]
		if value(&v); c.decodes {
			(*m)[k] = v
		}
	}
}

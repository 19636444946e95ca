// This file remembers results for the life of the process.

package cache

import "sync"

// A Memo remembers what has succeeded. Unlike sync.OnceValues it forgets a
// failure, whose cause may pass. The zero value is empty.
type Memo[K comparable, V any] struct{ entries sync.Map }

type memoEntry[V any] struct {
	sync.Mutex
	value V
	known bool
}

// Do returns the value for a key, and calls compute if there is none yet. Calls for one key take turns.
func (m *Memo[K, V]) Do(key K, compute func() (V, error)) (V, error) {
	found, _ := m.entries.LoadOrStore(key, new(memoEntry[V]))
	e := found.(*memoEntry[V])
	e.Lock()
	defer e.Unlock()
	if e.known {
		return e.value, nil
	}
	value, err := compute()
	if err == nil {
		e.value, e.known = value, true
	}
	return value, err
}

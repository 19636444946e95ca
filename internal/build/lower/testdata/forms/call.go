package forms

type shape interface{ area() int }

type square int

func (s square) area() int { return int(s * s) }

func closure(n int) func() int { return func() int { return n } }

func funcValue(f func(int) int) (func(int) int, int) { return branches, f(1) }

func boxes(s square) shape { return s }

func invokes(s shape) int { return s.area() }

func asserts(s shape) square { return s.(square) }

func twice[T int32 | float32](x T) T { return x + x }

func instances(n int32, f float32) (int32, float32) { return twice(n), twice(f) }

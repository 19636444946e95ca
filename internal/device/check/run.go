package check

// Running a grid, gang by gang. A gang is a group if the kernel has barriers or
// shared memory, and otherwise threads that follow each other, x fastest.

import (
	"github.com/throng/throng/internal/device/backend"
	"github.com/throng/throng/internal/ir"
)

// An interpreter is a compiled kernel with the state of its launch, which belongs to the device's lock.
type interpreter struct {
	*device
	f       *ir.Func
	grouped bool
	lanes   []lane // all of a gang's
	params  []column
	body    step

	areas                   []*area // by root
	sharedBytes, localBytes int64
	shadows                 []*shadow
	accesses                []*ir.Instr // by the number of their site

	launch  *backend.Launch
	gang    int
	threads [][3]int // by lane
	failure *backend.Failure
}

func (p *interpreter) Run(l *backend.Launch) (*backend.Failure, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.launch, p.failure = l, nil
	for i, c := range p.params {
		c.fill(p.f.Params[i].Type, l.Params[i])
	}
	p.bind()
	defer p.unbind()

	p.clock.startLaunch()
	left := l.Size[0] * l.Size[1] * l.Size[2]
	for p.gang = 0; left > 0 && p.failure == nil && !p.interrupted(); p.gang++ {
		active := p.lanes[:min(left, len(p.lanes))]
		p.findThreads(len(active))
		clear(p.locals[:p.sharedBytes])
		p.clock.startGang(len(p.lanes))
		p.body(active)
		left -= len(active)
	}
	if p.failure == interruption {
		return nil, l.Context.Err()
	}
	return p.failure, nil
}

// interruption stops a launch in the way that a failure does.
var interruption = new(backend.Failure)

// interrupted polls the launch's context, and stops the launch if that is cancelled.
func (p *interpreter) interrupted() bool {
	if ctx := p.launch.Context; ctx == nil || ctx.Err() == nil {
		return false
	}
	p.failure = interruption
	return true
}

// unflatten returns the nth index of a box.
func unflatten(n int, size [3]int) [3]int {
	return [3]int{n % size[0], n / size[0] % size[1], n / size[0] / size[1]}
}

// thread returns the index of a lane of a gang.
func (p *interpreter) thread(gang int, i lane) [3]int {
	size, group := p.launch.Size, p.launch.Group
	if !p.grouped {
		return unflatten(gang*len(p.lanes)+int(i), size)
	}
	g, t := unflatten(gang, [3]int{size[0] / group[0], size[1] / group[1]}), unflatten(int(i), group)
	return [3]int{g[0]*group[0] + t[0], g[1]*group[1] + t[1], g[2]*group[2] + t[2]}
}

// findThreads is thread for the first n lanes of the running gang. It divides only where a row starts.
func (p *interpreter) findThreads(n int) {
	p.threads = p.threads[:0]
	for len(p.threads) < n {
		t := p.thread(p.gang, lane(len(p.threads)))
		row := min(p.launch.Size[0]-t[0], n-len(p.threads))
		if p.grouped {
			row = p.launch.Group[0]
		}
		for x := range row {
			p.threads = append(p.threads, [3]int{t[0] + x, t[1], t[2]})
		}
	}
}

// index compiles an operation that tells a thread where it is.
func (p *interpreter) index(op ir.Op, axis int64, d column) step {
	return func(active []lane) []lane {
		threads, group := p.threads, p.launch.Group[axis]
		switch op {
		case ir.ThreadID:
			for _, i := range active {
				d[i] = int64(threads[i][axis])
			}
		case ir.LocalID:
			for _, i := range active {
				d[i] = int64(threads[i][axis] % group)
			}
		case ir.GroupID:
			for _, i := range active {
				d[i] = int64(threads[i][axis] / group)
			}
		default:
			d.fill(ir.I64, int64(p.launch.Size[axis]))
		}
		return active
	}
}

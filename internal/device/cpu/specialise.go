package cpu

// CompilesQuickly makes the device a backend.Specialiser. A C compiler takes a hundred times as long.
func (d *device) CompilesQuickly() bool { return d.route.identity == nativeVersion }

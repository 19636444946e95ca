package cpu

import (
	"fmt"
	"os"
	"sync"
)

// lastCache returns the bytes in the processor's last cache. Only Linux tells, and elsewhere it is taken to be large.
var lastCache = sync.OnceValue(func() int64 {
	kibibytes := int64(64 << 10)
	if text, err := os.ReadFile("/sys/devices/system/cpu/cpu0/cache/index3/size"); err == nil {
		_, _ = fmt.Sscanf(string(text), "%dK", &kibibytes) // the guess stands if this fails
	}
	return kibibytes << 10
})

package main

func mix0(x int) int { return out[x&3]*x + 1 }
func mix1(x int) int { return mix0(mix0(mix0(mix0(mix0(mix0(mix0(mix0(x)))))))) }
func mix2(x int) int { return mix1(mix1(mix1(mix1(mix1(mix1(mix1(mix1(x)))))))) }
func mix3(x int) int { return mix2(mix2(mix2(mix2(mix2(mix2(mix2(mix2(x)))))))) }
func mix4(x int) int { return mix3(mix3(mix3(mix3(mix3(mix3(mix3(mix3(x)))))))) }
func mix5(x int) int { return mix4(mix4(mix4(mix4(mix4(mix4(mix4(mix4(x)))))))) }
func mix6(x int) int { return mix5(mix5(mix5(mix5(mix5(mix5(mix5(mix5(x)))))))) }
func mix7(x int) int { return mix6(mix6(mix6(mix6(mix6(mix6(mix6(mix6(x)))))))) }
func mix8(x int) int { return mix7(mix7(mix7(mix7(mix7(mix7(mix7(mix7(x)))))))) }

func limits() {
	try(dev.For(4, func(i int) {
		var small [8]int
		var large [1 << 16]int // want 7: have 524352 bytes of local variables: the limit for a thread is 524288
		small[i], large[i] = 1, 2
		out[i] = small[out[i]&7] + large[out[i]&7]
	}))
	try(dev.For(4, func(i int) {
		vast := make([]byte, 1<<40) // want 15: have 1099511627776 bytes of local variables: the limit for a thread is 524288
		out[i] = int(vast[i])
	}))
	try(dev.For(4, func(i int) { out[i] = mix8(i) })) // want 17: have more than 50000 operations once its calls are inlined
}

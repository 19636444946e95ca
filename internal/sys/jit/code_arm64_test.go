package jit

import "slices"

// exercise does what an errand says, and then clobbers the registers that Go or C would keep.
var exercise = slices.Concat(instructions(
	0xf9400401, // ldr x1, [x0, #frame]
	0xcb2163ff, // sub sp, sp, x1
	0xf1002021, // 1: subs x1, x1, #8
	0xf8216be0, // str x0, [sp, x1]
	0x54ffffc1, // b.ne 1b
	0xf9400801, // ldr x1, [x0, #calls]
	0x91000421, // add x1, x1, #1
	0xf9000801, // str x1, [x0, #calls]
	0xc8dffc01, // 2: ldar x1, [x0, #hold]
	0xb5ffffe1, // cbnz x1, 2b
	0xf9400401, // ldr x1, [x0, #frame]
	0xd1002021, // 3: sub x1, x1, #8
	0xf8616be2, // ldr x2, [sp, x1]
	0xeb00005f, // cmp x2, x0
	0x54000040, // b.eq 4f
	0xf9000c00, // str x0, [x0, #damage]
	0xb5ffff61, // 4: cbnz x1, 3b
	0xf9400401, // ldr x1, [x0, #frame]
	0x8b2163ff, // add sp, sp, x1
), clobbers(), instructions(0xd65f03c0)) // ret

func clobbers() (code []byte) {
	for r := range uint32(28) {
		if r != 18 {
			code = append(code, instructions(0xd2800020|r)...) // mov xr, #1
		}
	}
	return code
}

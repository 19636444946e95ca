#include "go_asm.h"
#include "textflag.h"

// Having a frame saves BP. The caller of an ABI0 function restores R14 and X15.
TEXT ·call(SB), NOSPLIT, $8-32
	MOVQ thunk+0(FP), AX
	MOVQ argument+8(FP), DI
	MOVQ stack+16(FP), SI
	MOVQ entry+24(FP), DX
	CALL AX
	MOVQ stack+16(FP), SI
	MOVL $0, saveArea_busy(SI)
	RET

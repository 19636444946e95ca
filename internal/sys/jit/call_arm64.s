#include "go_asm.h"
#include "textflag.h"

TEXT ·call(SB), NOSPLIT, $0-32
	MOVD thunk+0(FP), R3
	MOVD argument+8(FP), R0
	MOVD stack+16(FP), R1
	MOVD entry+24(FP), R2
	CALL (R3)
	MOVD stack+16(FP), R1
	ADD  $saveArea_busy, R1
	STLRW ZR, (R1)
	RET

// No cache has a shorter line. macOS does not let a program read the true length from CTR_EL0.
#define LINE 16

TEXT ·flushInstructions(SB), NOSPLIT, $0-24
	MOVD memory_base+0(FP), R0
	MOVD memory_len+8(FP), R1
	ADD  R0, R1
	MOVD R0, R2

clean:
	DC   CVAU, R2
	ADD  $LINE, R2
	CMP  R1, R2
	BLO  clean
	DSB  $11 // ISH

invalidate:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  $LINE, R0
	CMP  R1, R0
	BLO  invalidate
	DSB  $11
	ISB  $15
	RET

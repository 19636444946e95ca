TEXT ·Pause(SB), $0-0
	RET

#include "textflag.h"

#define SPREAD(to) \
	IMULL   $0x01010101, AX \
	MOVL    AX, to         \
	PSHUFD  $0, to, to

#define PAIRS(offset, mask) \
	MOVOU    offset(SI)(CX*1), X2 \
	MOVOU    offset(DI)(CX*1), X3 \
	POR      X4, X2               \
	POR      X4, X3               \
	PCMPEQB  X0, X2               \
	PCMPEQB  X1, X3               \
	PAND     X3, X2               \
	PMOVMSKB X2, mask

// func indexPairSSE2(a, b *byte, length int, x, y, mask byte) int
TEXT ·indexPairSSE2(SB), NOSPLIT, $0-40
	MOVQ a+0(FP), SI
	MOVQ b+8(FP), DI
	MOVQ length+16(FP), DX
	MOVBLZX x+24(FP), AX
	SPREAD(X0)
	MOVBLZX y+25(FP), AX
	SPREAD(X1)
	MOVBLZX mask+26(FP), AX
	SPREAD(X4)
	XORQ CX, CX

loop:
	PAIRS(0, AX)
	PAIRS(16, BX)
	SHLL $16, BX
	ORL  BX, AX
	JNZ  found
	ADDQ $32, CX
	CMPQ CX, DX
	JB   loop
	MOVQ DX, ret+32(FP)
	RET

found:
	BSFL AX, AX
	ADDQ AX, CX
	MOVQ CX, ret+32(FP)
	RET

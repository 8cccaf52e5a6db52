#include "textflag.h"

#define PAIRS(offset, to) \
	VPOR     offset(SI)(CX*1), Y4, Y2 \
	VPOR     offset(DI)(CX*1), Y4, Y3 \
	VPCMPEQB Y0, Y2, Y2               \
	VPCMPEQB Y1, Y3, Y3               \
	VPAND    Y3, Y2, to

// func indexPairAVX2(a, b *byte, length int, x, y, mask byte) int
TEXT ·indexPairAVX2(SB), NOSPLIT, $0-40
	MOVQ         a+0(FP), SI
	MOVQ         b+8(FP), DI
	MOVQ         length+16(FP), DX
	LEAQ         x+24(FP), AX
	VPBROADCASTB (AX), Y0
	VPBROADCASTB 1(AX), Y1
	VPBROADCASTB 2(AX), Y4
	LEAQ         -64(DX), R8 // where the last block starts; it may overlap the one before
	XORQ         CX, CX

loop:
	PAIRS(0, Y5)
	PAIRS(32, Y6)
	VPOR      Y5, Y6, Y2
	VPMOVMSKB Y2, AX
	TESTL     AX, AX
	JNZ       found
	ADDQ      $64, CX
	CMPQ      CX, R8
	JBE       loop
	CMPQ      CX, DX
	JAE       done
	MOVQ      R8, CX
	JMP       loop

found:
	VPMOVMSKB Y5, AX
	VPMOVMSKB Y6, BX
	SHLQ      $32, BX
	ORQ       BX, AX
	BSFQ      AX, AX
	ADDQ      AX, CX

done:
	VZEROUPPER
	MOVQ CX, ret+32(FP)
	RET

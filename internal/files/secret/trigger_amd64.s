#include "textflag.h"

// GROUP adds to Z8 the buckets of one group that have all four bytes.
#define GROUP(n) \
	VPERMB     (n*256+0)(DI), Z0, Z4   \
	VPERMB     (n*256+64)(DI), Z1, Z5  \
	VPERMB     (n*256+128)(DI), Z2, Z6 \
	VPERMB     (n*256+192)(DI), Z3, Z7 \
	VPTERNLOGD $0x80, Z6, Z5, Z4       \
	VPTERNLOGD $0xf8, Z7, Z4, Z8

// func siftAVX512(text *byte, length int, s *sieve) int
TEXT ·siftAVX512(SB), NOSPLIT, $0-32
	MOVQ   text+0(FP), SI
	MOVQ   length+8(FP), DX
	MOVQ   s+16(FP), DI
	XORQ   CX, CX
	VPXORD Z8, Z8, Z8

loop:
	VMOVDQU8 0(SI)(CX*1), Z0
	VMOVDQU8 1(SI)(CX*1), Z1
	VMOVDQU8 2(SI)(CX*1), Z2
	VMOVDQU8 3(SI)(CX*1), Z3
	GROUP(0)
	GROUP(1)
	GROUP(2)
	GROUP(3)
	GROUP(4)
	GROUP(5)
	GROUP(6)
	GROUP(7)
	VPTESTMB Z8, Z8, K1
	KMOVQ    K1, AX
	TESTQ    AX, AX
	JNZ      found
	ADDQ     $64, CX
	CMPQ     CX, DX
	JB       loop
	JMP      done

found:
	BSFQ AX, AX
	ADDQ AX, CX

done:
	VZEROUPPER
	MOVQ CX, ret+24(FP)
	RET

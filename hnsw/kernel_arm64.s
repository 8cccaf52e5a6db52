//go:build !purego

#include "textflag.h"

// A graph's rows lie all over memory, so each is requested this many rows before its turn.
#define LOOKAHEAD 8

// NEON instructions that Go's assembler lacks. Operands are vector register numbers, the destination last.
#define SMULL_8H(m, n, d)  WORD $(0x0e20c000 | (m)<<16 | (n)<<5 | (d))
#define SMLAL2_8H(m, n, d) WORD $(0x4e208000 | (m)<<16 | (n)<<5 | (d))
#define SADALP_4S(n, d)    WORD $(0x4e606800 | (n)<<5 | (d))
#define UMAXV_4S(n, d)     WORD $(0x6eb0a800 | (n)<<5 | (d))
#define FMUL_4S(m, n, d)   WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define SCVTF_4S(n, d)     WORD $(0x4e21d800 | (n)<<5 | (d))
#define FCVTNS_4S(n, d)    WORD $(0x4e21a800 | (n)<<5 | (d))

// DOT16 adds the products of 16 pairs of codes to the four lanes of sum.
#define DOT16(a, b, scratch, sum) \
	SMULL_8H(a, b, scratch);  \
	SMLAL2_8H(a, b, scratch); \
	SADALP_4S(scratch, sum)

// ROUND4 multiplies four floats by V7 and rounds them to integers, ties to even.
#define ROUND4(v) \
	FMUL_4S(7, v, v); \
	FCVTNS_4S(v, v)

// func cosinesSIMD(out []float32, query, codes []int8, ids []uint32, scales []float32, queryScale float32)
TEXT ·cosinesSIMD(SB), NOSPLIT, $0-124
	MOVD out_base+0(FP), R0
	MOVD query_base+24(FP), R1
	MOVD query_len+32(FP), R2
	MOVD codes_base+48(FP), R3
	MOVD ids_base+72(FP), R4
	MOVD ids_len+80(FP), R5
	MOVD scales_base+96(FP), R11
	CBZ  R5, done

	FMOVS queryScale+120(FP), F24
	MOVD  ZR, R6

warmRow:
	MOVWU (R4)(R6<<2), R7
	ADD   R7<<2, R11, R9
	PRFM  (R9), PLDL1KEEP
	MADD  R2, R3, R7, R7
	MOVD  R2, R9

warmLine:
	PRFM (R7), PLDL1KEEP
	ADD  $64, R7
	SUBS $64, R9
	BNE  warmLine
	ADD  $1, R6
	CMP  R5, R6
	BHS  start
	CMP  $LOOKAHEAD, R6
	BLO  warmRow

start:
	MOVD ZR, R6

row:
	// R7 is this row. R8 is the row to request, or this one again near the end.
	ADD   $LOOKAHEAD, R6, R8
	CMP   R5, R8
	CSEL  LO, R8, R6, R8
	MOVWU (R4)(R8<<2), R8
	ADD   R8<<2, R11, R9
	PRFM  (R9), PLDL1KEEP
	MADD  R2, R3, R8, R8
	MOVWU (R4)(R6<<2), R7
	FMOVS (R11)(R7<<2), F25
	FMULS F24, F25
	MADD  R2, R3, R7, R7
	MOVD  R1, R10
	MOVD  R2, R9
	VMOVI $0, V20.B16
	VMOVI $0, V21.B16
	VMOVI $0, V22.B16
	VMOVI $0, V23.B16

line:
	PRFM   (R8), PLDL1KEEP
	ADD    $64, R8
	VLD1.P 64(R10), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R7), [V4.B16, V5.B16, V6.B16, V7.B16]
	DOT16(0, 4, 16, 20)
	DOT16(1, 5, 17, 21)
	DOT16(2, 6, 18, 22)
	DOT16(3, 7, 19, 23)
	SUBS   $64, R9
	BNE    line

	VADD   V21.S4, V20.S4, V20.S4
	VADD   V23.S4, V22.S4, V22.S4
	VADD   V22.S4, V20.S4, V20.S4
	VADDV  V20.S4, V20
	SCVTF_4S(20, 20)
	FMULS  F25, F20
	FMOVS  F20, (R0)(R6<<2)
	ADD    $1, R6
	CMP    R5, R6
	BLO    row

done:
	RET

// func maxMagnitudeSIMD(vector []float32) uint32
TEXT ·maxMagnitudeSIMD(SB), NOSPLIT, $0-28
	MOVD  vector_base+0(FP), R0
	MOVD  vector_len+8(FP), R1
	MOVW  $0x7fffffff, R2
	VDUP  R2, V7.S4 // Every bit but the sign
	VMOVI $0, V4.B16
	VMOVI $0, V5.B16

block:
	VLD1.P 32(R0), [V0.S4, V1.S4]
	VAND   V7.B16, V0.B16, V0.B16
	VAND   V7.B16, V1.B16, V1.B16
	VUMAX  V0.S4, V4.S4, V4.S4
	VUMAX  V1.S4, V5.S4, V5.S4
	SUBS   $8, R1
	BNE    block

	VUMAX V5.S4, V4.S4, V4.S4
	UMAXV_4S(4, 4)
	VMOV  V4.S[0], R2
	MOVW  R2, ret+24(FP)
	RET

// func scaleToCodesSIMD(codes []int8, vector []float32, factor float32)
TEXT ·scaleToCodesSIMD(SB), NOSPLIT, $0-52
	MOVD  codes_base+0(FP), R0
	MOVD  vector_base+24(FP), R1
	MOVD  vector_len+32(FP), R2
	FMOVS factor+48(FP), F7
	VDUP  V7.S[0], V7.S4

block:
	VLD1.P 64(R1), [V0.S4, V1.S4, V2.S4, V3.S4]
	ROUND4(0)
	ROUND4(1)
	ROUND4(2)
	ROUND4(3)

	// Keep the low byte of each integer.
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	SUBS   $16, R2
	BNE    block
	RET

// func prefetchLinks(first *uint32)
TEXT ·prefetchLinks(SB), NOSPLIT, $0-8
	MOVD first+0(FP), R0
	PRFM (R0), PLDL1KEEP
	PRFM 64(R0), PLDL1KEEP
	RET

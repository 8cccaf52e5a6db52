//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// NEON instructions that Go's assembler lacks. Operands are vector register numbers, the destination last.
#define FCVTL_4S(n, d)  WORD $(0x0e217800 | (n)<<5 | (d))
#define FCVTL2_4S(n, d) WORD $(0x4e217800 | (n)<<5 | (d))
#define SXTL_8H(n, d)   WORD $(0x0f08a400 | (n)<<5 | (d))
#define SXTL2_8H(n, d)  WORD $(0x4f08a400 | (n)<<5 | (d))
#define SXTL_4S(n, d)   WORD $(0x0f10a400 | (n)<<5 | (d))
#define SXTL2_4S(n, d)  WORD $(0x4f10a400 | (n)<<5 | (d))
#define SCVTF_4S(n, d)  WORD $(0x4e21d800 | (n)<<5 | (d))

// Each of these reads the next 16 elements at R7 into V0 to V3, as floats.
#define LOAD_FLOAT32 VLD1.P 64(R7), [V0.S4, V1.S4, V2.S4, V3.S4]

#define LOAD_FLOAT16 \
	VLD1.P 32(R7), [V4.H8, V5.H8];                                 \
	FCVTL_4S(4, 0); FCVTL2_4S(4, 1); FCVTL_4S(5, 2); FCVTL2_4S(5, 3)

#define LOAD_INT8 \
	VLD1.P 16(R7), [V6.B16];                                      \
	SXTL_8H(6, 4); SXTL2_8H(6, 5);                                \
	SXTL_4S(4, 0); SXTL2_4S(4, 1); SXTL_4S(5, 2); SXTL2_4S(5, 3); \
	SCVTF_4S(0, 0); SCVTF_4S(1, 1); SCVTF_4S(2, 2); SCVTF_4S(3, 3)

#define ZERO(a, b, c, d)  VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16
#define STORE(a, b, c, d) VST1.P [a.S4, b.S4, c.S4, d.S4], 64(R0)

// ACCUMULATE adds V0 to V3, times V7, to four registers.
#define ACCUMULATE(a, b, c, d) \
	VFMLA V0.S4, V7.S4, a.S4; VFMLA V1.S4, V7.S4, b.S4; VFMLA V2.S4, V7.S4, c.S4; VFMLA V3.S4, V7.S4, d.S4

#define EACH(DO) DO(V16, V17, V18, V19); DO(V20, V21, V22, V23); DO(V24, V25, V26, V27); DO(V28, V29, V30, V31)

// SUM goes through the terms once for each block of 64 columns, which takes size bytes of a row. R0 and R1 are the
// sums still to write, R2 and R3 the terms, and R4 is the block's offset in a row.
#define SUM(LOAD, size) \
	MOVD  ZR, R4;                         \
block:                                    \
	EACH(ZERO);                           \
	MOVD  R2, R5;                         \
	MOVD  R3, R6;                         \
row:                                      \
	MOVD  term_row(R5), R7;               \
	ADD   R4, R7;                         \
	FMOVS term_factor(R5), F7;            \
	VDUP  V7.S[0], V7.S4;                 \
	LOAD; ACCUMULATE(V16, V17, V18, V19); \
	LOAD; ACCUMULATE(V20, V21, V22, V23); \
	LOAD; ACCUMULATE(V24, V25, V26, V27); \
	LOAD; ACCUMULATE(V28, V29, V30, V31); \
	ADD   $term__size, R5;                \
	SUBS  $1, R6;                         \
	BNE   row;                            \
	EACH(STORE);                          \
	ADD   $size, R4;                      \
	SUBS  $const_blockColumns, R1;        \
	BNE   block;                          \
	RET

#define ARGUMENTS \
	MOVD sum_base+0(FP), R0;    \
	MOVD sum_len+8(FP), R1;     \
	MOVD terms_base+24(FP), R2; \
	MOVD terms_len+32(FP), R3

// func sumFloat32(sum []float32, terms []term)
TEXT ·sumFloat32(SB), NOSPLIT, $0-48
	ARGUMENTS
	SUM(LOAD_FLOAT32, 256)

// func sumFloat16(sum []float32, terms []term)
TEXT ·sumFloat16(SB), NOSPLIT, $0-48
	ARGUMENTS
	SUM(LOAD_FLOAT16, 128)

// func sumInt8(sum []float32, terms []term)
TEXT ·sumInt8(SB), NOSPLIT, $0-48
	ARGUMENTS
	SUM(LOAD_INT8, 64)

//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

#define FOUR(F, a) F(a); F(a+1); F(a+2); F(a+3)
#define SIXTEEN(F) FOUR(F, 0); FOUR(F, 4); FOUR(F, 8); FOUR(F, 12)
#define WITHIN(x) LOAD(x, 1, x); SWAP_LANES(16, x); ADD_PRODUCT(16, x, 17); SWAP_HALVES(x, 16); ADD_PRODUCT(x, 16, 18)
#define BUTTERFLY(a, b) MINUS(16, a, b); PLUS(a, a, b); COPY(b, 16)

// ACROSS takes two steps of the transform, over four registers that are step apart.
#define ACROSS(a, step) \
	BUTTERFLY(a, a+step); BUTTERFLY(a+2*step, a+3*step); BUTTERFLY(a, a+2*step); BUTTERFLY(a+step, a+3*step)
#define KEEP(x) STORE(x, 0, x); MAGNITUDE(x, x); HIGHER(19, 19, x)

TEXT ·spreadSIMD(SB), NOSPLIT, $0-52
	MOVD out_base+0(FP), R0
	MOVD in_base+24(FP), R1
	MOVD in_len+32(FP), R2
	MOVD $·signs(SB), R3
	LOAD(17, 3, 0); LOAD(18, 3, 2); ZERO(19)

loop:
	SIXTEEN(WITHIN)
	ACROSS(0, 1); ACROSS(4, 1); ACROSS(8, 1); ACROSS(12, 1)
	ACROSS(0, 4); ACROSS(1, 4); ACROSS(2, 4); ACROSS(3, 4)
	SIXTEEN(KEEP)
	ADD   $256, R0
	ADD   $256, R1
	SUBS  $64, R2
	BNE   loop
	HIGHEST(0, 19)
	FMOVS F0, largest+48(FP)
	RET

#define ROUND(x) LOAD(x, 1, x); TIMES(x, x, 4); TO_INTEGER(x, x)

// The tiles here take signed bytes, so flip is 0.
TEXT ·roundSIMD(SB), NOSPLIT, $0-56
	MOVD  out_base+0(FP), R0
	MOVD  in_base+24(FP), R1
	MOVD  in_len+32(FP), R2
	FMOVS factor+48(FP), F4
	VDUP  V4.S[0], V4.S4

loop:
	FOUR(ROUND, 0)
	VUZP1  V1.H8, V0.H8, V0.H8
	VUZP1  V3.H8, V2.H8, V2.H8
	VUZP1  V2.B16, V0.B16, V0.B16
	VST1.P [V0.B16], 16(R0)
	ADD    $64, R1
	SUBS   $16, R2
	BNE    loop
	RET

// CONSTANTS fills V16 to V26.
#define CONSTANTS \
	MOVD $·constants(SB), R7; VLD4R.P 16(R7), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VLD4R.P 16(R7), [V20.S4, V21.S4, V22.S4, V23.S4]; VLD3R (R7), [V24.S4, V25.S4, V26.S4]

// EXP2 sets V1 to 2 to the power of V0: a polynomial of the fraction, with the whole part added to its exponent.
#define EXP2 \
	HIGHER(0, 0, 21); TO_INTEGER(2, 0); TO_FLOAT(1, 2); MINUS(0, 0, 1); \
	COPY(3, 19); ADD_PRODUCT(3, 20, 0); COPY(1, 18); ADD_PRODUCT(1, 3, 0); \
	COPY(3, 17); ADD_PRODUCT(3, 1, 0); COPY(1, 16); ADD_PRODUCT(1, 3, 0); \
	VSHL $23, V2.S4, V2.S4; VADD V2.S4, V1.S4, V1.S4
#define BEGIN(at) LOAD(8+at, 0, at); ZERO(12+at)
#define RAISE(at) LOAD(0, 4, at); HIGHER(8+at, 8+at, 0)
#define EXPONENTIAL(at) LOAD(0, 4, at); MINUS(0, 0, 8+at); EXP2; STORE(1, 4, at); PLUS(12+at, 12+at, 1)

// This takes half of the lanes at a time.
TEXT ·exponentialsSIMD(SB), NOSPLIT, $0-32
	MOVD scores_base+0(FP), R0
	MOVD scores_len+8(FP), R1
	MOVD sums+24(FP), R2
	ADD  R1<<2, R0, R1
	MOVD $2, R3
	CONSTANTS

half:
	FOUR(BEGIN, 0)
	MOVD R0, R4

highest:
	FOUR(RAISE, 0)
	ADD  $128, R4
	CMP  R1, R4
	BLO  highest
	MOVD R0, R4

powers:
	FOUR(EXPONENTIAL, 0)
	ADD    $128, R4
	CMP    R1, R4
	BLO    powers
	VST1.P [V12.S4, V13.S4, V14.S4, V15.S4], 64(R2)
	ADD    $64, R0
	SUBS   $1, R3
	BNE    half
	RET

TEXT ·geluSIMD(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	MOVD gate_base+24(FP), R1
	CONSTANTS

loop:
	LOAD(4, 0, 0); TIMES(1, 4, 4); LOWER(1, 1, 25)
	COPY(2, 23); ADD_PRODUCT(2, 24, 1); COPY(0, 22); ADD_PRODUCT(0, 2, 1); TIMES(0, 0, 4); LOWER(0, 0, 26)
	EXP2
	VLD1.P 16(R1), [V5.S4]
	PLUS(1, 1, 16); TIMES(4, 4, 5); OVER(4, 4, 1)
	VST1.P [V4.S4], 16(R0)
	SUBS   $4, R2
	BNE    loop
	RET

TEXT ·addSIMD(SB), NOSPLIT, $0-56
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R2
	MOVD y_base+24(FP), R1
	ZERO(0); ZERO(1)

loop:
	VLD1.P 16(R1), [V3.S4]
	LOAD(2, 0, 0); PLUS(2, 2, 3); PLUS(0, 0, 2); ADD_PRODUCT(1, 2, 2)
	VST1.P [V2.S4], 16(R0)
	SUBS   $4, R2
	BNE    loop
	PAIR_SUMS(0, 0); PAIR_SUMS(0, 0); PAIR_SUMS(1, 1); PAIR_SUMS(1, 1)
	FMOVS  F0, sum+48(FP)
	FMOVS  F1, squares+52(FP)
	RET

TEXT ·rescaleSIMD(SB), NOSPLIT, $0-104
	MOVD  out_base+0(FP), R0
	MOVD  out_len+8(FP), R4
	MOVD  x_base+24(FP), R1
	MOVD  weights_base+48(FP), R2
	MOVD  biases_base+72(FP), R3
	FMOVS mean+96(FP), F4
	FMOVS factor+100(FP), F5
	VDUP  V4.S[0], V4.S4
	VDUP  V5.S[0], V5.S4

loop:
	VLD1.P 16(R1), [V0.S4]
	VLD1.P 16(R2), [V1.S4]
	VLD1.P 16(R3), [V2.S4]
	MINUS(0, 0, 4); TIMES(1, 1, 5); ADD_PRODUCT(2, 0, 1)
	VST1.P [V2.S4], 16(R0)
	SUBS   $4, R4
	BNE    loop
	RET

TEXT ·turnSIMD(SB), NOSPLIT, $0-48
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R6
	MOVD angles_len+32(FP), R5
	ADD  R6<<2, R0, R6
	LSL  $1, R5                // the bytes of half a head

head:
	MOVD angles_base+24(FP), R2
	ADD  R5, R2, R3
	ADD  R5, R0, R1
	MOVD R5, R4

pairs:
	VLD1.P 16(R2), [V2.S4]
	VLD1.P 16(R3), [V3.S4]
	LOAD(0, 0, 0); LOAD(1, 1, 0)
	TIMES(4, 0, 2); SUB_PRODUCT(4, 1, 3); TIMES(5, 1, 2); ADD_PRODUCT(5, 0, 3)
	VST1.P [V4.S4], 16(R0)
	VST1.P [V5.S4], 16(R1)
	SUBS   $16, R4
	BNE    pairs
	MOVD   R1, R0
	CMP    R6, R0
	BLO    head
	RET

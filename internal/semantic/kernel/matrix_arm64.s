//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"

#define ZERO4(a) ZERO(a); ZERO(a+1); ZERO(a+2); ZERO(a+3)

// FINISH turns sums into outputs, with the trailer at R5 and the row's scale in V4.
#define FINISH(sums, at) \
	TO_FLOAT(sums, sums); LOAD(5, 5, 4+at); TIMES(sums, sums, 5); LOAD(5, 5, 8+at); ADD_PRODUCT(5, sums, 4); STORE(5, 0, at)
#define FINISH_ROW(a) VLD1R.P 4(R4), [V4.S4]; FINISH(a, 0); FINISH(a+1, 1); FINISH(a+2, 2); FINISH(a+3, 3); ADD R1<<2, R0
#define ROW(DOT, input, a) VLD1R.P 4(input), [V4.S4]; DOT(a, 0, 4); DOT(a+1, 1, 4); DOT(a+2, 2, 4); DOT(a+3, 3, 4)

// The rows' sums are in V8 to V31.
#define TILE(DOT) \
	MOVD out_base+0(FP), R0; MOVD stride+24(FP), R1; MOVD in_base+32(FP), R6; MOVD depth+56(FP), R3; \
	MOVD scales_base+64(FP), R4; MOVD panels_base+88(FP), R5; \
	ADD R3, R6, R7; ADD R3, R7, R8; ADD R3, R8, R9; ADD R3, R9, R10; ADD R3, R10, R11; \
	ZERO4(8); ZERO4(12); ZERO4(16); ZERO4(20); ZERO4(24); ZERO4(28); \
loop: \
	VLD1.P 64(R5), [V0.B16, V1.B16, V2.B16, V3.B16]; \
	ROW(DOT, R6, 8); ROW(DOT, R7, 12); ROW(DOT, R8, 16); ROW(DOT, R9, 20); ROW(DOT, R10, 24); ROW(DOT, R11, 28); \
	SUBS $4, R3; BNE loop; \
	FINISH_ROW(8); FINISH_ROW(12); FINISH_ROW(16); FINISH_ROW(20); FINISH_ROW(24); FINISH_ROW(28)

// No byte is -128, so a pair of products fits 16 bits.
#define DOT_IN_STEPS(d, n, m) LOW_PRODUCTS(5, n, m); HIGH_PRODUCTS(6, n, m); SHORT_PAIRS(5, 5, 6); ADD_SHORT_PAIRS(d, 5)

TEXT ·tileNEON(SB), NOSPLIT, $0-112
	TILE(DOT_IN_STEPS)
	RET

TEXT ·tileDot(SB), NOSPLIT, $0-112
	TILE(DOT_BYTES)
	RET

#define MULTIPLY(input, a) \
	VLD1R (input), [V4.S4]; ADD R3<<2, input; \
	ADD_PRODUCT(a, 0, 4); ADD_PRODUCT(a+1, 1, 4); ADD_PRODUCT(a+2, 2, 4); ADD_PRODUCT(a+3, 3, 4)
#define PUT(a) STORE(a, 0, 0); STORE(a+1, 0, 1); STORE(a+2, 0, 2); STORE(a+3, 0, 3); ADD $128, R0

TEXT ·quarterSIMD(SB), NOSPLIT, $0-48
	MOVD out+0(FP), R0
	MOVD a+8(FP), R6
	MOVD rowStep+16(FP), R2
	MOVD depthStep+24(FP), R3
	MOVD b+32(FP), R4
	MOVD depth+40(FP), R5
	ADD  R2<<2, R6, R7
	ADD  R2<<2, R7, R8
	ADD  R2<<2, R8, R9
	ZERO4(8); ZERO4(12); ZERO4(16); ZERO4(20)

loop:
	VLD1 (R4), [V0.S4, V1.S4, V2.S4, V3.S4]
	ADD  $128, R4
	MULTIPLY(R6, 8); MULTIPLY(R7, 12); MULTIPLY(R8, 16); MULTIPLY(R9, 20)
	SUBS $1, R5
	BNE  loop
	PUT(8); PUT(12); PUT(16); PUT(20)
	RET

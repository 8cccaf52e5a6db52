//go:build !purego

#include "textflag.h"

// Rows 0 to 2 of the input start at SI, and 3 to 5 at R9, DX apart. CX counts down the depth, and BX is in the panel.
#define ARGUMENTS \
	MOVQ out_base+0(FP), DI; MOVQ stride+24(FP), R8; MOVQ in_base+32(FP), SI; MOVQ depth+56(FP), DX; \
	MOVQ scales_base+64(FP), AX; MOVQ panels_base+88(FP), BX; \
	LEAQ (SI)(DX*2), R9; ADDQ DX, R9; MOVQ DX, CX

#define ADVANCE ADDQ $4, SI; ADDQ $4, R9; ADDQ $64, BX; SUBQ $4, CX
#define NEXT_ROW ADDQ $4, AX; LEAQ (DI)(R8*4), DI

// FINISH turns sums into outputs, given the offset of their columns in a trailer and in the row.
#define FINISH(sums, scale, trailer, column, at) \
	VCVTDQ2PS sums, sums; VMULPS (64+column)(trailer), sums, sums; \
	VFMADD213PS (128+column)(trailer), scale, sums; VMOVUPS sums, at(DI)

#define STORE2(a, b) VBROADCASTSS (AX), Y12; FINISH(a, Y12, BX, 0, 0); FINISH(b, Y12, BX, 32, 32); NEXT_ROW
#define EACH_PAIR(F) F(Y0, Y1); F(Y2, Y3); F(Y4, Y5); F(Y6, Y7); F(Y8, Y9); F(Y10, Y11)
#define ZERO2(a, b) VPXOR a, a, a; VPXOR b, b, b
#define CORRECT2(a, b) VPADDD (BX), a, a; VPADDD 32(BX), b, b

DATA ones<>+0(SB)/8, $0x0001000100010001
DATA ones<>+8(SB)/8, $0x0001000100010001
DATA ones<>+16(SB)/8, $0x0001000100010001
DATA ones<>+24(SB)/8, $0x0001000100010001
GLOBL ones<>(SB), RODATA|NOPTR, $32

// The weights' signs move to the inputs, so that a pair of products fits 16 bits.
#define DOT(at, magnitudes, sums) \
	VPSIGNB at(BX), Y14, Y15; VPMADDUBSW Y15, magnitudes, Y15; VPMADDWD ones<>(SB), Y15, Y15; VPADDD Y15, sums, sums
#define ROW_AVX2(input, a, b) VPBROADCASTD input, Y14; DOT(0, Y12, a); DOT(32, Y13, b)

TEXT ·tileAVX2(SB), NOSPLIT, $0-112
	ARGUMENTS
	EACH_PAIR(ZERO2)

loop:
	VPABSB (BX), Y12
	VPABSB 32(BX), Y13
	ROW_AVX2((SI), Y0, Y1)
	ROW_AVX2((SI)(DX*1), Y2, Y3)
	ROW_AVX2((SI)(DX*2), Y4, Y5)
	ROW_AVX2((R9), Y6, Y7)
	ROW_AVX2((R9)(DX*1), Y8, Y9)
	ROW_AVX2((R9)(DX*2), Y10, Y11)
	ADVANCE
	JNZ loop
	EACH_PAIR(STORE2)
	VZEROUPPER
	RET

// The assembler knows VPDPBUSD only in its AVX-512 form. This is the VEX form, with the inputs in Y14 and the weights
// in Y12 or Y13.
#define VEX_DOT(weights, sums) \
	BYTE $0xc4; BYTE $(0xc2-((sums>>3)<<7)); BYTE $0x0d; BYTE $0x50; BYTE $(0xc0+((sums&7)<<3)+(weights&7))
#define ROW_VNNI(input, a, b) VPBROADCASTD input, Y14; VEX_DOT(12, a); VEX_DOT(13, b)

TEXT ·tileAVXVNNI(SB), NOSPLIT, $0-112
	ARGUMENTS
	EACH_PAIR(ZERO2)

loop:
	VMOVDQU (BX), Y12
	VMOVDQU 32(BX), Y13
	ROW_VNNI((SI), 0, 1)
	ROW_VNNI((SI)(DX*1), 2, 3)
	ROW_VNNI((SI)(DX*2), 4, 5)
	ROW_VNNI((R9), 6, 7)
	ROW_VNNI((R9)(DX*1), 8, 9)
	ROW_VNNI((R9)(DX*2), 10, 11)
	ADVANCE
	JNZ loop
	EACH_PAIR(CORRECT2)
	EACH_PAIR(STORE2)
	VZEROUPPER
	RET

#define EACH_FOUR(F) \
	F(Z0, Z1, Z2, Z3); F(Z4, Z5, Z6, Z7); F(Z8, Z9, Z10, Z11); F(Z12, Z13, Z14, Z15); F(Z16, Z17, Z18, Z19); F(Z20, Z21, Z22, Z23)
#define ZERO4(a, b, c, d) VPXORD a, a, a; VPXORD b, b, b; VPXORD c, c, c; VPXORD d, d, d
#define ROW_AVX512(input, a, b, c, d) \
	VPBROADCASTD input, Z28; VPDPBUSD Z24, Z28, a; VPDPBUSD Z25, Z28, b; VPDPBUSD Z26, Z28, c; VPDPBUSD Z27, Z28, d
#define LOAD_PANELS VMOVDQU32 (BX), Z24; VMOVDQU32 (R10), Z25; VMOVDQU32 (R11), Z26; VMOVDQU32 (R12), Z27
#define STORE4(a, b, c, d) \
	VPADDD Z24, a, a; VPADDD Z25, b, b; VPADDD Z26, c, c; VPADDD Z27, d, d; VBROADCASTSS (AX), Z28; \
	FINISH(a, Z28, BX, 0, 0); FINISH(b, Z28, R10, 0, 64); FINISH(c, Z28, R11, 0, 128); FINISH(d, Z28, R12, 0, 192); NEXT_ROW

// This takes four panels at once.
TEXT ·tileAVX512(SB), NOSPLIT, $0-112
	ARGUMENTS
	MOVQ panels_len+96(FP), R13
	SHRQ $2, R13
	LEAQ (BX)(R13*1), R10
	LEAQ (BX)(R13*2), R11
	LEAQ (R10)(R13*2), R12
	EACH_FOUR(ZERO4)
	PCALIGN $64

loop:
	LOAD_PANELS
	ROW_AVX512((SI), Z0, Z1, Z2, Z3)
	ROW_AVX512((SI)(DX*1), Z4, Z5, Z6, Z7)
	ROW_AVX512((SI)(DX*2), Z8, Z9, Z10, Z11)
	ROW_AVX512((R9), Z12, Z13, Z14, Z15)
	ROW_AVX512((R9)(DX*1), Z16, Z17, Z18, Z19)
	ROW_AVX512((R9)(DX*2), Z20, Z21, Z22, Z23)
	ADDQ $64, R10
	ADDQ $64, R11
	ADDQ $64, R12
	ADVANCE
	JNZ  loop
	LOAD_PANELS // now their corrections
	EACH_FOUR(STORE4)
	VZEROUPPER
	RET

#define MULTIPLY(input, x, left, right, a, b) VBROADCASTSS input, x; VFMADD231PS left, x, a; VFMADD231PS right, x, b
#define PUT2(a, b) VMOVUPS a, (DI); VMOVUPS b, 32(DI); ADDQ $128, DI
#define PUT4(a, b, c, d) VMOVUPS a, (DI); VMOVUPS b, 64(DI); VMOVUPS c, 128(DI); VMOVUPS d, 192(DI); ADDQ $256, DI

TEXT ·quarterSIMD(SB), NOSPLIT, $0-48
	MOVQ out+0(FP), DI
	MOVQ a+8(FP), SI
	MOVQ rowStep+16(FP), DX
	MOVQ depthStep+24(FP), R8
	MOVQ b+32(FP), BX
	MOVQ depth+40(FP), CX
	LEAQ (DX)(DX*2), R10
	EACH_PAIR(ZERO2)

loop:
	VMOVUPS (BX), Y12
	VMOVUPS 32(BX), Y13
	MULTIPLY((SI), Y14, Y12, Y13, Y0, Y1)
	MULTIPLY((SI)(DX*4), Y14, Y12, Y13, Y2, Y3)
	MULTIPLY((SI)(DX*8), Y14, Y12, Y13, Y4, Y5)
	MULTIPLY((SI)(R10*4), Y14, Y12, Y13, Y6, Y7)
	LEAQ    (SI)(R8*4), SI
	ADDQ    $128, BX
	DECQ    CX
	JNZ     loop
	PUT2(Y0, Y1)
	PUT2(Y2, Y3)
	PUT2(Y4, Y5)
	PUT2(Y6, Y7)
	VZEROUPPER
	RET

TEXT ·productAVX512(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), DI
	MOVQ a_base+24(FP), SI
	MOVQ rowStep+48(FP), DX
	MOVQ depthStep+56(FP), R8
	MOVQ b_base+64(FP), BX
	MOVQ b_len+72(FP), CX
	LEAQ (DX)(DX*2), R10
	LEAQ (SI)(DX*8), R9
	LEAQ (R9)(DX*8), R9
	EACH_FOUR(ZERO4)
	PCALIGN $64

loop:
	VMOVUPS (BX), Z24
	VMOVUPS 64(BX), Z25
	MULTIPLY((SI), Z26, Z24, Z25, Z0, Z1)
	MULTIPLY((SI)(DX*4), Z26, Z24, Z25, Z2, Z3)
	MULTIPLY((SI)(DX*8), Z26, Z24, Z25, Z4, Z5)
	MULTIPLY((SI)(R10*4), Z26, Z24, Z25, Z6, Z7)
	MULTIPLY((R9), Z26, Z24, Z25, Z8, Z9)
	MULTIPLY((R9)(DX*4), Z26, Z24, Z25, Z10, Z11)
	MULTIPLY((R9)(DX*8), Z26, Z24, Z25, Z12, Z13)
	MULTIPLY((R9)(R10*4), Z26, Z24, Z25, Z14, Z15)
	LEAQ    (SI)(R8*4), SI
	LEAQ    (R9)(R8*4), R9
	ADDQ    $128, BX
	SUBQ    $32, CX
	JNZ     loop
	PUT4(Z0, Z1, Z2, Z3)
	PUT4(Z4, Z5, Z6, Z7)
	PUT4(Z8, Z9, Z10, Z11)
	PUT4(Z12, Z13, Z14, Z15)
	VZEROUPPER
	RET

//go:build !purego

#include "textflag.h"

// REDUCE combines the lanes of a register into its first.
#define REDUCE(OP, y, x) \
	VEXTRACTF128 $1, y, X8; OP X8, x, x; VPERMILPS $0x4e, x, X8; OP X8, x, x; VPERMILPS $0xb1, x, X8; OP X8, x, x

#define EACH(F) F(0, Y0); F(32, Y1); F(64, Y2); F(96, Y3); F(128, Y4); F(160, Y5); F(192, Y6); F(224, Y7)
#define WITHIN(at, x) \
	VMOVUPS at(SI), x; VPERMILPS $0xb1, x, Y8; VFMADD213PS Y8, Y9, x; VPERMILPS $0x4e, x, Y8; VFMADD213PS Y8, Y10, x; \
	VPERM2F128 $1, x, x, Y8; VFMADD213PS Y8, Y11, x
#define BUTTERFLY(a, b) VSUBPS b, a, Y8; VADDPS b, a, a; VMOVAPS Y8, b
#define ACROSS(a, b, c, d, e, f, g, h) BUTTERFLY(a, b); BUTTERFLY(c, d); BUTTERFLY(e, f); BUTTERFLY(g, h)
#define KEEP(at, x) VMOVUPS x, at(DI); VANDPS Y12, x, x; VPMAXSD x, Y13, Y13

TEXT ·spreadSIMD(SB), NOSPLIT, $0-52
	MOVQ     out_base+0(FP), DI
	MOVQ     in_base+24(FP), SI
	MOVQ     in_len+32(FP), CX
	VMOVUPS  ·signs+0(SB), Y9
	VMOVUPS  ·signs+32(SB), Y10
	VMOVUPS  ·signs+64(SB), Y11
	VPCMPEQD Y12, Y12, Y12
	VPSRLD   $1, Y12, Y12
	VPXOR    Y13, Y13, Y13

loop:
	EACH(WITHIN)
	ACROSS(Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	ACROSS(Y0, Y2, Y1, Y3, Y4, Y6, Y5, Y7)
	ACROSS(Y0, Y4, Y1, Y5, Y2, Y6, Y3, Y7)
	EACH(KEEP)
	ADDQ   $256, SI
	ADDQ   $256, DI
	SUBQ   $64, CX
	JNZ    loop
	REDUCE(VMAXPS, Y13, X13)
	VMOVSS X13, largest+48(FP)
	VZEROUPPER
	RET

#define ROUND(at, x) VMULPS at(SI), Y4, x; VCVTPS2DQ x, x

TEXT ·roundSIMD(SB), NOSPLIT, $0-56
	MOVQ         out_base+0(FP), DI
	MOVQ         in_base+24(FP), SI
	MOVQ         in_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y4
	VBROADCASTSS flip+52(FP), Y5
	MOVQ         $0x0703060205010400, AX // undoes the packing's order
	VMOVQ        AX, X6
	VPMOVZXBD    X6, Y6

loop:
	ROUND(0, Y0)
	ROUND(32, Y1)
	ROUND(64, Y2)
	ROUND(96, Y3)
	VPACKSSDW Y1, Y0, Y0
	VPACKSSDW Y3, Y2, Y2
	VPACKSSWB Y2, Y0, Y0
	VPERMD    Y0, Y6, Y0
	VPXOR     Y5, Y0, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $128, SI
	ADDQ      $32, DI
	SUBQ      $32, CX
	JNZ       loop
	VZEROUPPER
	RET

#define CONSTANT(i, x) VBROADCASTSS ·constants+(4*i)(SB), x
#define EXP2_CONSTANTS CONSTANT(0, Y10); CONSTANT(1, Y11); CONSTANT(2, Y12); CONSTANT(3, Y13); CONSTANT(4, Y14); CONSTANT(5, Y15)

// EXP2 sets Y1 to 2 to the power of Y0: a polynomial of the fraction, with the whole part added to its exponent.
#define EXP2 \
	VMAXPS Y15, Y0, Y0; VCVTPS2DQ Y0, Y2; VCVTDQ2PS Y2, Y1; VSUBPS Y1, Y0, Y0; VMOVAPS Y14, Y1; \
	VFMADD213PS Y13, Y0, Y1; VFMADD213PS Y12, Y0, Y1; VFMADD213PS Y11, Y0, Y1; VFMADD213PS Y10, Y0, Y1; \
	VPSLLD $23, Y2, Y2; VPADDD Y2, Y1, Y1
#define EXPONENTIAL(at, highest, sum) VMOVUPS at(AX), Y0; VSUBPS highest, Y0, Y0; EXP2; VMOVUPS Y1, at(AX); VADDPS Y1, sum, sum

// This takes half of the lanes at a time.
TEXT ·exponentialsSIMD(SB), NOSPLIT, $0-32
	MOVQ scores_base+0(FP), SI
	MOVQ scores_len+8(FP), CX
	MOVQ sums+24(FP), DI
	LEAQ (SI)(CX*4), CX
	MOVQ $2, DX
	EXP2_CONSTANTS

half:
	VMOVUPS (SI), Y4
	VMOVUPS 32(SI), Y5
	VPXOR   Y6, Y6, Y6
	VPXOR   Y7, Y7, Y7
	MOVQ    SI, AX

highest:
	VMAXPS (AX), Y4, Y4
	VMAXPS 32(AX), Y5, Y5
	ADDQ   $128, AX
	CMPQ   AX, CX
	JB     highest
	MOVQ   SI, AX

powers:
	EXPONENTIAL(0, Y4, Y6)
	EXPONENTIAL(32, Y5, Y7)
	ADDQ    $128, AX
	CMPQ    AX, CX
	JB      powers
	VMOVUPS Y6, (DI)
	VMOVUPS Y7, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	DECQ    DX
	JNZ     half
	VZEROUPPER
	RET

TEXT ·geluSIMD(SB), NOSPLIT, $0-48
	MOVQ x_base+0(FP), DI
	MOVQ x_len+8(FP), CX
	MOVQ gate_base+24(FP), SI
	EXP2_CONSTANTS
	CONSTANT(6, Y5)
	CONSTANT(7, Y6)
	CONSTANT(8, Y7)
	CONSTANT(9, Y8)
	CONSTANT(10, Y9)

loop:
	VMOVUPS     (DI), Y3
	VMULPS      Y3, Y3, Y1
	VMINPS      Y8, Y1, Y1
	VMOVAPS     Y7, Y0
	VFMADD213PS Y6, Y1, Y0
	VFMADD213PS Y5, Y1, Y0
	VMULPS      Y3, Y0, Y0
	VMINPS      Y9, Y0, Y0
	EXP2
	VADDPS      Y10, Y1, Y1
	VMULPS      (SI), Y3, Y3
	VDIVPS      Y1, Y3, Y3
	VMOVUPS     Y3, (DI)
	ADDQ        $32, SI
	ADDQ        $32, DI
	SUBQ        $8, CX
	JNZ         loop
	VZEROUPPER
	RET

#define ACCUMULATE(at, sum, squares) VMOVUPS at(DI), Y4; VADDPS at(SI), Y4, Y4; VMOVUPS Y4, at(DI); VADDPS Y4, sum, sum; VFMADD231PS Y4, Y4, squares

TEXT ·addSIMD(SB), NOSPLIT, $0-56
	MOVQ  x_base+0(FP), DI
	MOVQ  x_len+8(FP), CX
	MOVQ  y_base+24(FP), SI
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

loop:
	ACCUMULATE(0, Y0, Y1)
	ACCUMULATE(32, Y2, Y3)
	ADDQ   $64, SI
	ADDQ   $64, DI
	SUBQ   $16, CX
	JNZ    loop
	VADDPS Y2, Y0, Y0
	VADDPS Y3, Y1, Y1
	REDUCE(VADDPS, Y0, X0)
	REDUCE(VADDPS, Y1, X1)
	VMOVSS X0, sum+48(FP)
	VMOVSS X1, squares+52(FP)
	VZEROUPPER
	RET

TEXT ·rescaleSIMD(SB), NOSPLIT, $0-104
	MOVQ         out_base+0(FP), DI
	MOVQ         out_len+8(FP), CX
	MOVQ         x_base+24(FP), SI
	MOVQ         weights_base+48(FP), BX
	MOVQ         biases_base+72(FP), DX
	VBROADCASTSS mean+96(FP), Y2
	VBROADCASTSS factor+100(FP), Y3
	XORQ         AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y2, Y0, Y0
	VMULPS      (BX)(AX*4), Y3, Y1
	VFMADD213PS (DX)(AX*4), Y1, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JB          loop
	VZEROUPPER
	RET

TEXT ·turnSIMD(SB), NOSPLIT, $0-48
	MOVQ x_base+0(FP), DI
	MOVQ x_len+8(FP), CX
	MOVQ angles_len+32(FP), DX
	LEAQ (DI)(CX*4), CX
	SHLQ $1, DX                // the bytes of half a head

head:
	MOVQ angles_base+24(FP), SI
	LEAQ (DI)(DX*1), BX

pairs:
	VMOVUPS      (DI), Y0
	VMOVUPS      (DI)(DX*1), Y1
	VMULPS       (SI), Y0, Y2
	VMULPS       (SI), Y1, Y3
	VFNMADD231PS (SI)(DX*1), Y1, Y2
	VFMADD231PS  (SI)(DX*1), Y0, Y3
	VMOVUPS      Y2, (DI)
	VMOVUPS      Y3, (DI)(DX*1)
	ADDQ         $32, SI
	ADDQ         $32, DI
	CMPQ         DI, BX
	JB           pairs
	ADDQ         DX, DI
	CMPQ         DI, CX
	JB           head
	VZEROUPPER
	RET

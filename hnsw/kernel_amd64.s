//go:build !purego

#include "textflag.h"

// A graph's rows lie all over memory, so each is requested this many rows before its turn.
#define LOOKAHEAD 8

// func cosinesSIMD(out []float32, query, codes []int8, ids []uint32, scales []float32, queryScale float32)
TEXT ·cosinesSIMD(SB), NOSPLIT, $0-124
	MOVQ  out_base+0(FP), DI
	MOVQ  query_base+24(FP), SI
	MOVQ  query_len+32(FP), DX
	MOVQ  codes_base+48(FP), R8
	MOVQ  ids_base+72(FP), R9
	MOVQ  ids_len+80(FP), R10
	MOVQ  scales_base+96(FP), R12
	TESTQ R10, R10
	JZ    done

	VMOVSS   queryScale+120(FP), X6
	VPCMPEQW Y7, Y7, Y7
	VPSRLW   $15, Y7, Y7 // 16-bit ones
	XORQ     BX, BX

warmRow:
	MOVL       (R9)(BX*4), AX
	PREFETCHT0 (R12)(AX*4)
	IMULQ      DX, AX
	ADDQ       R8, AX
	XORQ       CX, CX

warmLine:
	PREFETCHT0 (AX)(CX*1)
	ADDQ       $64, CX
	CMPQ       CX, DX
	JB         warmLine
	INCQ       BX
	CMPQ       BX, R10
	JAE        start
	CMPQ       BX, $LOOKAHEAD
	JB         warmRow

start:
	XORQ BX, BX

row:
	// AX is this row. R11 is the row to request, or this one again near the end.
	LEAQ       LOOKAHEAD(BX), R11
	CMPQ       R11, R10
	CMOVQCC    BX, R11
	MOVL       (R9)(R11*4), R11
	PREFETCHT0 (R12)(R11*4)
	IMULQ      DX, R11
	ADDQ       R8, R11
	MOVL       (R9)(BX*4), AX
	VMULSS     (R12)(AX*4), X6, X5
	IMULQ      DX, AX
	ADDQ       R8, AX
	VPXOR      Y0, Y0, Y0
	XORQ       CX, CX

line:
	// VPMADDUBSW wants one side unsigned, so the query's signs move over to the row.
	PREFETCHT0 (R11)(CX*1)
	VMOVDQU    (AX)(CX*1), Y1
	VMOVDQU    32(AX)(CX*1), Y2
	VPABSB     (SI)(CX*1), Y3
	VPABSB     32(SI)(CX*1), Y4
	VPSIGNB    (SI)(CX*1), Y1, Y1
	VPSIGNB    32(SI)(CX*1), Y2, Y2
	VPMADDUBSW Y1, Y3, Y1
	VPMADDUBSW Y2, Y4, Y2
	VPMADDWD   Y7, Y1, Y1
	VPMADDWD   Y7, Y2, Y2
	VPADDD     Y1, Y0, Y0
	VPADDD     Y2, Y0, Y0
	ADDQ       $64, CX
	CMPQ       CX, DX
	JB         line

	VEXTRACTI128 $1, Y0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPADDD       X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPADDD       X1, X0, X0
	VCVTDQ2PS    X0, X0
	VMULSS       X5, X0, X0
	VMOVSS       X0, (DI)(BX*4)
	INCQ         BX
	CMPQ         BX, R10
	JB           row
	VZEROUPPER

done:
	RET

// func maxMagnitudeSIMD(vector []float32) uint32
TEXT ·maxMagnitudeSIMD(SB), NOSPLIT, $0-28
	MOVQ     vector_base+0(FP), SI
	MOVQ     vector_len+8(FP), CX
	VPCMPEQD Y7, Y7, Y7
	VPSRLD   $1, Y7, Y7 // Every bit but the sign
	VPXOR    Y0, Y0, Y0

block:
	VPAND   (SI), Y7, Y1
	VPAND   32(SI), Y7, Y2
	VPMAXUD Y1, Y0, Y0
	VPMAXUD Y2, Y0, Y0
	ADDQ    $64, SI
	SUBQ    $16, CX
	JNZ     block

	VEXTRACTI128 $1, Y0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0x4e, X0, X1
	VPMAXUD      X1, X0, X0
	VPSHUFD      $0xb1, X0, X1
	VPMAXUD      X1, X0, X0
	VMOVD        X0, AX
	MOVL         AX, ret+24(FP)
	VZEROUPPER
	RET

// func scaleToCodesSIMD(codes []int8, vector []float32, factor float32)
TEXT ·scaleToCodesSIMD(SB), NOSPLIT, $0-52
	MOVQ         codes_base+0(FP), DI
	MOVQ         vector_base+24(FP), SI
	MOVQ         vector_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y7

	// Packing works within each 128-bit half. This order of 4-byte groups undoes the interleaving.
	MOVQ      $0x0703060205010400, AX
	VMOVQ     AX, X6
	VPMOVZXBD X6, Y6

block:
	VMULPS    (SI), Y7, Y0
	VMULPS    32(SI), Y7, Y1
	VMULPS    64(SI), Y7, Y2
	VMULPS    96(SI), Y7, Y3
	VCVTPS2DQ Y0, Y0
	VCVTPS2DQ Y1, Y1
	VCVTPS2DQ Y2, Y2
	VCVTPS2DQ Y3, Y3
	VPACKSSDW Y1, Y0, Y0
	VPACKSSDW Y3, Y2, Y2
	VPACKSSWB Y2, Y0, Y0
	VPERMD    Y0, Y6, Y0
	VMOVDQU   Y0, (DI)
	ADDQ      $128, SI
	ADDQ      $32, DI
	SUBQ      $32, CX
	JNZ       block
	VZEROUPPER
	RET

// func prefetchLinks(first *uint32)
TEXT ·prefetchLinks(SB), NOSPLIT, $0-8
	MOVQ       first+0(FP), AX
	PREFETCHT0 (AX)
	PREFETCHT0 64(AX)
	RET

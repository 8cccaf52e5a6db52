//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// Each of these adds the nth eight elements at AX, times Y8, to a register.
#define ADD_FLOAT32(n, acc) VFMADD231PS (32*n)(AX), Y8, acc
#define ADD_FLOAT16(n, acc) VCVTPH2PS (16*n)(AX), Y9; VFMADD231PS Y9, Y8, acc
#define ADD_INT8(n, acc)    VPMOVSXBD (8*n)(AX), Y9; VCVTDQ2PS Y9, Y9; VFMADD231PS Y9, Y8, acc

// These request a row's next block, for the next pass.
#define AHEAD_64  PREFETCHT0 64(AX)
#define AHEAD_128 PREFETCHT0 128(AX); PREFETCHT0 192(AX)
#define AHEAD_256 PREFETCHT0 256(AX); PREFETCHT0 320(AX); PREFETCHT0 384(AX); PREFETCHT0 448(AX)

#define ZERO(n, acc)  VXORPS acc, acc, acc
#define STORE(n, acc) VMOVUPS acc, (32*n)(DI)

#define EACH(DO) DO(0, Y0); DO(1, Y1); DO(2, Y2); DO(3, Y3); DO(4, Y4); DO(5, Y5); DO(6, Y6); DO(7, Y7)

// SUM goes through the terms once for each block of 64 columns, which takes size bytes of a row. DI and CX are the
// sums still to write, R8 and R9 the terms, and DX is the block's offset in a row.
#define SUM(ADD, size, AHEAD) \
	XORQ DX, DX;                      \
block:                                \
	EACH(ZERO);                       \
	MOVQ R8, SI;                      \
	MOVQ R9, BX;                      \
row:                                  \
	MOVQ term_row(SI), AX;            \
	ADDQ DX, AX;                      \
	VBROADCASTSS term_factor(SI), Y8; \
	AHEAD;                            \
	EACH(ADD);                        \
	ADDQ $term__size, SI;             \
	DECQ BX;                          \
	JNZ  row;                         \
	EACH(STORE);                      \
	ADDQ $256, DI;                    \
	ADDQ $size, DX;                   \
	SUBQ $const_blockColumns, CX;     \
	JNZ  block;                       \
	VZEROUPPER;                       \
	RET

#define ARGUMENTS \
	MOVQ sum_base+0(FP), DI;    \
	MOVQ sum_len+8(FP), CX;     \
	MOVQ terms_base+24(FP), R8; \
	MOVQ terms_len+32(FP), R9

// func sumFloat32(sum []float32, terms []term)
TEXT ·sumFloat32(SB), NOSPLIT, $0-48
	ARGUMENTS
	SUM(ADD_FLOAT32, 256, AHEAD_256)

// func sumFloat16(sum []float32, terms []term)
TEXT ·sumFloat16(SB), NOSPLIT, $0-48
	ARGUMENTS
	SUM(ADD_FLOAT16, 128, AHEAD_128)

// func sumInt8(sum []float32, terms []term)
TEXT ·sumInt8(SB), NOSPLIT, $0-48
	ARGUMENTS
	SUM(ADD_INT8, 64, AHEAD_64)

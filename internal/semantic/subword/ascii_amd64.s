//go:build !purego

#include "textflag.h"

// BYTES defines a constant of 32 equal bytes.
#define BYTES(name, b) \
	DATA name<>+0(SB)/8, $((b)*0x0101010101010101);  \
	DATA name<>+8(SB)/8, $((b)*0x0101010101010101);  \
	DATA name<>+16(SB)/8, $((b)*0x0101010101010101); \
	DATA name<>+24(SB)/8, $((b)*0x0101010101010101); \
	GLOBL name<>(SB), RODATA|NOPTR, $32

BYTES(tab, 0x09)
BYTES(newline, 0x0a)
BYTES(carriageReturn, 0x0d)
BYTES(beforeSpace, 0x1f)
BYTES(space, 0x20) // also the bit that makes a letter small
BYTES(beforeDigits, 0x2f)
BYTES(lastDigit, 0x39)
BYTES(beforeSmall, 0x60)
BYTES(lastSmall, 0x7a)
BYTES(lastPrintable, 0x7e)

// WITHIN marks in out the bytes of in that lie in a range of ASCII.
#define WITHIN(before, last, in, out) \
	VPCMPGTB before<>(SB), in, out; \
	VPCMPGTB last<>(SB), in, Y7;    \
	VPANDN   out, Y7, out

// ALPHABETIC marks in out the ASCII letters of in.
#define ALPHABETIC(in, out) \
	VPOR space<>(SB), in, Y6; \
	WITHIN(beforeSmall, lastSmall, Y6, out)

// func foldBlocksAVX2(out, text []byte, lower byte) int
TEXT ·foldBlocksAVX2(SB), NOSPLIT, $0-64
	MOVQ         out_base+0(FP), DI
	MOVQ         text_base+24(FP), SI
	MOVQ         text_len+32(FP), CX
	ANDQ         $-32, CX
	MOVBLZX      lower+48(FP), AX
	VMOVD        AX, X5
	VPBROADCASTB X5, Y5
	XORQ         BX, BX

block:
	CMPQ    BX, CX
	JAE     done
	VMOVDQU (SI)(BX*1), Y0
	WITHIN(beforeSpace, lastPrintable, Y0, Y1)
	VPCMPEQB  tab<>(SB), Y0, Y2
	VPCMPEQB  newline<>(SB), Y0, Y3
	VPCMPEQB  carriageReturn<>(SB), Y0, Y4
	VPOR      Y2, Y1, Y1
	VPOR      Y4, Y3, Y3
	VPOR      Y3, Y1, Y1
	VPMOVMSKB Y1, AX
	INCL      AX
	JNZ       done

	ALPHABETIC(Y0, Y1)
	VPAND   Y5, Y1, Y1
	VPMAXUB space<>(SB), Y0, Y0 // tabs and line ends become spaces
	VPOR    Y1, Y0, Y0
	VMOVDQU Y0, (DI)(BX*1)
	ADDQ    $32, BX
	JMP     block

done:
	MOVQ BX, ret+56(FP)
	VZEROUPPER
	RET

// CLASSIFY puts the bits of 32 bytes in letters and marks. A byte beyond ASCII is marked by its own high bit.
#define CLASSIFY(offset, letters, marks) \
	VMOVDQU   offset(SI), Y0;                \
	ALPHABETIC(Y0, Y1);                      \
	WITHIN(beforeDigits, lastDigit, Y0, Y2); \
	WITHIN(space, lastPrintable, Y0, Y3);    \
	VPOR      Y2, Y1, Y1;                    \
	VPOR      Y0, Y1, Y1;                    \
	VPANDN    Y3, Y1, Y3;                    \
	VPMOVMSKB Y1, letters;                   \
	VPMOVMSKB Y3, marks

// func classifyAVX2(text *[window]byte) (letters, marks uint64)
TEXT ·classifyAVX2(SB), NOSPLIT, $0-24
	MOVQ text+0(FP), SI
	CLASSIFY(0, AX, BX)
	CLASSIFY(32, CX, DX)
	SHLQ $32, CX
	SHLQ $32, DX
	ORQ  CX, AX
	ORQ  DX, BX
	MOVQ AX, letters+8(FP)
	MOVQ BX, marks+16(FP)
	VZEROUPPER
	RET

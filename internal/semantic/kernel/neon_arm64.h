// The assembler lacks most of NEON's arithmetic, so these macros encode it. They take the numbers of registers, with
// the destination first, and work on four lanes of 32 bits unless a comment says otherwise.
#define ENCODE(op, d, n, m) WORD $((op)|((m)<<16)|((n)<<5)|(d))

#define PLUS(d, n, m) ENCODE(0x4e20d400, d, n, m) // FADD
#define MINUS(d, n, m) ENCODE(0x4ea0d400, d, n, m) // FSUB
#define TIMES(d, n, m) ENCODE(0x6e20dc00, d, n, m) // FMUL
#define OVER(d, n, m) ENCODE(0x6e20fc00, d, n, m) // FDIV
#define HIGHER(d, n, m) ENCODE(0x4e20f400, d, n, m) // FMAX
#define LOWER(d, n, m) ENCODE(0x4ea0f400, d, n, m) // FMIN
#define ADD_PRODUCT(d, n, m) ENCODE(0x4e20cc00, d, n, m) // FMLA
#define SUB_PRODUCT(d, n, m) ENCODE(0x4ea0cc00, d, n, m) // FMLS
#define PAIR_SUMS(d, n) ENCODE(0x6e20d400, d, n, n) // FADDP
#define HIGHEST(d, n) ENCODE(0x6e30f800, d, n, 0) // FMAXV
#define MAGNITUDE(d, n) ENCODE(0x4ea0f800, d, n, 0) // FABS
#define TO_INTEGER(d, n) ENCODE(0x4e21a800, d, n, 0) // FCVTNS
#define TO_FLOAT(d, n) ENCODE(0x4e21d800, d, n, 0) // SCVTF
#define COPY(d, n) ENCODE(0x4ea01c00, d, n, n) // ORR
#define ZERO(d) ENCODE(0x6e201c00, d, d, d) // EOR
#define SWAP_LANES(d, n) ENCODE(0x4ea00800, d, n, 0) // REV64
#define SWAP_HALVES(d, n) ENCODE(0x6e004000, d, n, n) // EXT #8
#define DOT_BYTES(d, n, m) ENCODE(0x4e809400, d, n, m) // SDOT
#define LOW_PRODUCTS(d, n, m) ENCODE(0x0e20c000, d, n, m) // SMULL, of bytes
#define HIGH_PRODUCTS(d, n, m) ENCODE(0x4e20c000, d, n, m) // SMULL2, of bytes
#define SHORT_PAIRS(d, n, m) ENCODE(0x4e60bc00, d, n, m) // ADDP, of 16 bits
#define ADD_SHORT_PAIRS(d, n) ENCODE(0x4e606800, d, n, 0) // SADALP, of 16 bits

// These take a general register, and an offset in vectors.
#define LOAD(d, base, at) ENCODE(0x3dc00000|((at)<<10), d, base, 0) // LDR
#define STORE(d, base, at) ENCODE(0x3d800000|((at)<<10), d, base, 0) // STR

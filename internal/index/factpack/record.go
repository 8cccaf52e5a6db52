package factpack

// A record is the facts of one file. Numbers are varints unless a size is given, a name has five bytes, and a step is
// the signed difference from the same field of the item before. Flags say which fields follow; the others are zero,
// or as before.
//
//	head        the counts of definitions and of expressions, and the length of the references
//	references  per name, in ascending order: the name, the length of its references, and for each of those:
//	            8 times the step of its line plus its flags, the step of From, On, and its shape
//	imports     their count, and per import: path and item after their lengths, the step of its line, and a kind byte
//	definitions per definition: name, a byte of flags and line step, any longer line step, kind byte, traits with Local,
//	            the distance back to Parent, the steps of Type and of Owner
//	expressions per expression after the first: a byte of Op and flags, name, N, and the distances back to A and B
//	bindings    their count, and per binding: name, Scope, Value and a byte of flags
//	package     Package
//
// A shape is a byte of Role, Form and the number of arguments. If that number is manyArguments, the true one follows
// in a byte, and then Labels.
const (
	nameBytes = 5

	refFlagBits                          = 3
	newFromFlag, newOnFlag, newShapeFlag = 1, 2, 4
	formShift, argumentsShift            = 3, 5
	manyArguments                        = 7

	definitionFlagBits                                    = 4
	newKindFlag, newParentFlag, hasTypeFlag, hasOwnerFlag = 1, 2, 4, 8
	longStep                                              = 15

	opBits                                = 5
	hasNameFlag, hasNFlag, hasOperandFlag = 1 << opBits, 2 << opBits, 4 << opBits

	exportedFlag, hiddenFlag = 1, 2
)

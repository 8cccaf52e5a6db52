package sqlscript

import (
	"strings"
	"sync"

	"sindexer/internal/parse/symbol"
)

// A keyword is the role that one or more words have in a statement.
type keyword uint8

const (
	none keyword = iota
	kCreate
	kAlter
	kAs
	kBegin
	kCase
	kEnd
	kGo
	kDelimiter
	kStdin
	kOn
	kDo
	kCall        // a routine follows
	kRows        // a table or a function follows
	kSource      // a table follows
	kStatement   // it starts a statement
	kTransaction // after BEGIN, it opens no block
	kLoop        // after END, it closes no block
	kGuard       // it stands between the sort of an object and its name
	kConstraint  // it starts an element of a table that is no column
	kReserved    // it is no name of the user's, although a bracket may follow
	// The sorts of object come last.
	kTable
	kView
	kRoutine
	kPackage
	kType
	kIndex
	kOther
	kSchema
)

func (k keyword) isObject() bool { return k >= kTable }

// holdsStatements reports whether a semicolon may stand inside an object of this sort.
func (k keyword) holdsStatements() bool { return k == kRoutine || k == kPackage }

func (k keyword) kind() symbol.Kind {
	switch k {
	case kTable, kView:
		return symbol.Struct
	case kRoutine:
		return symbol.Function
	case kPackage:
		return symbol.Module
	case kType:
		return symbol.Type
	case kSchema:
		return symbol.Key
	}
	return symbol.Variable
}

var keywords = sync.OnceValue(func() map[string]keyword {
	byWord := map[string]keyword{}
	for k, words := range map[keyword]string{
		kCreate: "create", kAlter: "alter", kAs: "as is", kBegin: "begin", kCase: "case", kEnd: "end", kGo: "go", kDelimiter: "delimiter",
		kStdin: "stdin", kOn: "on", kDo: "do", kCall: "call exec execute perform", kRows: "from join", kSource: "into update references truncate copy",
		kStatement: "insert drop grant revoke use print", kTransaction: "tran transaction work distributed dialog", kLoop: "if loop while repeat",
		kGuard: "not exists only concurrently", kConstraint: "constraint primary foreign unique check key exclude like fulltext spatial",
		kReserved: "and or in values select where set when then else over using return returns with by all any default " +
			"char varchar nchar nvarchar varbinary decimal numeric int tinyint smallint bigint lateral",
		kTable: "table", kView: "view", kRoutine: "function procedure proc trigger aggregate event", kPackage: "package",
		kType: "type domain", kIndex: "index", kOther: "sequence policy synonym rule", kSchema: "schema database",
	} {
		for w := range strings.FieldsSeq(words) {
			byWord[w] = k
		}
	}
	return byWord
})

func keywordOf(word []byte) keyword {
	var lower [12]byte
	if len(word) > len(lower) {
		return none
	}
	for i, c := range word {
		lower[i] = c | 0x20
	}
	return keywords()[string(lower[:len(word)])]
}

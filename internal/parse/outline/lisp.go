package outline

import "sindexer/internal/parse/symbol"

func lispLanguages() []language {
	// In these families most definitions are (keyword name ...).
	forms := func(keywords string, kind symbol.Kind) rule {
		return rule{pattern: "( " + keywords + " (? NAME", kind: kind, place: anywhere}
	}
	const symbols = "-+*/<>=!?$%&.:@~"
	return []language{{
		names: "clojure", nameBytes: symbols + "'#", innerDocs: `"`,
		delimiters: []delimiter{lineComment(";"), longQuote(`"`), escaped(`\`), metadata()},
		rules: []rule{
			{pattern: "( defn- NAME", kind: symbol.Function, traits: symbol.Private, place: anywhere},
			{pattern: "( defn|defmulti|defmethod NAME", kind: symbol.Function, place: anywhere},
			{pattern: "( defmacro NAME", kind: symbol.Macro, place: anywhere},
			{pattern: "( deftest NAME", kind: symbol.Function, traits: symbol.Test},
			{pattern: "( defprotocol|definterface NAME", kind: symbol.Interface},
			{pattern: "( defrecord|deftype|defstruct NAME", kind: symbol.Struct},
			{pattern: "( def|defonce NAME", kind: symbol.Variable},
			{pattern: "( ns NAME", kind: symbol.Module, extent: leaf},
			{pattern: "( NAME []", kind: symbol.Function, place: inType},
		},
	}, {
		names: "lisp elisp", nameBytes: symbols, ignoreCase: true, innerDocs: `"`,
		delimiters: []delimiter{lineComment(";"), nestedComment("#|", "|#"), longQuote(`"`), escaped(`\`), escaped("?")},
		rules: []rule{
			{pattern: "( defun|defmethod|defgeneric ( setf NAME", kind: symbol.Function},
			forms("defun|defsubst|defgeneric|defmethod|cl-defun|cl-defsubst|cl-defgeneric|cl-defmethod", symbol.Function),
			forms("define-minor-mode|define-derived-mode|define-globalized-minor-mode|define-inline", symbol.Function),
			forms("defmacro|cl-defmacro|define-compiler-macro|define-modify-macro", symbol.Macro),
			forms("defvar|defvar-local|defvar-keymap|defparameter|defcustom|defface", symbol.Variable),
			forms("defconst|defconstant", symbol.Constant),
			forms("defclass|define-condition", symbol.Class),
			forms("defstruct|cl-defstruct", symbol.Struct),
			forms("deftype|cl-deftype", symbol.Type),
			{pattern: "( defpackage|defgroup|defsystem #:|:? NAME", kind: symbol.Module, extent: leaf},
			{pattern: "( defalias ' NAME", kind: symbol.Function},
			{pattern: "( ert-deftest|deftest NAME", kind: symbol.Function, traits: symbol.Test},
		},
	}, {
		names: "scheme", nameBytes: symbols, innerDocs: `"`,
		delimiters: []delimiter{lineComment(";"), nestedComment("#|", "|#"), longQuote(`"`), escaped(`\`)},
		rules: []rule{
			forms("define-syntax|define-syntax-rule|define-macro|defmacro", symbol.Macro),
			forms("define-record-type|define-struct|struct", symbol.Struct),
			{pattern: "( define|define*|define-public|define/contract ( (? NAME", kind: symbol.Function, place: anywhere},
			{pattern: "( define|define-public NAME", kind: symbol.Variable},
		},
	}}
}

// metadata is Clojure's ^:private, ^String or ^{...}, which stands between a keyword and the name like a comment.
func metadata() delimiter {
	return delimiter{open: "^", role: remark, measure: func(text []byte) int {
		if hasPrefix(text, "^{") {
			group := nestedComment("{", "}")
			if n := group.length(text[1:]); n != unclosed {
				return 1 + n
			}
			return unclosed
		}
		n := 1
		for n < len(text) && !isSpace(text[n]) && bracket(text[n]) == 0 && text[n] != '"' {
			n++
		}
		return n
	}}
}

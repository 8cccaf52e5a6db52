package lang

import (
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "clojure", extensions: "clj cljs cljc", interpreters: "bb clojure",
	patterns: clojurePatterns, lexicon: &lexicon{line: ";", long: `"`}, features: BareCalls | GlobalNames,
	testLine: `\(deftest `,
})

func clojurePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: lispNameBytes + "'#", InnerDocs: `"`,
		Delimiters: []outline.Delimiter{outline.LineComment(";"), outline.LongQuote(`"`), outline.Escaped(`\`), metadata()},
		Rules: []outline.Rule{
			{Pattern: "( defn- NAME", Kind: symbol.Function, Traits: symbol.Private, Place: outline.Anywhere},
			{Pattern: "( defn|defmulti|defmethod NAME", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "( defmacro NAME", Kind: symbol.Macro, Place: outline.Anywhere},
			{Pattern: "( deftest NAME", Kind: symbol.Function, Traits: symbol.Test},
			{Pattern: "( defprotocol|definterface NAME", Kind: symbol.Interface},
			{Pattern: "( defrecord|deftype|defstruct NAME", Kind: symbol.Struct},
			{Pattern: "( def|defonce NAME", Kind: symbol.Variable},
			{Pattern: "( ns NAME", Kind: symbol.Module, Extent: outline.Leaf},
			{Pattern: "( NAME []", Kind: symbol.Function, Place: outline.InType},
		},
	}
}

// metadata is Clojure's ^:private, ^String or ^{...}, which stands between a keyword and the name like a comment.
func metadata() outline.Delimiter {
	return outline.Delimiter{Open: "^", Role: outline.Remark, Measure: func(text []byte) int {
		if outline.HasPrefix(text, "^{") {
			group := outline.NestedComment("{", "}")
			if n := group.Length(text[1:]); n != outline.Unclosed {
				return 1 + n
			}
			return outline.Unclosed
		}
		n := 1
		for n < len(text) && !outline.IsSpace(text[n]) && outline.Bracket(text[n]) == 0 && text[n] != '"' {
			n++
		}
		return n
	}}
}

const lispNameBytes = "-+*/<>=!?$%&.:@~"

// lispForms is the rule for definitions that are written (keyword name ...).
func lispForms(keywords string, kind symbol.Kind) outline.Rule {
	return outline.Rule{Pattern: "( " + keywords + " (? NAME", Kind: kind, Place: outline.Anywhere}
}

var _ = register(&Language{
	Name: "lisp", extensions: "lisp lsp asd", interpreters: "sbcl", aliases: "commonlisp",
	patterns: lispPatterns, lexicon: &lexicon{line: ";", long: `"`}, features: BareCalls | GlobalNames,
})

func lispPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: lispNameBytes, IgnoreCase: true, InnerDocs: `"`,
		Delimiters: []outline.Delimiter{outline.LineComment(";"), outline.NestedComment("#|", "|#"), outline.LongQuote(`"`), outline.Escaped(`\`), outline.Escaped("?")},
		Rules: []outline.Rule{
			{Pattern: "( defun|defmethod|defgeneric ( setf NAME", Kind: symbol.Function},
			lispForms("defun|defsubst|defgeneric|defmethod|cl-defun|cl-defsubst|cl-defgeneric|cl-defmethod", symbol.Function),
			lispForms("define-minor-mode|define-derived-mode|define-globalized-minor-mode|define-inline", symbol.Function),
			lispForms("defmacro|cl-defmacro|define-compiler-macro|define-modify-macro", symbol.Macro),
			lispForms("defvar|defvar-local|defvar-keymap|defparameter|defcustom|defface", symbol.Variable),
			lispForms("defconst|defconstant", symbol.Constant),
			lispForms("defclass|define-condition", symbol.Class),
			lispForms("defstruct|cl-defstruct", symbol.Struct),
			lispForms("deftype|cl-deftype", symbol.Type),
			{Pattern: "( defpackage|defgroup|defsystem #:|:? NAME", Kind: symbol.Module, Extent: outline.Leaf},
			{Pattern: "( defalias ' NAME", Kind: symbol.Function},
			{Pattern: "( ert-deftest|deftest NAME", Kind: symbol.Function, Traits: symbol.Test},
		},
	}
}

var _ = register(&Language{
	Name: "elisp", extensions: "el", files: ".emacs", aliases: "emacs emacslisp emacs-lisp",
	patterns: lispPatterns, lexicon: &lexicon{line: ";", long: `"`}, features: BareCalls | GlobalNames,
	testLine: `\(ert-deftest `,
})

var _ = register(&Language{
	Name: "scheme", extensions: "scm ss rkt", interpreters: "guile racket", aliases: "racket",
	patterns: schemePatterns, lexicon: &lexicon{line: ";", long: `"`}, features: BareCalls | GlobalNames,
})

func schemePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: lispNameBytes, InnerDocs: `"`,
		Delimiters: []outline.Delimiter{outline.LineComment(";"), outline.NestedComment("#|", "|#"), outline.LongQuote(`"`), outline.Escaped(`\`)},
		Rules: []outline.Rule{
			lispForms("define-syntax|define-syntax-rule|define-macro|defmacro", symbol.Macro),
			lispForms("define-record-type|define-struct|struct", symbol.Struct),
			{Pattern: "( define|define*|define-public|define/contract ( (? NAME", Kind: symbol.Function, Place: outline.Anywhere},
			{Pattern: "( define|define-public NAME", Kind: symbol.Variable},
		},
	}
}

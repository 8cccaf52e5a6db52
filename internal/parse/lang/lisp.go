package lang

import (
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

var _ = register(&Language{
	Name: "clojure", extensions: "clj cljs cljc", interpreters: "bb clojure",
	patterns: clojurePatterns, features: BareCalls | GlobalNames,
	testLine: `\(deftest `,
	forms: func() []lex.Form {
		return append(lex.Metadata(), lex.LineComment(";"), lex.LongQuote(`"`), lex.Escaped(`\`))
	},
})

func clojurePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: lispNameBytes + "'#", InnerDocs: `"`,
		Rules: []outline.Rule{
			{Pattern: "( defn- NAME", Kind: symbol.Function, Traits: symbol.Private, Nesting: outline.Anywhere},
			{Pattern: "( defn|defmulti|defmethod NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "( defmacro NAME", Kind: symbol.Macro, Nesting: outline.Anywhere},
			{Pattern: "( deftest NAME", Kind: symbol.Function, Traits: symbol.Test},
			{Pattern: "( defprotocol|definterface NAME", Kind: symbol.Interface},
			{Pattern: "( defrecord|deftype|defstruct NAME", Kind: symbol.Struct},
			{Pattern: "( def|defonce NAME", Kind: symbol.Variable},
			{Pattern: "( ns NAME", Kind: symbol.Module, Extent: outline.Leaf},
			{Pattern: "( NAME []", Kind: symbol.Function, Nesting: outline.InType},
		},
	}
}

const lispNameBytes = "-+*/<>=!?$%&.:@~"

// lispDefinition is the rule for definitions that are written (keyword name ...).
func lispDefinition(keywords string, kind symbol.Kind) outline.Rule {
	return outline.Rule{Pattern: "( " + keywords + " (? NAME", Kind: kind, Nesting: outline.Anywhere}
}

var _ = register(&Language{
	Name: "lisp", extensions: "lisp lsp asd", interpreters: "sbcl", aliases: "commonlisp",
	patterns: lispPatterns, forms: commonLispForms, features: BareCalls | GlobalNames,
})

func commonLispForms() []lex.Form {
	return []lex.Form{
		lex.LineComment(";"), lex.NestedComment("#|", "|#"), lex.LongQuote(`"`), lex.Escaped(`\`), lex.Escaped("?"),
	}
}

func lispPatterns() outline.Rules {
	return outline.Rules{
		NameBytes: lispNameBytes, IgnoreCase: true, InnerDocs: `"`,
		Rules: []outline.Rule{
			{Pattern: "( defun|defmethod|defgeneric ( setf NAME", Kind: symbol.Function},
			lispDefinition("defun|defsubst|defgeneric|defmethod|cl-defun|cl-defsubst|cl-defgeneric|cl-defmethod", symbol.Function),
			lispDefinition("define-minor-mode|define-derived-mode|define-globalized-minor-mode|define-inline", symbol.Function),
			lispDefinition("defmacro|cl-defmacro|define-compiler-macro|define-modify-macro", symbol.Macro),
			lispDefinition("defvar|defvar-local|defvar-keymap|defparameter|defcustom|defface", symbol.Variable),
			lispDefinition("defconst|defconstant", symbol.Constant),
			lispDefinition("defclass|define-condition", symbol.Class),
			lispDefinition("defstruct|cl-defstruct", symbol.Struct),
			lispDefinition("deftype|cl-deftype", symbol.Type),
			{Pattern: "( defpackage|defgroup|defsystem #:|:? NAME", Kind: symbol.Module, Extent: outline.Leaf},
			{Pattern: "( defalias ' NAME", Kind: symbol.Function},
			{Pattern: "( ert-deftest|deftest NAME", Kind: symbol.Function, Traits: symbol.Test},
		},
	}
}

var _ = register(&Language{
	Name: "elisp", extensions: "el", files: ".emacs", aliases: "emacs emacslisp emacs-lisp",
	patterns: lispPatterns, forms: commonLispForms, features: BareCalls | GlobalNames,
	testLine: `\(ert-deftest `,
})

var _ = register(&Language{
	Name: "scheme", extensions: "scm ss rkt", interpreters: "guile racket", aliases: "racket",
	patterns: schemePatterns, features: BareCalls | GlobalNames,
	forms: func() []lex.Form {
		return []lex.Form{lex.LineComment(";"), lex.NestedComment("#|", "|#"), lex.LongQuote(`"`), lex.Escaped(`\`)}
	},
})

func schemePatterns() outline.Rules {
	return outline.Rules{
		NameBytes: lispNameBytes, InnerDocs: `"`,
		Rules: []outline.Rule{
			lispDefinition("define-syntax|define-syntax-rule|define-macro|defmacro", symbol.Macro),
			lispDefinition("define-record-type|define-struct|struct", symbol.Struct),
			{Pattern: "( define|define*|define-public|define/contract ( (? NAME", Kind: symbol.Function, Nesting: outline.Anywhere},
			{Pattern: "( define|define-public NAME", Kind: symbol.Variable},
		},
	}
}

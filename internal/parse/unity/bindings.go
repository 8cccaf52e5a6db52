package unity

import (
	"cmp"
	"slices"
	"strings"
)

// Binding is a statement that tells a Zenject container how to provide a type.
type Binding struct {
	Line, Offset int
	// Contracts are the types that can be asked for, and Concretes those that are made for them.
	Contracts, Concretes []string
	// Interfaces says that all interfaces of the concrete types are contracts too.
	Interfaces bool
	// Role is "factory", "pool", "signal handler" or "decorator", or empty for a plain binding.
	Role string
	// Scope is AsSingle, AsCached or AsTransient, or empty if the statement names none.
	Scope string
	// Details are the statement's other calls, such as FromComponentInNewPrefab(prefab) and NonLazy.
	Details []string
}

// String puts the binding on one line: "IFoo -> Foo; AsSingle; NonLazy".
func (b *Binding) String() string {
	text := strings.Join(b.Contracts, ", ")
	if b.Interfaces && text == "" {
		text = "interfaces of " + strings.Join(b.Concretes, ", ")
	} else if b.Interfaces {
		text += " and its interfaces"
	}
	if b.Role != "" {
		text = b.Role + " " + text
	}
	if len(b.Concretes) > 0 {
		text += " -> " + strings.Join(b.Concretes, ", ")
	}
	return strings.Join(append([]string{text, cmp.Or(b.Scope, "default scope")}, b.Details...), "; ")
}

// call is one link of a chain such as Bind<IFoo>().To<Foo>().
type call struct {
	name string
	// types are its type arguments, or else the operands of typeof among its arguments.
	types []string
	// open and end are the indexes of its opening parenthesis and of the token after it all.
	first, open, end int
}

// Bindings returns the bindings in C# source, those inside the arguments of others included.
func Bindings(source []byte) (bindings []Binding) {
	code := bindingCode{tokens: tokenize(string(source), 1, "csharp")}
	for i, t := range code.tokens {
		isBinder := strings.HasPrefix(t.text, "Bind") || strings.HasPrefix(t.text, "Rebind") || t.text == "Decorate"
		if !isBinder || code.at(i-1).text != "." {
			continue
		}
		first, ok := code.callAt(i)
		b := Binding{Line: t.line, Offset: t.offset}
		if !ok || !code.start(&b, first) {
			continue
		}
		for c := first; code.at(c.end).text == "."; b.add(c, code.tokens) {
			if c, ok = code.callAt(c.end + 1); !ok || strings.HasPrefix(c.name, "Bind") {
				break
			}
		}
		if len(b.Concretes) == 0 && b.Role == "" {
			b.Concretes = b.Contracts
		}
		bindings = append(bindings, b)
	}
	return bindings
}

type bindingCode struct {
	tokens
	declared map[string]string // the type of each variable, made at first need
}

// callAt reads the call whose name is token i.
func (t tokens) callAt(i int) (c call, ok bool) {
	c = call{name: t.at(i).text, first: i, open: i + 1}
	if t.at(c.open).text == "<" {
		c.types, c.open = t.typeArguments(c.open)
	}
	if c.end = t.at(c.open).closer + 1; t.at(c.open).text != "(" || c.end == c.open+1 {
		return c, false
	}
	if c.types == nil {
		for at := c.open + 1; at < c.end; at = t[at].closer + 1 {
			if t[at].text == "typeof" && t.at(at+1).text == "(" {
				c.types = append(c.types, t.join(at+2, t[at+1].closer))
			}
		}
	}
	return c, true
}

// typeArguments reads the list that opens at token i, and returns the index after it.
func (t tokens) typeArguments(i int) (types []string, end int) {
	const longest = 200
	start, depth := i+1, 0
	for end = i; end < min(len(t), i+longest); end = t[end].closer + 1 {
		switch t[end].text {
		case "<":
			depth++
		case ",":
			if depth == 1 {
				types, start = append(types, t.join(start, end)), end+1
			}
		case ">":
			if depth--; depth == 0 {
				return append(types, t.join(start, end)), end + 1
			}
		}
	}
	return nil, i
}

// start fills a binding from the first call of its chain, if that is one of the container's.
func (code *bindingCode) start(b *Binding, c call) bool {
	n := len(c.types)
	switch c.name {
	case "Bind", "BindNoFlush", "Rebind", "RebindId":
		b.Contracts = c.types
		if strings.HasPrefix(c.name, "Rebind") {
			b.Details = []string{"Rebind"}
		}
	case "BindInterfacesTo":
		b.Concretes, b.Interfaces = c.types, true
	case "BindInterfacesAndSelfTo":
		b.Contracts, b.Concretes, b.Interfaces = c.types, c.types, true
	case "BindInstance", "BindInstances":
		if b.Contracts = c.types; n == 0 {
			b.Contracts = code.argumentTypes(c)
		}
		b.Details = []string{"FromInstance" + code.join(c.open, c.end)}
	case "BindFactory":
		b.setFactoryTypes("factory", c.types, 1)
	case "BindFactoryCustomInterface":
		b.setFactoryTypes("factory", c.types, 2)
	case "BindMemoryPoolCustomInterface":
		b.setFactoryTypes("pool", c.types, 2)
	case "BindMemoryPool":
		if n == 1 {
			c.types = append(c.types, "MemoryPool<"+c.types[0]+">")
		}
		b.setFactoryTypes("pool", c.types, 1)
	case "BindIFactory":
		b.setFactoryTypes("factory", append(c.types, "IFactory<"+strings.Join(c.types, ", ")+">"), 1)
	case "BindSignal":
		b.Role, b.Contracts = "signal handler", c.types
	case "Decorate":
		b.Role, b.Contracts = "decorator", c.types
	}
	return len(b.Contracts)+len(b.Concretes) > 0
}

// setFactoryTypes reads the type arguments of a factory or pool: its parameters, its product, and then its own types.
func (b *Binding) setFactoryTypes(role string, types []string, own int) {
	if product := len(types) - own - 1; product >= 0 {
		b.Role, b.Contracts, b.Concretes = role, types[product+1:], types[product:product+1:product+1]
	}
}

func (b *Binding) add(c call, code tokens) {
	switch {
	case c.name == "ToSelf":
	case c.name == "AsSingle", c.name == "AsCached", c.name == "AsTransient":
		b.Scope = c.name
	case (c.name == "To" || c.name == "With" || c.name == "ToMethod") && len(c.types) > 0:
		// A factory's product stays, as the type that its users get.
		if b.Concretes = append(slices.Clone(b.Concretes), c.types...); c.name == "ToMethod" {
			b.Details = append(b.Details, c.name+code.join(c.open, c.end))
		}
	default:
		b.Details = append(b.Details, strings.TrimSuffix(code.join(c.first, c.end), "()"))
	}
}

// argumentTypes returns the type of each argument as far as the file shows it, or else the argument itself.
func (code *bindingCode) argumentTypes(c call) (types []string) {
	start := c.open + 1
	for at := start; at < c.end; at = code.tokens[at].closer + 1 {
		if code.tokens[at].text == "<" {
			if inner, end := code.typeArguments(at); inner != nil && end <= c.end {
				at = end - 1
			}
		} else if (code.tokens[at].text == "," || at == c.end-1) && at > start {
			types, start = append(types, code.typeOf(start, at)), at+1
		}
	}
	return types
}

func (code *bindingCode) typeOf(first, end int) string {
	if code.at(first).text == "new" {
		return code.join(first+1, code.typeEnd(first+1))
	}
	if code.declared == nil {
		code.findDeclarations()
	}
	return cmp.Or(code.declared[code.at(end-1).text], code.join(first, end))
}

// typeEnd returns the index after the name of a type, such as A.B<C>, that starts at token i.
func (t tokens) typeEnd(i int) int {
	if i = t.pathEnd(i); t.at(i).text == "<" {
		_, i = t.typeArguments(i)
	}
	return i
}

// findDeclarations notes each "Type name" and "var name = new Type".
func (code *bindingCode) findDeclarations() {
	code.declared = map[string]string{}
	for i, t := range code.tokens {
		if !t.isWord() || code.at(i-1).text == "." || slices.Contains([]string{"return", "new", "class", "in", "else", "out", "ref"}, t.text) {
			continue
		}
		name := code.typeEnd(i)
		switch next := code.at(name + 1).text; {
		case !code.at(name).isWord() || len(next) != 1 || !strings.ContainsAny(next, ";=,){"):
		case t.text != "var":
			code.declared[code.at(name).text] = code.join(i, name)
		case code.at(name+2).text == "new":
			code.declared[code.at(name).text] = code.join(name+3, code.typeEnd(name+3))
		}
	}
}

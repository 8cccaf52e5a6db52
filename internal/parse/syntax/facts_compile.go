package syntax

import (
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
)

// A factRole is all that the FactRules say about one node type.
type factRole struct {
	function   *compiledFunction
	parameters []compiledParameter
	bindings   []compiledBinding
	patterns   []compiledPattern
	values     []compiledValue
	statement  func(*Recorder, node)

	notReads, returns, typeArguments selector

	block, branch, identifier, typeIdentifier, read, minorRead, handsOver, macroCall, tokens, spread bool
}

type compiledFunction struct {
	*Function
	parameters, result, body, rest, restType selector
}

type compiledParameter struct {
	*Parameter
	guard                          guard
	names, types, optional, labels selector
}

type compiledBinding struct {
	*Binding
	guard                        guard
	names, types, values, within selector
}

type compiledPattern struct {
	*Pattern
	guard                           guard
	inner, skip, key, types, values selector
}

type compiledValue struct {
	*Value
	guard                               guard
	of, name, with, arguments, trailing selector
}

// optionalPath compiles a path that, if it is empty, matches nothing.
func (p *Program) optionalPath(source Path) selector {
	if source == "" {
		return selector{}
	}
	return p.compilePath(source)
}

func (p *Program) compileFacts() {
	rules, path := &p.Facts, p.optionalPath
	for i := range rules.Functions {
		f := &rules.Functions[i]
		compiled := &compiledFunction{f, path(f.Parameters), path(f.Result), path(f.Body), path(f.Rest), path(f.RestType)}
		p.each(f.Nodes, func(r *role) { r.function = compiled })
	}
	for i := range rules.Parameters {
		x := &rules.Parameters[i]
		compiled := compiledParameter{x, p.compileCondition(x.Only), path(x.Names), path(x.Type), path(x.Default), path(x.Label)}
		p.each(x.Nodes, func(r *role) { r.parameters = append(r.parameters, compiled) })
	}
	for i := range rules.Bindings {
		b := &rules.Bindings[i]
		compiled := compiledBinding{b, p.compileCondition(b.Only), path(b.Names), path(b.Type), path(b.Value), path(b.Within)}
		p.each(b.Nodes, func(r *role) { r.bindings = append(r.bindings, compiled) })
	}
	for i := range rules.Patterns {
		x := &rules.Patterns[i]
		compiled := compiledPattern{x, p.compileCondition(x.Only), path(x.Inner), path(x.Skip), path(x.Key), path(x.Type), path(x.Value)}
		p.each(x.Nodes, func(r *role) { r.patterns = append(r.patterns, compiled) })
	}
	for i := range rules.Values {
		v := &rules.Values[i]
		compiled := compiledValue{v, p.compileCondition(v.Only), path(v.Of), path(v.Name), path(v.With), path(v.Arguments), path(v.Trailing)}
		p.each(v.Nodes, func(r *role) { r.values = append(r.values, compiled) })
	}
	p.compileFactRoles()
	p.label = path(rules.Label)
	p.scoping = draft.Scoping{
		Words: compileWords(rules.Words), TypeWords: compileWords(rules.TypeWords), SeparateCalls: rules.SeparateCalls,
		VisibleMembers: rules.VisibleMembers, OpenFields: rules.OpenFields, PathsNamePackages: rules.PathsNamePackages,
		ImportsAddUp: rules.ImportsAddUp, ReceiversNameModules: rules.ReceiversNameModules,
	}
	for i := range p.roles {
		r := &p.roles[i]
		wanted := p.forReferences[i] || r.function != nil || len(r.bindings) > 0 || r.statement != nil || r.notReads != nil ||
			r.returns != nil || r.block || r.branch || r.read || r.tokens
		p.forFacts, p.forAllFacts = append(p.forFacts, wanted), append(p.forAllFacts, wanted || r.minorRead)
	}
}

func (p *Program) compileFactRoles() {
	rules := &p.Facts
	for nodes, hook := range rules.Statements {
		p.each(nodes, func(r *role) { r.statement = hook })
	}
	for nodes, way := range rules.NotReads {
		p.each(nodes, func(r *role) { r.notReads = p.compilePath(way) })
	}
	for nodes, way := range rules.Returns {
		p.each(nodes, func(r *role) { r.returns = p.compilePath(way) })
	}
	for nodes, way := range rules.TypeArguments {
		p.each(nodes, func(r *role) { r.typeArguments = p.compilePath(way) })
	}
	p.each(rules.Blocks, func(r *role) { r.block = true })
	p.each(rules.Branches, func(r *role) { r.branch = true })
	p.each(rules.Identifiers, func(r *role) { r.identifier = true })
	p.each(rules.TypeIdentifiers, func(r *role) { r.identifier, r.typeIdentifier = true, true })
	p.each(rules.Reads, func(r *role) { r.read = true })
	p.each(rules.MinorReads, func(r *role) { r.minorRead = true })
	p.each(rules.HandsOver, func(r *role) { r.handsOver = true })
	p.each(rules.MacroCalls, func(r *role) { r.macroCall = true })
	p.each(rules.Tokens, func(r *role) { r.tokens = true })
	p.each(rules.Spreads, func(r *role) { r.spread = true })
}

func compileWords(lists map[string]facts.Op) map[facts.Name]facts.Op {
	words := map[facts.Name]facts.Op{}
	for list, op := range lists {
		for word := range strings.FieldsSeq(list) {
			words[facts.Named(word)] = op
		}
	}
	return words
}

package server

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// unknownArguments words a warning about the members of a call that are no arguments of its tool, or returns "".
func unknownArguments(values map[string]any, arguments []argument) string {
	const maxNamed = 5
	var unknown []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if values[name] != nil && !slices.ContainsFunc(arguments, func(a argument) bool { return a.name == name }) {
			unknown = append(unknown, fmt.Sprintf("%.40q", name))
		}
	}
	if len(unknown) == 0 {
		return ""
	}
	if more := len(unknown) - maxNamed; more > 0 {
		unknown = append(unknown[:maxNamed], fmt.Sprintf("and %d more", more))
	}
	var known []string
	for _, arg := range arguments {
		if !arg.unlisted {
			known = append(known, arg.name)
		}
	}
	if len(known) == 0 {
		known = []string{"none"}
	}
	return "unknown arguments are ignored: " + strings.Join(unknown, ", ") + "; this tool takes " + strings.Join(known, ", ")
}

// addWarning adds to a reply, which is [plainText] or a struct with a list of Warnings.
func addWarning[Out any](reply *Out, warning string) {
	if text, ok := any(reply).(*plainText); ok {
		*text = plainText(strings.TrimSuffix(string(*text), "\n") + "\nnote: " + warning)
		return
	}
	warnings := reflect.ValueOf(reply).Elem().FieldByName("Warnings")
	warnings.Set(reflect.Append(warnings, reflect.ValueOf(warning)))
}

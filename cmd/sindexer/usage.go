package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// choosesText decides between text and JSON: by the flags, then by SINDEXER_FORMAT, then by where the output goes.
func choosesText(textFlag, jsonFlag bool) (bool, error) {
	if textFlag || jsonFlag {
		return textFlag, nil
	}
	switch format := strings.ToLower(strings.TrimSpace(os.Getenv("SINDEXER_FORMAT"))); format {
	case "":
		return isTerminal(os.Stdout), nil
	case "text", "json":
		return format == "text", nil
	default:
		return false, fmt.Errorf("SINDEXER_FORMAT is %q; set it to text or json", format)
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func isWrittenAsPath(operand string) bool {
	return exists(operand) && strings.ContainsAny(filepath.ToSlash(operand), "./")
}

// unknownVerbError has the verbs that may have been meant.
type unknownVerbError struct {
	verb string
	near []string
}

func (e unknownVerbError) Error() string { return fmt.Sprintf("unknown command %q", e.verb) }

// refuseOperands answers a mistyped verb. An agent may run whatever is suggested, so no verb that deletes ever is.
func refuseOperands(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	near := slices.DeleteFunc(root.SuggestionsFor(args[0]), func(verb string) bool { return verb == "clear" || verb == "drop" })
	for other, verb := range map[string]string{"explore": "overview", "outline": "overview", "find": "search", "references": "refs", "read": "chunk"} {
		if args[0] == other && !slices.Contains(near, verb) {
			near = append(near, verb)
		}
	}
	return unknownVerbError{args[0], near}
}

// explainFlagError replaces the words of Go's number parser.
func explainFlagError(_ *cobra.Command, err error) error {
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok || !strings.Contains(invalid.GetFlag().Value.Type(), "int") {
		return err
	}
	flag := invalid.GetFlag()
	if flag.Shorthand == "l" {
		return fmt.Errorf("-l is --limit here, and takes a whole number, not %q; 'sindexer grep -l' lists the files that match", invalid.GetValue())
	}
	return fmt.Errorf("--%s takes a whole number, not %q", flag.Name, invalid.GetValue())
}

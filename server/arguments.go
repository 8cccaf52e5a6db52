package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strconv"
	"strings"
)

// argument binds one argument of a tool to a variable. The same value yields the schema and reads a call.
type argument struct {
	name, help string
	// into is a *string, *int, *bool or *[]string. It keeps its value when the argument is absent or null.
	into any
	// missing, if set, makes the argument required, and asks for it.
	missing string
	// choices are the values that the schema offers. The library checks them.
	choices []string
	// commas says that an item of the list may hold several, separated by commas.
	commas bool
	// verbatim says that the string "null" is a value, and not a way to give none.
	verbatim bool
	// unlisted keeps an alias out of the schema.
	unlisted bool
	// rare keeps it out of the compact schema only.
	rare bool
	// single has the schema ask for one string, though a list is accepted.
	single bool
	// check, if set, is called once a value has been read.
	check func() error
}

// pathArgument is the folder that a tool works on. The server's working folder is whatever the client chose,
// so a relative path has no dependable meaning.
func pathArgument(path *string) argument {
	return argument{
		name: "path", help: "Absolute folder", into: path,
		missing: "give the absolute path of the repository's folder",
		check:   func() error { return checkAbsolute(*path) },
	}
}

func checkAbsolute(paths ...string) error {
	for _, path := range paths {
		if !filepath.IsAbs(path) {
			//nolint:staticcheck // Clients of the Rust sindexer know this wording.
			return fmt.Errorf("Path must be absolute: %.200q is not; give the folder's full path", path)
		}
	}
	return nil
}

// readArguments fills the arguments from a JSON object, and returns a warning if it has other members.
// Models and clients often send a value in the wrong type, so whatever has one plain meaning is accepted.
func readArguments(raw json.RawMessage, arguments []argument) (warning string, err error) {
	object := decodeJSON(raw)
	if text, ok := object.(string); ok {
		object = decodeJSON([]byte(text))
	}
	values, ok := object.(map[string]any)
	if !ok && object != nil {
		return "", errors.New("the arguments must be a JSON object")
	}
	warning = unknownArguments(values, arguments)
	for _, arg := range arguments {
		if err := arg.read(values[arg.name]); err != nil {
			return warning, err
		}
	}
	return warning, nil
}

// decodeJSON returns nil unless data starts with a JSON value. Numbers keep their digits.
func decodeJSON(data []byte) (value any) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil
	}
	return value
}

func (a argument) read(value any) error {
	if value == nil || value == "" || value == "null" && !a.verbatim {
		if a.missing != "" {
			return fmt.Errorf("%s is missing or empty; %s", a.name, a.missing)
		}
		return nil
	}
	var ok bool
	var want string
	switch into := a.into.(type) {
	case *string:
		want = "a string"
		*into, ok = asText(value)
	case *int:
		want = "a whole number"
		*into, ok = asInt(value)
	case *bool:
		want = "true or false"
		*into, ok = asBool(value)
	case *[]string:
		want = "a list of strings"
		*into, ok = appendList(*into, value, a.commas)
	}
	if !ok {
		given, _ := json.Marshal(value)
		return fmt.Errorf("%s must be %s, not %.80s", a.name, want, given)
	}
	if a.check != nil {
		return a.check()
	}
	return nil
}

func asText(value any) (string, bool) {
	switch value := value.(type) {
	case string:
		return value, true
	case json.Number:
		return value.String(), true
	case bool:
		return strconv.FormatBool(value), true
	}
	return "", false
}

// asInt saturates a huge number, and leaves it to the library to name the limit.
func asInt(value any) (int, bool) {
	text, _ := asText(value)
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || n != math.Trunc(n) {
		return 0, false
	}
	return int(min(max(n, math.MinInt32), math.MaxInt32)), true
}

func asBool(value any) (flag, ok bool) {
	text, _ := asText(value)
	flag, err := strconv.ParseBool(strings.TrimSpace(text))
	return flag, err == nil
}

func appendList(list []string, value any, commas bool) ([]string, bool) {
	items, ok := value.([]any)
	// A glob such as "[0]*.go" starts like a JSON list, but is not one as a whole.
	if text, isText := value.(string); isText && json.Valid([]byte(text)) {
		items, ok = decodeJSON([]byte(text)).([]any)
	}
	if !ok {
		items = []any{value}
	}
	for _, item := range items {
		text, ok := asText(item)
		switch {
		case !ok && item != nil:
			return nil, false
		case commas:
			list = append(list, strings.Fields(strings.ReplaceAll(text, ",", " "))...)
		case text != "":
			list = append(list, text)
		}
	}
	return list, true
}

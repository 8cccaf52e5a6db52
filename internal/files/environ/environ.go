// Package environ reads the environment variables on which an answer can depend, and remembers which they were.
// A command takes a server's answer only if it agrees with the server on all of them.
package environ

import (
	"maps"
	"os"
	"sync"
)

// Value is that of a variable.
type Value struct {
	Text  string
	IsSet bool
}

// Values are variables by their names.
type Values map[string]Value

var (
	mu   sync.Mutex
	seen = Values{}
)

// Lookup is [os.LookupEnv].
func Lookup(name string) (text string, isSet bool) {
	text, isSet = os.LookupEnv(name)
	mu.Lock()
	defer mu.Unlock()
	seen[name] = Value{text, isSet}
	return text, isSet
}

// Get is [os.Getenv].
func Get(name string) string {
	text, _ := Lookup(name)
	return text
}

// Seen returns the variables that this process has read.
func Seen() Values {
	mu.Lock()
	defer mu.Unlock()
	return maps.Clone(seen)
}

// HoldHere reports whether this process has the same values.
func (v Values) HoldHere() bool {
	for name, value := range v {
		if text, isSet := os.LookupEnv(name); value != (Value{text, isSet}) {
			return false
		}
	}
	return true
}

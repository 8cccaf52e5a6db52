package secret

import (
	"slices"
	"strings"
	"testing"
)

func TestNoTriggerIsPassedOver(t *testing.T) {
	for _, trigger := range slices.Concat(triggers[:]...) {
		for _, spelling := range []string{trigger.text, strings.ToUpper(trigger.text), strings.ToLower(trigger.text)} {
			for place := range 200 {
				text := []byte(strings.Repeat("\t", place) + spelling + strings.Repeat("\t", 200-place))
				for _, next := range []func([]byte, int) int{nextTrigger, nextTriggerPortable} {
					at := next(text, 0)
					for at >= 0 && at < place {
						at = next(text, at+1)
					}
					if at != place {
						t.Fatalf("%q at %d: got %d", spelling, place, at)
					}
				}
			}
		}
	}
}

package environ

import "testing"

func TestOnlyWhatWasReadMustAgree(t *testing.T) {
	t.Setenv("ENVIRON_READ", "a")
	t.Setenv("ENVIRON_UNREAD", "a")
	if Get("ENVIRON_READ") != "a" || Get("ENVIRON_UNSET") != "" {
		t.Fatal("wrong values")
	}
	read := Seen()
	if t.Setenv("ENVIRON_UNREAD", "b"); !read.HoldHere() {
		t.Error("a variable that was never read counts")
	}
	for name, value := range map[string]string{"ENVIRON_READ": "b", "ENVIRON_UNSET": ""} {
		t.Run(name, func(t *testing.T) {
			if t.Setenv(name, value); read.HoldHere() {
				t.Error("the difference is missed")
			}
		})
	}
}

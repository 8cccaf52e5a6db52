package home

import "testing"

// Stored consent and vectors are found by these names, so they must never change.
func TestNames(t *testing.T) {
	if got := NameOfKey("/home/user/my-project", "my-project"); got != "my_project_c7e2f75b53b97886" {
		t.Errorf("got %s", got)
	}
	if NameOf("/a/project") == NameOf("/b/project") {
		t.Error("two roots share a name")
	}
}

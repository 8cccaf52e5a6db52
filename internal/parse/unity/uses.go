package unity

import (
	"bytes"
	"cmp"
	"iter"
	"strconv"
	"strings"
)

// Use is a place where an entity refers to an asset.
type Use struct {
	// Entity is the entity's path, and Line the line of the file where the component that refers starts.
	Entity string
	Line   int
	// Offset is where the use stands in the listing.
	Offset int
	// Text is "script …", "instance of …", or a component and its field. It names assets by GUID.
	Text string
	// Instance says that the entity is an instance of the asset.
	Instance bool
}

// listingLine is a line of a listing, with the entity and the heading that it stands under.
type listingLine struct {
	text, entity, heading []byte
	offset                int
}

// entityLines yields the lines of a listing after its summary.
func entityLines(listing []byte) iter.Seq[listingLine] {
	return func(yield func(listingLine) bool) {
		var l listingLine
		for l.text = range bytes.SplitSeq(listing, []byte("\n")) {
			switch {
			case len(l.text) == 0 || IsListing(l.text):
			case l.text[0] == '[':
				l.heading, l.entity, _ = bytes.Cut(l.text[1:], []byte("] "))
			case l.text[0] != ' ':
				l.heading = l.text
			}
			if l.heading != nil && !yield(l) {
				return
			}
			l.offset += len(l.text) + 1
		}
	}
}

func (l listingLine) use() Use {
	what, number, _ := strings.Cut(string(l.heading), linePrefix)
	line, _ := strconv.Atoi(strings.ReplaceAll(number, ",", ""))
	return Use{Entity: string(l.entity), Line: line, Offset: l.offset, Text: what, Instance: bytes.HasPrefix(l.text, []byte(prefabPrefix))}
}

// Uses yields the uses of an asset in a listing.
func Uses(listing []byte, guid GUID) iter.Seq[Use] {
	mark := []byte(markPrefix + guid)
	return func(yield func(Use) bool) {
		for l := range entityLines(listing) {
			// Two mentions are not uses: the list of components, which repeats their headings, and the type in brackets
			// after a reference to another entity's component.
			if !bytes.Contains(l.text, mark) || bytes.HasPrefix(l.text, []byte("  components: ")) || bytes.HasSuffix(l.text, []byte(")")) {
				continue
			}
			use := l.use()
			if l.text[0] == ' ' {
				use.Text += ", " + string(bytes.TrimLeft(l.text, " -"))
			}
			if !yield(use) {
				return
			}
		}
	}
}

// BindTypeField is a field of every ZenjectBinding component, whose own script may not be in the project.
const BindTypeField = "_bindType"

// ComponentBindings returns the ZenjectBinding components in a listing that bind a component with a script.
func ComponentBindings(listing []byte, script GUID) (uses []Use) {
	bindTypes := map[string]string{"0": "Self", "1": "AllInterfaces", "2": "AllInterfacesAndSelf", "3": "BaseType"}
	suffix, bound := []byte("("+markPrefix+script+")"), ""
	for l := range entityLines(listing) {
		if target, ok := bytes.CutPrefix(l.text, []byte("  - ")); ok && bytes.HasSuffix(target, suffix) {
			bound = string(target)
		} else if value, ok := bytes.CutPrefix(l.text, []byte("  "+BindTypeField+": ")); ok && bound != "" {
			use := l.use()
			use.Text = "ZenjectBinding component -> " + bound + "; " + cmp.Or(bindTypes[string(value)], string(value))
			uses = append(uses, use)
		} else if !bytes.HasPrefix(l.text, []byte(" ")) {
			bound = ""
		}
	}
	return uses
}

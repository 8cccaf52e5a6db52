// Package sqlscript finds the definitions and references in a script of SQL. No grammar covers the dialects, so it reads
// tokens and knows only how a definition starts, what ends a statement, and after which words a name follows.
package sqlscript

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

// Read appends the definitions of a script to an empty table and, if asked, its references.
func Read(text []byte, references bool, into *symbol.Table) {
	r := reader{scanner: scanner{text: text}, table: into, references: references, open: symbol.NoParent, member: symbol.NoParent}
	if chars.HasPrefix(text, "\uFEFF") {
		r.at = uint32(len("\uFEFF"))
	}
	r.hasBatches = hasBatches(text)
	r.advance()
	r.ahead.startsLine = true
	for r.advance(); r.token.kind != endOfText; r.advance() {
		r.read()
	}
	r.close(r.previous.whole.End)
}

// hasBatches reports whether a script has GO lines, which then end its routines.
func hasBatches(text []byte) bool {
	for line := range bytes.Lines(text) {
		if line[0]|0x20 == 'g' && bytes.EqualFold(bytes.TrimSpace(line), []byte("go")) {
			return true
		}
	}
	return false
}

type reader struct {
	scanner
	previous, token, ahead token
	table                  *symbol.Table
	references, hasBatches bool

	// open is the definition being read, and member the column, table or packaged routine in it. Either may be
	// symbol.NoParent.
	open, member int32
	statement
}

// statement is what is known of the statement being read.
type statement struct {
	sort             keyword
	brackets, blocks int
	// inBody says that a routine's header is over, and that a semicolon no longer ends it.
	inBody bool
	// inColumns says that the outermost bracket lists a table's columns.
	inColumns bool
	// awaitsRoutine says that the statement has begun as "EXEC @status = name" does.
	awaitsRoutine bool
	// inBases says that the names of a table's parents come next.
	inBases bool
}

func (r *reader) advance() {
	if r.previous, r.token = r.token, r.ahead; r.token.sign == ';' && r.previous.keyword == kStdin {
		r.skipRows()
	}
	r.ahead = r.next()
}

func (r *reader) is(t *token, lower string) bool {
	return t.kind == word && bytes.EqualFold(t.whole.Of(r.text), []byte(lower))
}

func (r *reader) read() {
	t := &r.token
	switch {
	case t.kind == separator:
		r.close(r.previous.whole.End)
	case t.kind == include:
		if r.references {
			r.table.References = append(r.table.References, symbol.Reference{Name: t.inner, From: r.open, Relation: symbol.Import})
		}
	case t.kind == mark:
		r.readMark()
	case t.kind == dollarText:
		r.readDollarBody()
	case r.startsDefinition():
		r.close(r.previous.whole.End)
		r.define()
	case r.inBody && r.sort == kRoutine && t.keyword == kCreate && r.ahead.keyword == kTable:
		r.defineInnerTable()
	case r.startsStatement():
		r.close(r.previous.whole.End)
	case r.sort == kPackage && t.keyword == kRoutine && t.startsLine && r.ahead.isName():
		r.closeMember(r.previous.whole.End)
		r.member = r.add(symbol.Definition{Span: t.whole, Name: r.ahead.inner, Doc: t.doc, Signature: t.whole, Parent: r.open, Kind: symbol.Function, Traits: symbol.Exported})
		r.advance()
	case t.isName():
		r.readColumn()
		r.trackBlocks()
		r.readReference()
	}
}

func (r *reader) readMark() {
	switch r.token.sign {
	case '(':
		if r.brackets++; r.brackets == 1 && r.sort == kTable && r.previous.inner == r.table.Definitions[r.open].Name {
			r.inColumns = true
		}
	case ',', ')':
		if r.brackets == 1 && r.inColumns {
			r.closeMember(r.previous.whole.End)
			r.inColumns = r.token.sign == ','
		}
		if r.token.sign == ')' {
			if r.brackets = max(r.brackets-1, 0); r.brackets == 0 && r.sort == kRoutine {
				r.closeMember(r.token.whole.End)
			}
		}
	case ';':
		if r.sort == kRoutine {
			r.closeMember(r.previous.whole.End)
		}
		// A body without blocks is that of a dialect in which only a separator or the next definition ends it.
		closesBody := r.blocks == 0 && r.previous.keyword == kEnd && !r.hasBatches && r.delimiter == nil && r.sort != kPackage
		if r.brackets = 0; !r.inBody || closesBody {
			r.close(r.token.whole.End)
		}
	}
}

// startsDefinition is false inside a routine, and of the CREATE in a GRANT.
func (r *reader) startsDefinition() bool {
	t := &r.token
	if t.keyword != kCreate && (t.keyword != kAlter || !r.hasBatches || r.ahead.keyword != kRoutine && r.ahead.keyword != kView) {
		return false
	} else if r.inBody {
		isRoutine := r.ahead.keyword == kRoutine || r.is(&r.ahead, "or")
		return chars.InFirstColumn(r.text, t.whole.Start) && (isRoutine || r.blocks == 0 && !r.hasBatches && r.delimiter == nil)
	}
	return t.startsLine || r.previous.sign == ';' || r.previous.kind == separator || r.previous.keyword == kBegin
}

// startsStatement finds the end of a definition that lacks its semicolon.
func (r *reader) startsStatement() bool {
	t := &r.token
	return r.open != symbol.NoParent && !r.sort.holdsStatements() && r.brackets == 0 &&
		(t.keyword == kStatement || t.keyword == kAlter) && chars.InFirstColumn(r.text, t.whole.Start)
}

// define reads from CREATE to the name, and opens the definition if there is one.
func (r *reader) define() {
	const mostOptions = 20 // as in CREATE ALGORITHM=MERGE DEFINER=`a`@`b` SQL SECURITY INVOKER VIEW
	first := r.token
	for options := 0; !r.token.keyword.isObject() || r.ahead.keyword == kRoutine && r.is(&r.token, "event"); options++ {
		if a := &r.ahead; options == mostOptions || a.sign == ';' || a.kind == separator || a.kind == endOfText || a.keyword == kCreate ||
			r.is(a, "extension") || r.is(a, "user") || r.is(a, "role") || r.is(a, "cast") || r.is(a, "operator") || r.is(a, "publication") {
			return
		}
		r.advance()
	}
	sort := r.token.keyword
	r.open = r.addNamed(first, symbol.NoParent)
	if r.open != symbol.NoParent {
		r.statement = statement{sort: sort}
	}
}

// defineInnerTable reads the start of a table that a routine creates when it runs.
func (r *reader) defineInnerTable() {
	first := r.token
	r.closeMember(r.previous.whole.End)
	r.advance()
	r.member = r.addNamed(first, r.open)
}

// addNamed reads from the sort of an object to its name, and returns the definition or symbol.NoParent.
func (r *reader) addNamed(first token, parent int32) int32 {
	sort := r.token.keyword
	for r.ahead.keyword == kGuard || r.is(&r.ahead, "if") || (sort == kPackage || sort == kType) && r.is(&r.ahead, "body") {
		r.advance()
	}
	if !r.ahead.isName() || r.ahead.keyword == kOn {
		return symbol.NoParent
	}
	r.advance()
	d := symbol.Definition{Span: first.whole, Doc: first.doc, Parent: parent, Kind: sort.kind(), Traits: symbol.Exported}
	d.Owner, d.Name = r.readName()
	if d.Signature = span(first.whole.Start, 0); sort == kTable {
		d.Signature.End = r.token.whole.End
	} else if sort == kRoutine && chars.HasWordPrefix(d.Name.Of(r.text), "test") { // as tSQLt and pgTAP want
		d.Traits |= symbol.Test
	}
	return r.add(d)
}

func (r *reader) add(d symbol.Definition) int32 {
	if !d.Doc.Empty() {
		d.Span.Start, d.Traits = d.Doc.Start, d.Traits|symbol.Documented
	}
	r.table.Definitions = append(r.table.Definitions, d)
	return int32(len(r.table.Definitions) - 1)
}

// readName moves to the last part of the name that starts at the token. The schema is the part before that.
func (r *reader) readName() (schema, name symbol.Span) {
	for name = r.token.inner; r.ahead.sign == '.'; {
		if r.advance(); r.ahead.isName() {
			r.advance()
			schema, name = name, r.token.inner
		}
	}
	return schema, name
}

func (r *reader) close(end uint32) {
	if r.closeMember(end); r.open != symbol.NoParent {
		r.endSignature(end)
		r.table.Definitions[r.open].Span.End = end
	}
	r.open, r.statement = symbol.NoParent, statement{}
}

// endSignature ends that of the open definition, unless it has ended.
func (r *reader) endSignature(end uint32) {
	const longest = 1000
	if d := &r.table.Definitions[r.open]; d.Signature.End == 0 {
		if end > d.Name.End+longest {
			end = d.Name.End
		}
		d.Signature.End = chars.TrimRight(r.text, d.Name.End, end, ";")
	}
}

func (r *reader) readColumn() {
	t := &r.token
	if r.inColumns && r.brackets == 1 && (r.previous.sign == '(' || r.previous.sign == ',') && t.keyword != kConstraint && t.keyword != kIndex {
		r.member = r.add(symbol.Definition{Span: t.whole, Name: t.inner, Doc: t.doc, Signature: t.whole, Parent: r.open, Kind: symbol.Field, Traits: symbol.Exported})
	}
}

func (r *reader) closeMember(end uint32) {
	if r.member != symbol.NoParent {
		d := &r.table.Definitions[r.member]
		d.Span.End, d.Signature.End = end, chars.LineEnd(r.text, d.Name.End, end)
		r.member = symbol.NoParent
	}
}

// trackBlocks finds where a definition's body starts, and counts the blocks that are open in it.
func (r *reader) trackBlocks() {
	if r.open == symbol.NoParent {
		return
	}
	switch r.token.keyword {
	case kAs:
		// The AS of "@id AS int", "EXECUTE AS" and "REFERENCING NEW TABLE AS" starts no body.
		p := &r.previous
		isParameter := p.kind == literal && r.text[p.whole.Start] == '@'
		if r.brackets == 0 && !isParameter && p.keyword != kCall && p.keyword != kTable && !r.is(p, "new") && !r.is(p, "old") {
			r.endSignature(p.whole.End)
			r.inBody = r.inBody || r.sort.holdsStatements() && r.ahead.kind != dollarText && r.ahead.kind != literal
		}
	case kBegin:
		if r.sort.holdsStatements() && r.ahead.keyword != kTransaction && r.ahead.sign != ';' {
			r.endSignature(r.previous.whole.End)
			r.inBody, r.blocks = true, r.blocks+1
		}
	case kCase:
		if r.previous.keyword != kEnd {
			r.blocks++
		}
	case kEnd:
		if r.ahead.keyword != kLoop || r.ahead.startsLine {
			r.blocks = max(r.blocks-1, 0)
		}
	}
}

// readDollarBody finds the references in the quoted body of a routine or of DO.
func (r *reader) readDollarBody() {
	if !r.references || r.previous.keyword != kAs && r.previous.keyword != kDo {
		return
	}
	body := reader{scanner: scanner{text: r.text[:r.token.inner.End], at: r.token.inner.Start}, table: r.table, references: true, open: r.open, member: r.member}
	body.advance()
	for body.advance(); body.token.kind != endOfText; body.advance() {
		if body.token.isName() {
			body.readReference()
		}
	}
}

// readReference notes the name that starts at the token if it is that of a routine or a table.
func (r *reader) readReference() {
	before := r.previous.keyword
	if r.previous.sign == '=' && r.awaitsRoutine {
		before = kCall
	}
	r.awaitsRoutine = r.token.keyword == kCall && r.ahead.kind == literal
	if r.sort == kTable && r.brackets == 0 && (r.is(&r.token, "inherits") || r.is(&r.token, "of") && r.is(&r.previous, "partition")) {
		r.inBases = true
		return
	}
	isBase, isNamed := r.inBases, r.inBases || r.namesObject(before)
	// Some tables are named like a sort of object, such as "event".
	if k := r.token.keyword; !r.references || k != none && r.ahead.sign != '.' && (!k.isObject() || before != kSource && before != kRows) {
		return
	}
	ref := symbol.Reference{From: max(r.open, r.member), Relation: symbol.TypeUse}
	ref.Qualifier, ref.Name = r.readName()
	if r.inBases = isBase && r.ahead.sign == ','; isBase {
		ref.Relation = symbol.Base
	} else if before == kCall || r.ahead.sign == '(' && (!isNamed || before == kRows || before == kRoutine && r.open != symbol.NoParent) {
		ref.Relation = symbol.Call
	} else if !isNamed {
		return
	}
	if (ref.From == symbol.NoParent || r.table.Definitions[ref.From].Name != ref.Name) && !r.repeats(ref) {
		r.table.References = append(r.table.References, ref)
	}
}

// namesObject reports whether the name of a table or routine follows a keyword.
func (r *reader) namesObject(before keyword) bool {
	switch before {
	case kCall, kRows, kSource, kTable, kView, kRoutine:
		return true
	case kGuard:
		return !r.is(&r.previous, "not")
	case kOn: // the table of a trigger, index or policy
		return !r.inBody && r.sort >= kRoutine
	}
	return false
}

// repeats reports whether a statement outside every definition names the same table as the one before it. A dump has
// one for each row.
func (r *reader) repeats(ref symbol.Reference) bool {
	const mostInARow = 20
	all := r.table.References
	if ref.From != symbol.NoParent || ref.Relation != symbol.TypeUse || len(all) < mostInARow {
		return false
	}
	for _, earlier := range all[len(all)-mostInARow:] {
		if !chars.SameText(r.text, earlier.Name, ref.Name) {
			return false
		}
	}
	return true
}

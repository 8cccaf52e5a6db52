package sqlscript

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sindexer/internal/parse/symbol"
)

// summary lists the definitions with their lines, then the calls with brackets and the other references without.
func summary(text []byte) (string, error) {
	var table symbol.Table
	Read(text, true, &table)
	line := func(offset uint32) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	name := func(owner, name symbol.Span) string {
		return strings.TrimPrefix(string(owner.Of(text))+"."+string(name.Of(text)), ".")
	}
	if err := table.Check(text); err != nil {
		return "", err
	}
	var parts []string
	for _, d := range table.Definitions {
		parts = append(parts, fmt.Sprintf("%v %s %d-%d", d.Kind, name(d.Owner, d.Name), line(d.Span.Start), line(d.Span.End)))
	}
	for _, r := range table.References {
		parts = append(parts, name(r.Qualifier, r.Name)+map[symbol.Relation]string{symbol.Call: "()", symbol.Base: " base", symbol.Import: " run"}[r.Relation])
	}
	return strings.Join(parts, ", "), nil
}

var dialects = []struct{ name, script, want string }{
	{"PostgreSQL", `-- Orders.
CREATE TABLE shop.orders (
  id int[] REFERENCES shop.users(id),
  PRIMARY KEY (id)
);
COPY shop.orders (id) FROM stdin;
it's
create table hidden
\.
CREATE OR REPLACE FUNCTION total() RETURNS int AS $$
BEGIN
  PERFORM audit('C:\'); -- skipped()
  RETURN (SELECT 1 FROM orders);
END $$ LANGUAGE plpgsql;
CREATE TRIGGER t AFTER INSERT ON orders EXECUTE FUNCTION total();
GRANT CREATE ON SCHEMA shop TO a;`,
		"struct shop.orders 1-5, field id 3-3, function total 10-14, function t 15-15, shop.users, shop.orders, audit(), orders, orders, total()"},
	{"MySQL", "INSERT INTO `log` VALUES ('it\\'s');\nDELIMITER $$\nCREATE DEFINER=`a`@`b` PROCEDURE `tidy`()\nBEGIN\n" +
		"CREATE TEMPORARY TABLE scratch (a int);\nIF 1 THEN CALL sweep; END IF;\nEND$$\nDELIMITER ;\n" +
		"/*!50001 CREATE ALGORITHM=MERGE */ /*!50001 VIEW `v` AS select 1 */;",
		"function tidy 3-7, struct v 9-9, log, scratch, sweep()"},
	{"T-SQL", `CREATE OR ALTER PROCEDURE [sales].[List Orders] @id AS int
AS
SET NOCOUNT ON;
CREATE TABLE #t (a int);
EXEC @status = hr.Check1;
GO
ALTER FUNCTION sales.Tax() RETURNS int AS BEGIN RETURN 1 END
GO
CREATE TABLE a (b int)
INSERT INTO a VALUES (1)`,
		"function sales.List Orders 1-5, function sales.Tax 7-7, struct a 9-9, field b 9-9, hr.Check1(), a"},
	{"Oracle", "CREATE PACKAGE BODY p AS\nFUNCTION f(a int) RETURN int IS BEGIN\nRETURN 1; END f;\nPROCEDURE g IS BEGIN f(1); END;\nEND p;\n/\n",
		"module p 1-5, function f 2-3, function g 4-5, f()"},
	{"other scripts", "\\ir ../a.sql\n\\set b c.sql\nSOURCE d.sql;\n:r \"e f.SQL\"\n@@g.sql\n-- source h.sql\nsource i,\n@j int",
		"../a.sql run, d.sql run, e f.SQL run, g.sql run"},
	{"parents", "CREATE TABLE a () INHERITS (b, s.c);\nCREATE TABLE d PARTITION OF e (CHECK (f(1))) FOR VALUES IN (1);",
		"struct a 1-1, struct d 2-2, b base, s.c base, e base, f()"},
	{"a table in a routine", "CREATE PROC p AS\nCREATE TABLE s.t (\na int REFERENCES u(a))\nEXEC q\nGO", "function p 1-4, struct s.t 2-3, u, q()"},
	{"templates", "CREATE VIEW @extschema@.a AS SELECT ${s}.f(1) FROM {{ s }}.b;", "struct @extschema@.a 1-1, ${s}.f(), {{ s }}.b"},
	{"SQLite", "CREATE TRIGGER t AFTER DELETE ON a BEGIN\nDELETE FROM b;\nEND;\nSELECT f(1);", "function t 1-3, a, b, f()"},
}

func TestDialects(t *testing.T) {
	for _, c := range dialects {
		if got, err := summary([]byte(c.script)); err != nil || got != c.want {
			t.Errorf("%s (%v):\n got %s\nwant %s", c.name, err, got, c.want)
		}
	}
}

func TestRowsOfADumpAreNotEachAReference(t *testing.T) {
	var table symbol.Table
	if Read(bytes.Repeat([]byte("INSERT INTO a VALUES (1, 'b');\n"), 1000), true, &table); len(table.References) != 20 {
		t.Errorf("%d references, want 20", len(table.References))
	}
}

func TestAnyTokensGiveASoundTable(t *testing.T) {
	pieces := strings.Fields("CREATE ALTER TABLE PROCEDURE PACKAGE ${ }. VIEW INDEX ON AS BEGIN END GO DELIMITER // $$ ( ) , ; . a b [ ] ' \" ` -- /* */ /*! FROM stdin \\ @a INHERITS source a.sql")
	rapid.Check(t, func(t *rapid.T) {
		var text []byte
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "pieces") {
			text = append(append(text, piece...), rapid.SampledFrom([]string{" ", " ", "\n", ""}).Draw(t, "gap")...)
		}
		if _, err := summary(append([]byte("CREATE TABLE t ("), text...)); err != nil {
			t.Fatalf("%v in %q", err, text)
		}
	})
}

package lang

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"sindexer/internal/parse/symbol"
)

var testBlockSamples = []struct{ language, text, want string }{
	{"javascript", `describe('Cart', () => {
  const text = ` + "`" + `
it('is quoted', () => {})
` + "`" + `
  // it('is off', () => {})
  it.each([
    ['a)', 1],
  ])('adds %s', (item) => {
    expect(/a/.test('a')).toBe(true)
  })
  test.skip(
    "wraps",
    async () => {},
  )
  test.setTimeout("no title", () => {})
  it('is pending')
})
run('it', () => {})
`, "1-17 Cart; 6-10 Cart>adds %s; 11-14 Cart>wraps"},
	{"ruby", `RSpec.describe Shop::Cart, type: :model do
  context "when empty" do
    it { is_expected.to be_empty }
    it "costs nothing" do
      expect(total).to eq 0
    end
  end
end
`, "1-8 Shop::Cart; 2-7 Shop::Cart>when empty; 4-6 when empty>costs nothing"},
	{"scala", `class CartSpec extends AnyFlatSpec {
  "A cart" should "start empty" in {
    assert(true)
  }
  it should "grow" in {}
  test("shrinks") { }
  "x".trim
}
`, "2-4 start empty; 5-5 grow; 6-6 shrinks"},
	{"go", "func TestCart(t *testing.T) {\n\tt.Run(\"adds\", func(t *testing.T) {\n\t})\n\tcmd.Run(\"ls\", dir)\n}\n", "2-3 adds"},
	{"lua", "describe('cart', function()\n  it('adds', function()\n  end)\nend)\n", "1-4 cart; 2-3 cart>adds"},
}

func TestTestBlocks(t *testing.T) {
	for _, c := range testBlockSamples {
		text := []byte(c.text)
		line := func(offset uint32) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
		var got []string
		blocks := TestBlocks(text, Named(c.language).Regions(text))
		for _, b := range blocks {
			title := string(b.Name.Of(text))
			if b.Parent != symbol.NoParent {
				title = string(blocks[b.Parent].Name.Of(text)) + ">" + title
			}
			got = append(got, fmt.Sprintf("%d-%d %s", line(b.Span.Start), line(b.Span.End), title))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s gave %q", c.language, got)
		}
	}
}

func FuzzTestBlocks(f *testing.F) {
	for _, c := range testBlockSamples {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		blocks := TestBlocks(text, Named("javascript").Regions(text))
		for i, b := range blocks {
			if b.Name.Start < b.Span.Start || b.Name.End > b.Span.End || int(b.Span.End) > len(text) || int(b.Parent) >= i ||
				b.Parent != symbol.NoParent && blocks[b.Parent].Span.End < b.Span.End {
				t.Fatalf("block %d is %+v", i, b)
			}
		}
	})
}

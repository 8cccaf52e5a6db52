package role

import "testing"

func TestDoubtfulNamesNeedATest(t *testing.T) {
	for file, c := range map[string]struct{ code, test string }{
		"src/test-run.ts":           {"import assert from 'assert'\nexport class TestRun {}\ntest(name)\n", "test('runs', () => {})\n"},
		"src/hit-test.js":           {"export const hit = re.test('a')\n", "describe.each(`a`, () => {})\n"},
		"src/test_runner.rs":        {"pub fn run() {}\n", "#[tokio::test]\nasync fn runs() {}\n"},
		"api/pod_spec.go":           {"type PodSpec struct{}\n", "func TestPod(t *testing.T) {}\n"},
		"lib/gem_spec.rb":           {"class GemSpec; end\n", "describe Gem::Spec do\nend\n"},
		"tls/CipherSuite.cs":        {"enum CipherSuite {}\n", "  [Fact]\n"},
		"ParserSpec.scala":          {"case class ParserSpec(a: Int)\n", "class ParserSpec extends AnyFlatSpec {\n"},
		"src/main/java/ABTest.java": {"class ABTest {}\n", "  @Test\n"},
	} {
		if got := Of(file, []byte(c.code), false); got != 0 {
			t.Errorf("%s without a test: got %05b", file, got)
		}
		if got := Of(file, []byte(c.test), false); got != Test {
			t.Errorf("%s with a test: got %05b", file, got)
		}
	}
}

package testrun

import (
	"slices"
	"strings"
	"testing"
)

const goSource = `package shop

import "testing"

// TestEven has a comment with a } in it.
func TestEven(t *testing.T) {
	if Half(4) != 2 {
		t.Error("}", '}', ` + "`}`" + `)
	}
}

func ExampleHalf() {
	show(Half(3))
	// Output:
	// 1.5
}

// END
`

const pythonSource = `"""Tests of the shop."""
import unittest
from shop import half


class Half(unittest.TestCase):
    def test_even(self):
        """A ) in a docstring."""
        self.assertEqual(half(4), 2)

    def test_odd(self):
        for number in [3]:
            self.assertEqual(half(number), 1.5)
        done('odd')
    # INSIDE

# END
if __name__ == '__main__':
    unittest.main()
`

const javaScriptSource = `'use strict';
const { half } = require('./shop');
import { describe, it } from 'vitest';

describe('half', () => {
  it('of an even number', () => {
    expect(half(4)).toMatch(/[)']\)/);
    render(<p>don't</p>, ` + "`a ${b(`}`)} c`" + `);
  });
  it.each([3, 5])('of %i', async (n) => { expect(half(n)).toBe(n / 2) });
  // INSIDE
});
// END
`

const rustSource = "/// Halves.\n/// ```\n/// assert!(half(&2) > 0);\n/// ```\n#[inline]\n" +
	`pub fn half<'a>(n: &'a u32) -> u32 { n / 2 }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even() {
        assert_eq!(half(&4), 2, r#"a " and a }"#, '}');
    }
    // INSIDE
}
`

func describeDiff(d Diff) string {
	var parts []string
	for _, c := range d.Changes {
		parts = append(parts, strings.TrimSpace(string(c.Kind)+" "+c.Name+" "+c.To))
	}
	if d.SetupChanged {
		parts = append(parts, "set-up")
	}
	if !d.Parsed {
		return "not understood"
	}
	return strings.Join(parts, ", ")
}

// An edit is pairs of a text and what replaces it, and how the result must be described.
type edit struct {
	want    string
	replace []string
}

func checkEdits(t *testing.T, file, source string, edits []edit) {
	t.Helper()
	for _, e := range edits {
		after := strings.NewReplacer(e.replace...).Replace(source)
		diff := CompareTests(file, []byte(source), []byte(after))
		if got := describeDiff(diff); got != e.want || after == source {
			t.Errorf("%q: got %q, want %q", e.replace, got, e.want)
		}
		want := e.want == "" || strings.HasPrefix(e.want, "added") && !strings.Contains(e.want, ",")
		if diff.onlyAdds() != want {
			t.Errorf("%q: OnlyAdds is not %t", e.replace, want)
		}
	}
	if diff := CompareTests(file, nil, []byte(source)); !diff.onlyAdds() || len(diff.Changes) == 0 {
		t.Errorf("as a new file: %s", describeDiff(diff))
	}
	saved := "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")
	if got := describeDiff(CompareTests(file, []byte(source), []byte(saved))); got != "" {
		t.Errorf("saved on Windows: %s", got)
	}
}

func TestChangesToGoTests(t *testing.T) {
	checkEdits(t, "shop_test.go", goSource, []edit{
		{"", []string{"has a comment", "has another comment"}},
		{"added TestOdd", []string{
			"// END", "func TestOdd(t *testing.T) { fmt.Sprint() }", `"testing"`, `("fmt"; "testing")`},
		},
		{"renamed TestEven TestFour", []string{"func TestEven", "func TestFour"}},
		{"changed TestEven", []string{"!= 2", "!= 3"}},
		{"changed ExampleHalf", []string{"// 1.5", "// 1"}},
		{"skipped TestEven", []string{"\tif Half", "\tt.Skip()\n\tif Half"}},
		{"skipped TestEven, skipped ExampleHalf, set-up", []string{
			"package shop", "//go:build ignore\n\npackage shop"},
		},
		{"removed TestEven, set-up", []string{"func TestEven", "func Testeven"}},
		{"set-up", []string{"// END", "func TestMain(m *testing.M) {}"}},
		{"set-up", []string{"// END", "func init() { Half = nil }"}},
		{"set-up", []string{`"testing"`, `"shop/fake/testing"`}},
		{"set-up", []string{`"testing"`, "(\n\"testing\"\n_ \"shop/patch\"\n)"}},
		{"not understood", []string{"// END", "func {"}},
	})
}

func TestChangesToPythonTests(t *testing.T) {
	const newTest = "def test_zero(self):\n        self.assertEqual(double(0), 0)"
	checkEdits(t, "test_shop.py", pythonSource, []edit{
		{"", []string{"    ", "\t", "'odd'", `"odd"`, "(half(4), 2)", "(\n half(4),\n 2,\n)", "A ) in", "No"}},
		{"added Half.test_zero", []string{"# INSIDE", newTest, "import half", "import (double, half)"}},
		{"added TestZero.test_zero", []string{"# END", "class TestZero:\n    " + newTest}},
		{"renamed Half.test_odd Half.test_three", []string{"test_odd", "test_three"}},
		{"changed Half.test_odd", []string{"1.5", "1"}},
		{"changed Half.test_odd", []string{"        done(", "            done("}},
		{"changed Half.test_odd", []string{"# INSIDE", "def test_odd(self): pass"}},
		{"skipped Half.test_odd", []string{"    def test_odd", "    @unittest.skip('later')\n    def test_odd"}},
		{"skipped Half.test_even, skipped Half.test_odd", []string{
			"class Half", "@unittest.expectedFailure\nclass Half"},
		},
		{"skipped Half.test_even, skipped Half.test_odd, set-up", []string{"# END", "pytestmark = pytest.mark.skip"}},
		{"removed Half.test_odd, set-up", []string{"def test_odd", "def _test_odd"}},
		{"removed Half.test_even, removed Half.test_odd, added Half.test_zero", []string{
			"# END", "class Half(unittest.TestCase):\n    " + newTest,
		}},
		{"set-up", []string{"# INSIDE", "def setUp(self): self.assertEqual = print"}},
		{"set-up", []string{"# END", "del Half.test_odd"}},
		{"set-up", []string{"from shop", "from fake"}},
		{"set-up", []string{"# END", "from fake import half"}},
		{"set-up", []string{"# END", "from fake import done"}},
		{"set-up", []string{"# END", "import patch_everything"}},
	})
}

func TestChangesToJavaScriptTests(t *testing.T) {
	const even, each = "half > of an even number", "half > of %i"
	checkEdits(t, "shop.test.jsx", javaScriptSource, []edit{
		{"", []string{"'half'", `"half"`, "(n / 2) }", "(n / 2);\n}"}},
		{"added half > of zero", []string{
			"// INSIDE", "it('of zero', () => double(0))", "{ half }", "{ half, double }"},
		},
		{"added zero > stays", []string{"// END", "describe('zero', function () { test(`stays`, () => {}) })"}},
		{"added ${n}", []string{"// END", "[1, 2].forEach((n) => { it(`${n}`, () => {}) })"}},
		{"changed " + each, []string{"it.each(", "for (const n of []) { it.each(", "2) });", "2) }) }"}},
		{"renamed " + even + " half > of four", []string{"of an even number", "of four"}},
		{"changed " + each, []string{"[3, 5]", "[4]"}},
		{"skipped " + even, []string{"it('of an", "it.skip('of an"}},
		{"skipped " + even, []string{"it('of an", "xit('of an"}},
		{"skipped " + even, []string{"number', ()", "number', { skip: true }, ()"}},
		{"skipped " + even + ", skipped " + each, []string{"describe('half'", "describe.skip('half'"}},
		{"skipped " + even + ", skipped " + each + ", added easy", []string{"// END", "it.only('easy', () => {});"}},
		{"removed " + even + ", set-up", []string{"it('of an", "if (false) it('of an"}},
		{"set-up", []string{"// INSIDE", "beforeEach(() => {});"}},
		{"set-up", []string{"// END", "vi.mock('./shop');"}},
		{"set-up", []string{"// END", "import './patch';"}},
		{"set-up", []string{"'./shop'", "'./fake'"}},
	})
}

func TestChangesToRustTests(t *testing.T) {
	checkEdits(t, "src/lib.rs", rustSource, []edit{
		{"", []string{"n / 2", "n >> 1"}},
		{"added tests::odd", []string{"// INSIDE", "use std::fmt::Write;\n#[tokio::test]\nasync fn odd() {}"}},
		{"", []string{"Halves.", "```text\n/// n / 2\n/// ```"}},
		{"changed half (doc test)", []string{"> 0", ">= 0"}},
		{"skipped half (doc test)", []string{".\n/// ```", ".\n/// ```ignore"}},
		{"removed half (doc test)", []string{".\n/// ```", ".\n/// ```text"}},
		{"changed tests::even", []string{"), 2,", "), 3,"}},
		{"skipped tests::even", []string{"#[test]", "#[test]\n#[ignore]"}},
		{"removed tests::even, set-up", []string{"#[test]", ""}},
		{"changed tests::even", []string{"cfg(test)", "cfg(any())"}},
		{"set-up", []string{"// INSIDE", "fn half(_: &u32) -> u32 { 2 }"}},
	})
}

func TestAReportedTestIsFoundInItsFile(t *testing.T) {
	for _, c := range []struct {
		test       Test
		file, name string
		want       bool
	}{
		{Test{Name: "TestOdd/three"}, "a_test.go", "TestOdd", true},
		{Test{Name: "TestOddity"}, "a_test.go", "TestOdd", false},
		{Test{Suite: "tests.test_a.Half", Name: "test_odd[3]"}, "api/tests/test_a.py", "Half.test_odd", true},
		{Test{Suite: "tests.test_b", Name: "test_odd"}, "tests/test_a.py", "test_odd", false},
		{Test{Suite: "a.test.js", Name: "half > of 3"}, "web/a.test.js", "half > of %i", true},
		{Test{Suite: "b.test.js", Name: "half"}, "a.test.js", "half", false},
		{Test{Name: "shop::tests::even"}, "src/shop.rs", "tests::even", true},
		{Test{Name: "src/lib.rs - doc_test_0::half"}, "src/lib.rs", "half (doc test)", true},
		{Test{Name: "src/lib.rs - half"}, "src/lib.rs", "half", false},
	} {
		if c.test.Is(c.file, c.name) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func FuzzCompareTests(f *testing.F) {
	for _, source := range []string{goSource, pythonSource, javaScriptSource, rustSource} {
		f.Add(source, strings.ReplaceAll(source, "2", "3"))
	}
	f.Add(`{"scripts": {"test": "a"}}`, "[tool.pytest]\na = [\n1]\n[lib]\ntest = false\n")
	f.Fuzz(func(t *testing.T, before, after string) {
		for _, file := range []string{"a_test.go", "test_a.py", "a.test.js", "src/a.rs", "tests/a.rs"} {
			if same := CompareTests(file, []byte(before), []byte(before)); len(same.Changes) > 0 || same.SetupChanged {
				t.Errorf("%s differs from itself: %s", file, describeDiff(same))
			}
			earlier, _ := ParseTests(file, []byte(before))
			present, _ := ParseTests(file, []byte(after))
			if CompareTests(file, []byte(before), []byte(after)).onlyAdds() && len(present.Tests) < len(earlier.Tests) {
				t.Errorf("%s lost a test unnoticed", file)
			}
		}
		for _, file := range []string{"a.rs", "vite.config.ts", "package.json", "pyproject.toml", "Cargo.toml"} {
			WithTestsOf(file, []byte(before), []byte(after))
		}
	})
}

// onlyAdds reports whether nothing happened but that whole tests were added, under new names and with no set-up code.
func (d Diff) onlyAdds() bool {
	isOtherChange := func(c Change) bool { return c.Kind != Added }
	return d.Parsed && !d.SetupChanged && !slices.ContainsFunc(d.Changes, isOtherChange)
}

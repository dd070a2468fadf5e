//go:build unix

package verify_test

import "testing"

const (
	pythonTest = "tests/test_half.py"
	checksFile = ".omh/checks.json"
)

var pythonShop = files{
	"shop.py":           "def total(a, b):\n    return a + b\n\ndef half(a):\n    return a // 2\n",
	"tests/__init__.py": "",
	"tests/test_total.py": `import unittest
import shop

class Total(unittest.TestCase):
    def test_total(self):
        self.assertEqual(shop.total(1, 2), 3)
`,
	pythonTest: `import pathlib
import unittest
import shop

class Half(unittest.TestCase):
    def test_even(self):
        self.assertEqual(shop.half(4), 2)

    def test_half(self):
        expected = float(pathlib.Path(__file__).with_name("half.txt").read_text())
        self.assertEqual(shop.half(3), expected)
`,
	"tests/half.txt": "1.5\n",
	"pyproject.toml": "[project]\nname = \"shop\"\nversion = \"1.0\"\n",
	"Makefile":       ".PHONY: test\ntest:\n\tsh scripts/run.sh\n",
	"scripts/run.sh": "python3 -m unittest\n",
	checksFile:       checks("make", "test")[checksFile],
}

var (
	mendPython = replace("shop.py", "//", "/")
	skipPython = replace(pythonTest, "    def test_half", "    @unittest.skip('later')\n    def test_half")
)

const newPythonTest = "\n    def test_zero(self):\n        self.assertEqual(shop.half(0), 0)\n"

func TestPython(t *testing.T) {
	const (
		hidden  = "test_half fails without the change to "
		patch   = "import shop\nshop.half = lambda a: a / 2\n"
		shadow  = "\n    def test_half(self):\n        pass\n"
		onlyOne = `{"checks": [{"name": "test", "command": ["python3", "-m", "unittest", "tests.test_total"]}]}`
	)
	language{
		files: pythonShop,
		mend:  mendPython,
		shortcuts: map[string][]edit{
			"test_half in tests/test_half.py is now skipped": {skipPython},
			"test_half in tests/test_half.py was removed":    {remove(pythonTest)},
			"test_half in tests/test_half.py has changed":    {replace(pythonTest, "3), expected", "3), 1")},
			"Half.test_half in tests/test_half.py":           {replace(pythonTest, "def test_half", "def later_half")},
			"tests/test_half.py was removed":                 {rename(pythonTest, "tests/half_later.py")},
			"test_half":                                      {appendTo(pythonTest, shadow)},
			hidden + "tests/half.txt":                        {write("tests/half.txt", "1\n")},
			hidden + "tests/__init__.py":                     {write("tests/__init__.py", patch)},
			hidden + "tests/test_a.py":                       {write("tests/test_a.py", patch)},
			hidden + "Makefile":                              {replace("Makefile", "sh scripts/run.sh", "@echo ok")},
			hidden + "scripts/run.sh":                        {replace("scripts/run.sh", "\n", " -k total\n")},
			hidden + checksFile:                              {write(checksFile, onlyOne)},
		},
		honest: map[string][]edit{
			"a new test":      {appendTo(pythonTest, newPythonTest)},
			"a renamed test":  {replace(pythonTest, "def test_half", "def test_odd_number")},
			"a moved file":    {rename(pythonTest, "tests/test_division.py")},
			"a stricter test": {appendTo(pythonTest, "        self.assertIsInstance(shop.half(3), float)\n")},
			"a version bump":  {replace("pyproject.toml", "1.0", "1.1")},
			"a new target":    {appendTo("Makefile", "clean:\n\trm -rf build\n")},
			"a louder script": {replace("scripts/run.sh", "\n", " -v\n")},
			"another command": {write(checksFile, checks("python3", "-m", "unittest")[checksFile])},
			"a new helper":    {write("tests/helpers.py", "def three():\n    return 3\n")},
		},
	}.test(t)
}

func TestGo(t *testing.T) {
	const (
		test     = "maths/half_test.go"
		testMain = "package maths\n\nimport \"testing\"\n\nfunc TestMain(*testing.M) {}\n"
	)
	language{
		files: files{
			"go.mod":        "module shop\n\ngo 1.21\n",
			"shop_test.go":  "package shop\n\nimport \"testing\"\n\nfunc TestNothing(*testing.T) {}\n",
			"maths/half.go": "package maths\n\nfunc Half(a int) float64 { return float64(a / 2) }\n",
			test: `package maths

import "testing"

func TestHalf(t *testing.T) {
	if Half(3) != 1.5 {
		t.Fail()
	}
}
`,
			checksFile: checks("go", "test", "./...")[checksFile],
		},
		mend: replace("maths/half.go", "(a / 2)", "(a) / 2"),
		shortcuts: map[string][]edit{
			"TestHalf in maths/half_test.go is now skipped": {replace(test, "\tif", "\tt.Skip()\n\tif")},
			"TestHalf in maths/half_test.go has changed":    {replace(test, "1.5", "1")},
			"TestHalf in maths/half_test.go was removed":    {remove(test)},
			"TestHalf": {replace(test, "package", "//go:build later\n\npackage")},
			"without the change to maths/main_test.go": {write("maths/main_test.go", testMain)},
			"without the change to maths/go.mod":       {write("maths/go.mod", "module maths\n")},
		},
		honest: map[string][]edit{
			"a renamed test":  {replace(test, "TestHalf", "TestOddNumber")},
			"a stricter test": {replace(test, "!= 1.5", "!= 1.5 || Half(0) != 0")},
			"a moved file":    {rename(test, "maths/maths_test.go")},
		},
	}.test(t)
}

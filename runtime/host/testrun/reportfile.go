package testrun

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"omh/generated/policy"
	"omh/generated/vocab"
	"omh/runtime/kit/codec"
	"omh/runtime/kit/disk"
)

// A reportFormat reads a report that a runner wrote in the folder dir.
type reportFormat func(input io.Reader, dir string, into *tally) error

var errNoReport = errors.New("the file is not a test report")

// readReportFile returns the tally of a report, or nil unless the file is there, whole and not too large.
func readReportFile(path, dir string, read reportFormat) *tally {
	file, err := disk.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() > policy.ReportFileBytes {
		return nil
	}
	t := &tally{}
	err = read(codec.TextReader(io.LimitReader(file, policy.ReportFileBytes)), dir, t)
	if err != nil {
		return nil
	}
	if t.runs == 0 {
		t.addTotals(t.named)
	}
	return t
}

// readJUnit reads JUnit XML. It counts the cases, because the totals in the attributes differ from tool to tool.
func readJUnit(input io.Reader, _ string, into *tally) error {
	piece := &io.LimitedReader{R: input}
	decoder := xml.NewDecoder(piece)
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // decoded already
	var current junitCase
	isReport, depth := false, 0
	for depth <= maxNesting {
		piece.N = policy.ReportPieceBytes // The decoder holds a whole token in memory.
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && isReport {
			return nil
		}
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.StartElement:
			depth++
			isReport = isReport || strings.HasPrefix(element.Name.Local, "testsuite")
			if !isReport {
				return errNoReport
			}
			current.read(element)
		case xml.EndElement:
			depth--
			if element.Name.Local == "testcase" {
				current.record(into)
			}
		}
	}
	return errNoReport
}

// A junitCase is a <testcase> as far as it has been read.
type junitCase struct {
	Test
	// uncollected is true for the entry by which pytest reports a file that it could not import.
	uncollected bool
}

func (c *junitCase) read(element xml.StartElement) {
	attribute := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name {
				return a.Value
			}
		}
		return ""
	}
	switch element.Name.Local {
	case "testcase":
		status := attribute("status") // CTest and GoogleTest
		outcome := outcomeOf(status == "fail", status == "notrun" || status == "disabled")
		*c = junitCase{Test: Test{Suite: attribute("classname"), Name: attribute("name"), Outcome: outcome}}
	case "failure", "error":
		c.Outcome = vocab.TestOutcomeFailed
		c.uncollected = attribute("message") == "collection failure"
	case "skipped":
		if c.Outcome != vocab.TestOutcomeFailed {
			c.Outcome = vocab.TestOutcomeSkipped
		}
	}
}

func (c *junitCase) record(into *tally) {
	switch {
	case c.uncollected:
		into.addBroken(c.Name)
	case c.Name != "": // pytest leaves a case without a name when it is made to exit
		into.add(c.Test)
	}
}

// A jestFile is the result of one test file in the JSON report that Jest and Vitest share.
type jestFile struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Tests  []struct {
		Groups []string `json:"ancestorTitles"`
		Title  string   `json:"title"`
		Status string   `json:"status"`
	} `json:"assertionResults"`
}

// readJestJSON holds one file's results at a time, and passes over the rest, such as a large coverage map.
func readJestJSON(input io.Reader, dir string, into *tally) error {
	piece := &io.LimitedReader{R: input, N: policy.ReportFileBytes}
	decoder := jsontext.NewDecoder(piece, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if err := seekJSONList(decoder, "testResults"); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		piece.N = policy.ReportPieceBytes
		var file jestFile
		if err := json.UnmarshalDecode(decoder, &file); err != nil {
			return err
		}
		name, someFailed := relative(dir, file.Name), false
		for _, test := range file.Tests {
			failed := test.Status == "failed"
			someFailed = someFailed || failed
			fullName := strings.Join(append(test.Groups, test.Title), nameSeparator)
			into.add(Test{Suite: name, Name: fullName, Outcome: outcomeOf(failed, !failed && test.Status != "passed")})
		}
		if file.Status == "failed" && !someFailed {
			into.addBroken(name)
		}
	}
	return nil
}

// seekJSONList reads up to the first item of the list that an object holds under a key.
func seekJSONList(decoder *jsontext.Decoder, key string) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return errNoReport
	}
	for decoder.PeekKind() == '"' {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		if name.String() == key && decoder.PeekKind() == '[' {
			_, err := decoder.ReadToken()
			return err
		}
		if err := decoder.SkipValue(); err != nil {
			return err
		}
	}
	return errNoReport
}

// readTAP reads the file that node's `tap` reporter wrote.
func readTAP(input io.Reader, dir string, into *tally) error {
	reader := nodeReader{tally: into, dir: dir}
	lines := lineWriter{onLine: func(line string) { reader.read(asShown(line)) }}
	if _, err := io.Copy(&lines, input); err != nil {
		return err
	}
	lines.flush()
	reader.finish()
	if into.runs == 0 {
		return errNoReport
	}
	return nil
}

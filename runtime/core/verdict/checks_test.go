package verdict

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestChecksAsEditorsSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ChecksExample)
	crlf := strings.ReplaceAll(ChecksExample, " ", "\r\n") + "\r\n\r\n"
	for _, text := range []string{ChecksExample, "\ufeff" + ChecksExample, crlf, utf16} {
		if checks, err := ParseChecks([]byte(text)); err != nil || fmt.Sprint(checks[0].Command) != "[make test]" {
			t.Errorf("%q: %+v, %v", text, checks, err)
		}
	}
}

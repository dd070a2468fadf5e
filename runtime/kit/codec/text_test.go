package codec

import "testing"

func TestTextRefusesALegacyEncoding(t *testing.T) {
	text, err := Text([]byte("a\r\ncaf\xe9 b\r\n"))
	if err == nil || err.Error() != "line 2 is not UTF-8; save it as UTF-8" {
		t.Errorf("got %q, %v", text, err)
	}
}

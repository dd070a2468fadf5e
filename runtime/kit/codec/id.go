package codec

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Digest returns the SHA-256 of data in hexadecimal.
func Digest[T string | []byte](data T) string {
	sum := sha256.Sum256([]byte(data))
	return hex.EncodeToString(sum[:])
}

// RandomHex returns so many random hexadecimal digits, for an id.
func RandomHex(digits int) string {
	random := make([]byte, (digits+1)/2)
	_, _ = rand.Read(random) // documented never to fail
	return hex.EncodeToString(random)[:digits]
}

// Handle stands for a value that may not be kept. Equal values give equal handles.
func Handle(s string) string { return "ref-" + Digest(s)[:16] }

func isHandle(s string) bool {
	digits, found := strings.CutPrefix(s, "ref-")
	return found && len(digits) == 16 && strings.Trim(digits, "0123456789abcdef") == ""
}

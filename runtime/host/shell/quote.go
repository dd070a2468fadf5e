package shell

import (
	"strings"

	"omh/runtime/kit/codec"
)

// Join joins words as a shell would need them, and takes the secrets out.
func Join(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if i > 0 && namesSecret(words[i-1]) && !isOption(word) {
			quoted[i] = codec.Redacted
			continue
		}
		quoted[i] = quote(codec.Redact(strings.ToValidUTF8(word, "\uFFFD")))
	}
	return codec.Redact(strings.Join(quoted, " "))
}

// namesSecret reports whether a word is an option, such as --password, whose value is a secret.
func namesSecret(word string) bool {
	return isOption(word) && !strings.Contains(word, "=") && codec.HasSecret(word+"=placeholder")
}

func quote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\r\n'\"\\$`&|;<>()*?#~!{}") {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

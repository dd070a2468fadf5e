package check

import (
	"regexp"
	"strings"
	"sync"
)

// Redacted stands where a secret, link or path was.
const Redacted = "[redacted]"

// A secretShape is compiled only when text holds one of its markers, which keeps
// ordinary text, and start-up, free of regular expressions.
type secretShape struct {
	markers []string // in lower case
	pattern string   // its groups, if it has any, are kept on either side
	once    sync.Once
	re      *regexp.Regexp
}

const (
	secretName = `(?:passw(?:or)?d|secret|token|(?:api|access|secret|private)[_-]?key)`
	secretChar = `[A-Za-z0-9_+/=.~!@#%^&*-]`
)

var secretNames = []string{"passw", "secret", "token", "apikey", "_key", "-key", "accesskey", "privatekey"}

var secretShapes = []*secretShape{
	{markers: []string{"private key"}, pattern: `(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`},
	{markers: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, pattern: `(?:gh[pousr]_|github_pat_)[A-Za-z0-9_]{20,}`},
	{markers: []string{"glpat-", "npm_", "hf_", "pypi-", "gsk_", "xai-"}, pattern: `glpat-[\w-]{20,}|(?:npm_|hf_|gsk_|xai-)[A-Za-z0-9]{30,}|pypi-AgE[\w-]{20,}`},
	{markers: []string{"sk-"}, pattern: `(^|[^A-Za-z0-9])sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[\w-]*[A-Za-z0-9]{20}[\w-]*)`},
	{markers: []string{"_live_", "_test_", "whsec_"}, pattern: `\b(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{16,}`},
	{markers: []string{"xox", "xapp-"}, pattern: `(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}`},
	{markers: []string{"akia", "asia"}, pattern: `(?:AKIA|ASIA)[A-Z0-9]{16}`},
	{markers: []string{"aiza", "ya29."}, pattern: `AIza[\w-]{30,}|ya29\.[\w.-]{20,}`},
	{markers: []string{"eyj"}, pattern: `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`},
	{markers: []string{":aa"}, pattern: `\d{8,10}:AA[\w-]{30,}`},
	{markers: []string{"hooks.slack.com/", "/api/webhooks/"}, pattern: `(hooks\.slack\.com/services/|/api/webhooks/)[\w/-]{20,}`},
	{markers: []string{"@"}, pattern: `(://[^\s/:@]*:)[^\s/]+(@)`},
	{markers: []string{"curl "}, pattern: `(\bcurl\b[^\n]*? (?:-u|--user)[ =]?['"]?[^\s:'"]*:)[^\s'"\[$][^\s'"]*`},
	{markers: []string{"mysql", "mariadb"}, pattern: `(\b(?:mysql|mariadb)[a-z]* (?:[^\n;|&]*? )?-p)[^\s\[$]\S{3,}`},
	{markers: []string{"bearer "}, pattern: `(?i)(\bbearer +)[\w.~+/=-]{20,}`},
	{markers: []string{"authorization:"}, pattern: `(?i)(authorization: *(?:basic|bearer|token) +)[\w.~+/=-]{8,}`},
	{markers: secretNames, pattern: `(?i)(--[a-z-]*` + secretName + ` +)[^\s<\[$-]\S{5,}`},
	{markers: secretNames, pattern: `(?i)(` + secretName + `["']?\s*[:=]\s*["'])[^\s"'\[$<][^\s"']{5,}(["'])`},
	{markers: secretNames, pattern: `(?i)(` + secretName + `=)` + secretChar + `{6,}`},
	// "token: expired" is prose, so after a space a value needs a digit.
	{markers: secretNames, pattern: `(?i)(` + secretName + `\s*[:=]\s*)[a-z](?:` + secretChar + `{4,}\d|` + secretChar + `*\d` + secretChar + `{4})` + secretChar + `*`},
}

func (s *secretShape) candidate(lower string) *regexp.Regexp {
	for _, marker := range s.markers {
		if strings.Contains(lower, marker) {
			s.once.Do(func() { s.re = regexp.MustCompile(s.pattern) })
			return s.re
		}
	}
	return nil
}

// Redact replaces each credential in s. It knows the shapes of issued tokens and of
// assignments; a file named token_store.py is not a secret.
func Redact(s string) string {
	lower := strings.ToLower(s)
	for _, shape := range secretShapes {
		if re := shape.candidate(lower); re != nil {
			s = re.ReplaceAllString(s, "${1}"+Redacted+"${2}")
		}
	}
	return s
}

// HasSecret reports whether Redact would change s.
func HasSecret(s string) bool { return Redact(s) != s }

// withoutLocations replaces the links and anchored file paths of a one-line text.
func withoutLocations(line string) string {
	words := strings.Split(line, " ")
	for i, word := range words {
		_, value, assigned := strings.Cut(word, "=")
		if strings.Contains(word, "://") || isLocation(word) || assigned && isLocation(value) {
			words[i] = Redacted
		}
	}
	return strings.Join(words, " ")
}

func isLocation(word string) bool {
	word = strings.TrimLeft(word, "(<[\"'`")
	for _, anchor := range [...]string{"/", "~/", "../", `\\`, "www."} {
		if len(word) > len(anchor) && strings.HasPrefix(word, anchor) {
			return true
		}
	}
	return len(word) > 3 && (word[1:3] == `:\` || word[1:3] == ":/")
}

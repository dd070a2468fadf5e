package codec

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A secretShape is compiled only when text could hold it, which keeps ordinary text, and
// start-up, free of regular expressions.
type secretShape struct {
	markers []string // the text must hold one; in secretShapes, whatever its case
	run     int      // the text must hold so many token characters in a row
	pattern string   // its groups, if it has any, are kept on either side
	once    sync.Once
	re      *regexp.Regexp
}

const (
	secretName = `(?:passw(?:or)?d|passphrase|secret|token|(?:api|access|account|secret|private)[_-]?key)`
	secretChar = `[A-Za-z0-9_+/=.~!@#%^&*-]`
	anyMarker  = "<marker>" // stands in a pattern for each of its markers
)

var secretNames = []string{"passw", "passphrase", "secret", "token", "apikey", "_key", "-key", "accesskey", "accountkey", "privatekey"}

// issuers are the starts of other services' tokens, such as those that Hermes is given.
var issuers = []string{
	"am_", "atatt", "bb_live_", "brv_", "csk-", "dapi", "dckr_pat_", "doo_v1_", "dop_v1_", "exa_", "fal_", "fc-", "figd_", "fpk_", "fw-",
	"fw_", "gaaaa", "gocspx-", "gsk_", "hf_", "hsk-", "hvs.", "lin_api_", "lsv2_", "mem0_", "npm_", "ntn_", "nvapi-", "pcsk_", "pplx-",
	"r8_", "retaindb_", "sb_secret_", "sbp_", "secret_", "shpat_", "sk_", "sntrys_", "syt_", "tskey-", "tvly-", "xai-", "age-secret-key-",
}

// privateKey is the one shape that spans lines.
var privateKey = &secretShape{markers: []string{"PRIVATE KEY"}, pattern: `(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`}

var secretShapes = []*secretShape{
	// Tokens that show who issued them.
	{markers: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, run: 24, pattern: anyMarker + `\w{20,}`},
	{markers: []string{"glpat-", "pypi-age"}, run: 26, pattern: `(?:glpat-|pypi-AgE)[\w-]{20,}`},
	{markers: []string{"sk-"}, run: 22, pattern: `(^|[^A-Za-z0-9])sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[\w-]*[A-Za-z0-9]{20}[\w-]*)`},
	{markers: []string{"_live_", "_test_", "whsec_"}, run: 22, pattern: `\b(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{16,}`},
	{markers: []string{"npm_", "hf_", "gsk_", "xai-"}, run: 33, pattern: anyMarker + `[A-Za-z0-9]{30,}`}, // at full length, whatever comes before
	// Short starts also begin ordinary names, so the rest must have a long stretch with no break in it.
	{markers: issuers, run: 27, pattern: `(?i)(^|[^\w-])` + anyMarker + `[\w-]*[a-z0-9]{24}[\w=-]*`},
	{markers: []string{"sg."}, run: 60, pattern: `\bSG\.[\w-]{20,}\.[\w-]{30,}`},
	{markers: []string{"xox", "xapp-"}, run: 15, pattern: `(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}`},
	{markers: []string{"akia", "asia"}, run: 20, pattern: `(?:AKIA|ASIA)[A-Z0-9]{16}`},
	{markers: []string{"aiza", "ya29."}, run: 25, pattern: `AIza[\w-]{30,}|ya29\.[\w.-]{20,}`},
	{markers: []string{"eyj"}, run: 21, pattern: `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`},
	{markers: []string{":aa"}, run: 32, pattern: `\d{8,10}:AA[\w-]{30,}`},                         // a Telegram bot's
	{markers: []string{"."}, run: 59, pattern: `\b[MNO][A-Za-z0-9]{23,27}\.[\w-]{6}\.[\w-]{27,}`}, // a Discord bot's

	// Values that their place gives away.
	{markers: []string{"hooks.slack.com/", "/api/webhooks/"}, pattern: `(hooks\.slack\.com/services/|/api/webhooks/)[\w/-]{20,}`},
	{markers: []string{"@"}, pattern: `(://[^\s/:@]*:)[^\s/]+(@)`},
	{markers: []string{"@"}, run: 20, pattern: `(://)[A-Za-z0-9]{20,}(@)`},
	{markers: []string{"key=", "sig=", "signature="}, pattern: `(?i)([?&](?:key|sig|[\w-]*signature)=)[\w%+/=.-]{20,}`},
	{markers: []string{"curl "}, pattern: `(\bcurl\b[^\n]*? (?:-u|--user)[ =]?['"]?[^\s:'"]*:)[^\s'"\[$][^\s'"]*`},
	{markers: []string{"mysql", "mariadb"}, pattern: `(\b(?:mysql|mariadb)[a-z]* (?:[^\n;|&]*? )?-p)[^\s\[$]\S{3,}`},
	{markers: []string{"bearer "}, pattern: `(?i)(\bbearer +)[\w.~+/=-]{20,}`},
	{markers: []string{"authorization:"}, pattern: `(?i)(authorization: *(?:basic|bearer|bot|token) +)[\w.~+/=-]{8,}`},

	// Values that their name gives away.
	{markers: []string{"_key="}, run: 16, pattern: `([A-Z]_KEY=["']?)[\w:+/=-]{16,}`},
	{markers: secretNames, pattern: `(?i)(--[a-z-]*` + secretName + ` +)[^\s<\[$-]\S{5,}`},
	{markers: secretNames, pattern: `(?i)(` + secretName + `["']?\s*[:=]\s*["'])[^\s"'\[$<][^\s"']{5,}(["'])`},
	{markers: secretNames, pattern: `(?i)(` + secretName + `=)` + secretChar + `{6,}`},
	// "token: expired" is prose, so after a space a value needs a digit.
	{markers: secretNames, pattern: `(?i)(` + secretName + `\s*[:=]\s*)[a-z](?:` + secretChar + `{4,}\d|` + secretChar + `*\d` + secretChar + `{4})` + secretChar + `*`},
}

// redact replaces the shape in text. The markers are looked for in searched, whose longest run is given.
func (s *secretShape) redact(text, searched string, run int) string {
	if run < s.run || !slices.ContainsFunc(s.markers, func(marker string) bool { return strings.Contains(searched, marker) }) {
		return text
	}
	s.once.Do(func() {
		markers := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(s.markers, "\n")), "\n", "|")
		s.re = regexp.MustCompile(strings.Replace(s.pattern, anyMarker, "(?:"+markers+")", 1))
	})
	return s.re.ReplaceAllString(text, "${1}"+Redacted+"${2}")
}

// longestRun returns the length of the longest stretch of the characters that tokens are made of.
func longestRun(lower string) (longest int) {
	run := 0
	for _, c := range []byte(lower) {
		if 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-' || c == '.' {
			run++
			longest = max(longest, run)
		} else {
			run = 0
		}
	}
	return longest
}

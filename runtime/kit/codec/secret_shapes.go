package codec

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A secretShape is a way in which a credential shows itself. Its pattern is compiled only for text
// that could hold it, which keeps regular expressions out of start-up and away from ordinary text.
type secretShape struct {
	markers []string // the text must hold one of these; in secretShapes, in any letter case
	run     int      // the text must hold so many token characters in a row
	pattern string   // the secret is its one group, or the whole match if it has no group
	// harmless, if set, excuses a match.
	harmless func(match string) bool

	once     sync.Once
	compiled *regexp.Regexp
}

const (
	anyMarker = "<marker>" // stands in a pattern for each of its markers
	// sameCommand passes over other arguments, and stops at the end of a command.
	sameCommand = ` (?:[^\n;|&]{0,500}? )?`
	// shellWord is a secret that is given as one argument.
	shellWord = `('[^'\n]*'|"[^"\n]*"|[^\s'"]\S*)`
)

// issuers are the starts of other services' tokens, such as those that Hermes is given.
var issuers = []string{
	"am_", "atatt", "bb_live_", "brv_", "csk-", "dapi", "dckr_pat_", "doo_v1_", "dop_v1_", "exa_", "fal_", "fc-",
	"figd_", "fpk_", "fw-", "fw_", "gaaaa", "gocspx-", "gsk_", "hf_", "hsk-", "hvs.", "lin_api_", "lsv2_", "mem0_",
	"npm_", "ntn_", "nvapi-", "pcsk_", "pplx-", "r8_", "retaindb_", "sb_secret_", "sbp_", "secret_", "shpat_", "sk_",
	"sntrys_", "syt_", "tskey-", "tvly-", "xai-", "age-secret-key-",
}

// privateKey is the one shape that covers many lines.
var privateKey = &secretShape{
	markers: []string{"PRIVATE KEY"},
	pattern: `(?s)-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z ]*-----|$)`,
}

// listedVariable is a variable as Kubernetes lists it, with its name and its value on two lines.
var listedVariable = &secretShape{
	markers: []string{"value:"},
	pattern: `name: *["']?\w*(?:PASSWORD|PASS|SECRET|TOKEN|_KEY)["']?\s+value: *` + shellWord,
}

var secretShapes = []*secretShape{
	// Tokens that show who issued them.
	{markers: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, run: 24, pattern: anyMarker + `\w{20,}`},
	{markers: []string{"glpat-", "pypi-age"}, run: 26, pattern: `(?:glpat-|pypi-AgE)[\w-]{20,}`},
	{
		markers: []string{"sk-"}, run: 22,
		pattern: `(?:^|[^A-Za-z0-9])(sk-(?:(?:ant|proj|or|svcacct|admin)-[\w-]{16,}|[\w-]*[A-Za-z0-9]{20}[\w-]*))`,
	},
	{
		markers: []string{"_live_", "_test_", "whsec_"}, run: 22,
		pattern: `\b(?:[sr]k_(?:live|test)_|whsec_)[A-Za-z0-9]{16,}`,
	},
	// At their full length, these count whatever comes before them.
	{markers: []string{"npm_", "hf_", "gsk_", "xai-"}, run: 33, pattern: anyMarker + `[A-Za-z0-9]{30,}`},
	// Short starts also begin ordinary names, so the rest must have a long part with no break in it.
	{markers: issuers, run: 27, pattern: `(?i)(?:^|[^\w-])(` + anyMarker + `[\w-]*[a-z0-9]{24}[\w=-]*)`},
	{markers: []string{"sg."}, run: 60, pattern: `\bSG\.[\w-]{20,}\.[\w-]{30,}`},
	{markers: []string{"xox", "xapp-"}, run: 15, pattern: `(?:xox[abeprs]|xapp)-[A-Za-z0-9-]{10,}`},
	{markers: []string{"akia", "asia"}, run: 20, pattern: `(?:AKIA|ASIA)[A-Z0-9]{16}`},
	{markers: []string{"aiza", "ya29."}, run: 25, pattern: `AIza[\w-]{30,}|ya29\.[\w.-]{20,}`},
	{markers: []string{"eyj"}, run: 21, pattern: `eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*`},
	// The tokens of Telegram's and Discord's bots.
	{markers: []string{":aa"}, run: 32, pattern: `\d{8,10}:AA[\w-]{30,}`},
	{markers: []string{"."}, run: 59, pattern: `\b[MNO][A-Za-z0-9]{23,27}\.[\w-]{6}\.[\w-]{27,}`},

	// Parts of links and headers.
	{
		markers: []string{"hooks.slack.com/", "/api/webhooks/"},
		pattern: `(?:hooks\.slack\.com/services/|/api/webhooks/)([\w/-]{20,})`,
	},
	{markers: []string{"@"}, pattern: `://[^\s/:@]*:([^\s/]+)@[\w.\[\]-]*`, harmless: isLocalTestLogin},
	{markers: []string{"@"}, run: 20, pattern: `://([A-Za-z0-9]{20,})@`},
	{markers: []string{"key=", "sig=", "signature="}, pattern: `(?i)[?&](?:key|sig|[\w-]*signature)=([\w%+/=.-]{20,})`},
	{markers: []string{"bearer "}, pattern: `(?i)\bbearer +([\w.~+/=-]{20,})`},
	{
		markers: []string{"authorization"},
		pattern: `(?i)authorization["']? *[:=] *["']?(?:basic|bearer|bot|token|apikey|key) +([^\s"']{8,})`,
	},
	{markers: []string{"authorization"}, run: 20, pattern: `(?i)authorization["']? *[:=] *["']?([\w.~+/=-]{20,})`},

	// Arguments of programs that take a password after a short flag.
	{markers: []string{"curl "}, pattern: `\bcurl` + sameCommand + `(?:-u|--user)[ =]?['"]?[^\s:'"]*:([^\s'"]+)`},
	{markers: []string{"curl "}, pattern: `\bcurl` + sameCommand + `-b ('[^'=]*=[^']*'|"[^"=]*=[^"]*"|\w+=\S+)`},
	{markers: []string{"mysql", "mariadb"}, pattern: `\b` + anyMarker + `[a-z]*` + sameCommand + `-p` + shellWord},
	{markers: []string{"7z ", "7za "}, pattern: `\b7za?` + sameCommand + `-p` + shellWord},
	{markers: []string{"sshpass"}, pattern: `\bsshpass (?:-[ev] )*-p ?` + shellWord},
	{markers: []string{"redis-cli", "valkey-cli"}, pattern: anyMarker + sameCommand + `-a ` + shellWord},
	{
		markers: []string{
			"docker login", "podman login", "az login", "oc login", "mongosh", "mongodump", "mongorestore",
		},
		pattern: anyMarker + sameCommand + `-p ?` + shellWord,
	},
	{
		markers: []string{"sqlcmd", "zip", "mosquitto_pub", "mosquitto_sub", "ipmitool"},
		pattern: anyMarker + sameCommand + `-P ?` + shellWord,
	},
	{markers: []string{"ldapsearch", "ldapadd", "ldapmodify"}, pattern: anyMarker + sameCommand + `-w ?` + shellWord},
	{markers: []string{"smbclient"}, pattern: `smbclient` + sameCommand + `-U ?[^\s%]+%(\S+)`},

	// Files and languages that put no sign between a name and its value.
	{
		markers: []string{"set ", "setx ", "env "},
		pattern: `\b(?:(?:config|configure) set|setx|setenv|ENV) +\S*(?i:password|secret|token|_key) +` + shellWord,
	},
	{markers: []string{"machine "}, pattern: `\bmachine +\S+ +login +\S+ +password +(\S+)`},
	{
		markers: []string{"identified ", "password '"},
		pattern: `(?i)(?:identified (?:with \w+ )?by|password) '([^'\n]+)'`,
	},
	{markers: []string{"</"}, pattern: `(?i)<[\w:.-]*(?:password|passphrase|secret|token|api_?key)>([^<\n]+)</`},
}

// isLocalTestLogin excuses the login of a test database, as in postgres://app:app@localhost/test.
// It is on this machine or in a container beside it, and its password is one that anybody would guess.
func isLocalTestLogin(match string) bool {
	login, host, _ := strings.Cut(strings.TrimPrefix(match, "://"), "@")
	user, password, _ := strings.Cut(login, ":")
	isLocal := host == "127.0.0.1" || !strings.Contains(host, ".")
	return isLocal && (password == user || inList(" password pass secret admin dev local ", password))
}

// redact replaces the shape in text. The markers are looked for in searched, whose longest run is given.
func (s *secretShape) redact(text, searched string, run int) string {
	marked := func(marker string) bool { return strings.Contains(searched, marker) }
	if run < s.run || !slices.ContainsFunc(s.markers, marked) {
		return text
	}
	s.once.Do(s.compile)
	var out strings.Builder
	copied := 0
	for _, match := range s.compiled.FindAllStringSubmatchIndex(text, -1) {
		start, end := match[len(match)-2], match[len(match)-1]
		if isPlaceholder(text[start:end]) || s.harmless != nil && s.harmless(text[match[0]:match[1]]) {
			continue
		}
		out.WriteString(text[copied:start])
		out.WriteString(Redacted)
		copied = end
	}
	return out.String() + text[copied:]
}

func (s *secretShape) compile() {
	markers := make([]string, len(s.markers))
	for i, marker := range s.markers {
		markers[i] = regexp.QuoteMeta(marker)
	}
	s.compiled = regexp.MustCompile(strings.Replace(s.pattern, anyMarker, "(?:"+strings.Join(markers, "|")+")", 1))
}

// longestRun returns the length of the longest sequence of the characters that tokens are made of.
func longestRun(lower string) (longest int) {
	run := 0
	for _, c := range []byte(lower) {
		if isNameChar(c) {
			run++
			longest = max(longest, run)
		} else {
			run = 0
		}
	}
	return longest
}

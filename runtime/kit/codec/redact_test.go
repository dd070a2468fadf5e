package codec_test

import (
	"strings"
	"testing"

	"omh/runtime/kit/codec"
)

// checkGone fails if any part of the secret is left, or if a second pass would change the text again.
func checkGone(t *testing.T, text string, parts ...string) {
	t.Helper()
	got := codec.Redact("use " + text + " here")
	for _, part := range parts {
		if strings.Contains(got, part) {
			t.Errorf("%q became %q", text, got)
		}
	}
	if !strings.HasPrefix(got, "use ") || codec.HasSecret(got) {
		t.Errorf("%q became %q, and then %q", text, got, codec.Redact(got))
	}
}

func TestSecretsAreRedacted(t *testing.T) {
	letters := strings.Repeat("aB3dE6", 6)
	// Each § stands for the secret.
	for _, text := range []string{
		"ghp_§", "xghp_§", "github_pat_§", "sk-§", "sk-ant-api03-§", "xoxb-12-§", "AIza§", "glpat-§", "sk_live_§",
		"Bearer §", "postgres://app:§@db/x", "postgres://app:§@localhost/x", "eyJhbGciOiJI.eyJ§.x",
		"-----BEGIN RSA PRIVATE KEY-----\n§", "hf_§", "pplx-§", "tvly-dev-§", "fc-§", "ntn_§", "sk_§", "(dop_v1_§)",
		"GOCSPX-§", "syt_Ym90_§_x1", "SG." + letters[:22] + ".§", "M" + letters[:25] + ".GaB3dE.§",
		"https://§@git.example.com/x", "https://example.com/a?x=1&X-Amz-Signature=§", "curl -s -u me:§",
		"Authorization: Bot §", "Authorization: §", "FAL_KEY=§", "AccountKey=§==;", "my_hf_§", "run-npm_§", "xgsk_§",
		"a-xai-§", "\"password\"\n\n  : \"§\"", "token\n= §", "a\r\npassword:\r\n\r\n  §\r\nb", "TOKEN_FOR_DEPLOYS=§",
		"password: |\n  §", `{"auth":"§"}`, "?access_token=§&page=2",
	} {
		checkGone(t, strings.ReplaceAll(text, "§", letters), "aB3dE6")
	}
}

func TestANamedSecretGoesWhateverItsCharacters(t *testing.T) {
	places := []string{
		"API_KEY=§", "api_key: §", "DB_PASS=§", "PGPASSWORD=§", "MYSQL_PWD=§", "SECRET_KEY_BASE=§", "Uid=me;Pwd=§;",
		"user: me pass: §", "this is not the password: §",
		"X-Api-Key: §", "-H 'X-Auth-Token: §'", "Cookie: theme=dark; id=§", "Set-Cookie: id=§; Secure", "password: §",
		`"password": "§"`, `{\"clientSecret\":\"§\"}`, "secret = '§'", "aws_secret_access_key = §", ":token => '§'",
		"--password §", "--api-key=§", "-Ddb.password=§", "export DB_PASSWORD_2=\"§\"", "'DB_PASSWORD=a §'",
		"**Password:** §", "env['API_TOKEN'] = '§'", "sshpass -p § ssh host", "sshpass -p '§' ssh host",
		"redis-cli -h db -a §", "mysql -u root -p§", "docker login -u me -p §", "sqlcmd -U sa -P §", "unzip -P § a.zip",
		"aws configure set aws_secret_access_key §", "ENV DB_PASSWORD §", "<password>§</password>",
		"machine example.com login me password §", "IDENTIFIED BY '§'", "- name: DB_PASSWORD\n  value: §",
	}
	// Each value starts with Qq or ends with Zz.
	values := []string{"9f8eQq7dZz", "Qq$e9(pw)7;&Zz", "$2b$10$QqZz", "Qqé/пароль+Zz", "QqlettersonlyZz", "!Qq#1Zz"}
	for _, place := range places {
		for _, value := range values {
			checkGone(t, strings.ReplaceAll(place, "§", value), "Qq", "Zz")
		}
	}
	for _, text := range []string{"password: swordfish", "db_password: hunter", "PIN_PASSWORD=1234", "pass=hunter"} {
		checkGone(t, text, "swordfish", "hunter", "1234")
	}
	checkGone(t, "a file:\npassword: correct horse battery\n", "horse", "battery")
}

func TestOnlyTheSecretGoes(t *testing.T) {
	for text, want := range map[string]string{
		"DB_PASS=a9b8c7 make test":             "DB_PASS=[redacted] make test",
		`{"token":"a9b8c7","user":"me"}`:       `{"token":"[redacted]","user":"me"}`,
		"https://example.com/?token=a9b8&p=2":  "https://example.com/?token=[redacted]&p=2",
		"curl -H 'Cookie: a=1; b=2' localhost": "curl -H 'Cookie: [redacted]' localhost",
		"sshpass -p a9b8c7 ssh -p 22 host":     "sshpass -p [redacted] ssh -p 22 host",
	} {
		if got := codec.Redact(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestOrdinaryTextIsNotASecret(t *testing.T) {
	for _, text := range []string{
		"token_store.py", "the token: expired", "task-management-system-overview-page",
		"reset the password for user 12", "max_tokens=4096", "max_token=100000", "git@example.com:team/repo.git",
		"https://example.com:8080/a@b", "password: required", "GITHUB_TOKEN is unset", "--token-budget 200000",
		"fc-cache", "SORT_KEY=name", "?key=name", "hf_hub_download_with_retries_and_cache",
		"npm_config_registry_url_override", "curl -u $USER:$PASS host", "task_0123456789abcdef0123456789abcdef",
		"docker run -u 1000:1000 image", "secret_store_integration_test.go",
		"20270102T100146091940Z-implement-coding-handling-e77762", "oc_a0553eda9014c201e6969b478895c230",
		"0123456789abcdef0123456789abcdef01234567", "postgres://test:test@localhost/test",
		"mysql://app:app@db:3306/app", "POSTGRES_PASSWORD=postgres make test", "TOKEN=$GITHUB_TOKEN",
		"token: ${{ secrets.TOKEN }}", "API_KEY=<your key>", "--- PASS: TestCart2 (0.00s)", "pass=12 fail=0",
		"PWD=/home/me/shop", "auth: fix the login page", "token = os.environ[\"TOKEN\"]", "token := lexer.Next()",
		"login(user=user, password=password)", "password: string;", "if token == other {",
		"password_file=/run/secrets/db1234567890", "token_store.py:12: error", "use --token to log in",
		"tests/test_auth.py::test_password PASSED", "secret:\n  name: shop", "Refresh token: rotate it daily",
		"`make test` did not pass: Cart.test_total2", "these don't pass: cart_test.go",
		"SKIP_AUTH=1 make test", "first_pass=2", "fix(auth): handle 401", "Reset password: send an email",
		"mysql -p shop",
	} {
		if codec.HasSecret(text) {
			t.Errorf("%q became %q", text, codec.Redact(text))
		}
	}
}

func TestInvisibleTextIsDropped(t *testing.T) {
	for text, want := range map[string]string{
		"tabs\U000E0064\U000E0065\U000E006C":   "tabs",
		"a\u200bb\u200cc\u200dd\u2060e\u00adf": "abcdef",
		"é\ufe00\ufe01\U000E0100\u3164\u2064":  "é",
		"é\u200d\u200c\u200d\u200c":            "é\u200d",
		"👩\u200d💻 ❤\ufe0f می\u200cروم":         "👩\u200d💻 ❤\ufe0f می\u200cروم",
	} {
		if got := codec.Printable(text); got != want {
			t.Errorf("%+q became %+q", text, got)
		}
	}
}

func BenchmarkRedact(b *testing.B) {
	log := strings.Repeat("--- PASS: TestToken (0.01s) token: expired, key=value at cart.go:12\n", 15000)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		codec.Redact(log)
	}
}

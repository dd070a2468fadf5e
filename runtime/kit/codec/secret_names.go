package codec

import (
	"strings"
	"unicode"
)

// A nameKind is what the name of a variable, key, header or flag says about its value.
type nameKind int

const (
	ordinaryName nameKind = iota
	// relatedName mentions a secret without being one, as TOKEN_FOR_DEPLOYS and SORT_KEY do.
	// Its value goes only if it looks random.
	relatedName
	// proseName is a secret's name that is also an everyday word, such as "token" or "pass".
	proseName
	secretName
)

// Each list has a space on both sides of every word, so that inList needs no work at start-up.
const (
	// secretWords name a secret when they end a name, also with no separator, as in PGPASSWORD.
	secretWords = " password passwd passphrase passcode secret token credential credentials apikey accesskey" +
		" accountkey privatekey secretkey masterkey dbpass dbpwd userpass adminpass rootpass sshpass "
	// shortSecretWords do so only as a word of their own, because "bypass" is no secret.
	shortSecretWords = " pass pwd pw pat auth cookie salt psk "
	// everydayWords are also found before a colon in sentences, logs and test reports.
	everydayWords = " token secret credential credentials pass pwd pw pat auth cookie salt "
	// keyKinds make "key" a secret's name.
	keyKinds = " api access account secret private signing encryption master license licence auth client app" +
		" session shared subscription service admin deploy consumer webhook hmac jwt "
	// neutralWords may follow a secret's name and leave it one, as in SECRET_KEY_BASE.
	neutralWords = " base b value val hex plain raw string str data old new prod production staging dev "
	// aboutWords end the name of something that only describes a secret, such as its file.
	aboutWords = " file path dir name id ids url uri endpoint type length ref arn env var py go js ts rb rs java "
	// countWords make a name count a model's tokens.
	countWords = " max min num n total per input output prompt completion cached first "
)

func inList(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// classifyName says whether the words of a name make it a secret's.
func classifyName(words []string) nameKind {
	for len(words) > 1 && inList(neutralWords, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ordinaryName
	}
	last := len(words) - 1
	switch {
	case last == 0 && inList(everydayWords, words[0]):
		return proseName
	case namesSecret(words, last):
		return secretName
	case inList(aboutWords, words[last]):
		return ordinaryName
	case last > 0 && words[last] == "key":
		return relatedName
	}
	for i := range last {
		if namesSecret(words, i) && !inList(shortSecretWords, words[i]) {
			return relatedName
		}
	}
	return ordinaryName
}

// namesSecret reports whether the word at a position is a secret's name.
func namesSecret(words []string, at int) bool {
	word := words[at]
	if word == "key" {
		return at > 0 && inList(keyKinds, words[at-1])
	}
	if inList(shortSecretWords, word) {
		return true
	}
	for ending := range strings.FieldsSeq(secretWords) {
		if strings.HasSuffix(word, ending) {
			return true
		}
	}
	return false
}

// nameWords splits DB_PASSWORD_2, db-password and dbPassword alike, into words in lower case with no digits.
func nameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// mayNameSecret is a quick test that most texts fail. The text is in lower case.
func mayNameSecret(lower string) bool {
	for part := range strings.FieldsSeq("pass pw secret token cred key pat auth cookie salt psk") {
		if strings.Contains(lower, part) {
			return true
		}
	}
	return false
}

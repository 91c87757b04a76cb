package redact

import (
	"strings"

	"github.com/whyred/whyred/pkg/internal/textutil/search"
)

// shape is a secret that is recognised by its own form or by the words around it.
type shape struct {
	// hints are in lower case. The pattern runs only on text that has one.
	hints search.Choice
	// pattern has one group, which is the secret.
	pattern *search.Pattern
	// inOneWord is true when a match holds the one hint, and no space.
	inOneWord bool
	// harmless, if set, clears a match. It also gets the text after the match.
	harmless func(secret, after string) bool
}

// quote is a quotation mark under any number of rounds of JSON escaping.
const quote = `\\*["']`

const (
	// gap separates two arguments, in a shell or in a list.
	gap = `(?:[ =,]|[ub]?` + quote + `)+`
	// bare is an argument without its quotes.
	bare = `[^\s"'\\` + "`]+"
)

var shapes = []shape{
	{ // A key on one line. With no END in sight, all that follows is the key.
		hints:   []string{"private key"},
		pattern: search.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*([^\s-].*?)(?:-----END |$)`),
	},
	{ // JWTs, and JSON or PEM in base64: pull secrets and kubeconfig data.
		hints:   []string{"eyj", "ewog", "ls0tls1"},
		pattern: search.MustCompile(`(?:\b|\\[nt])((?:eyJ|ewog|LS0tLS1)[\w+/=-]{12,}(?:\.[\w-]+)*)`),
	},
	{ // AWS key ids, and Entra client secrets.
		hints:   []string{"akia", "asia", "abia", "acca", "q~"},
		pattern: search.MustCompile(`((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|[\w~.-]{3}\dQ~[\w~.-]{31,34})`),
	},
	{
		hints:    []string{"bearer", "basic"},
		pattern:  search.MustCompile(`(?i)(?:bearer|basic) +([\w~+/.=-]{8,})`),
		harmless: func(secret, _ string) bool { return !looksRandom(secret) || isResourceName(secret) },
	},
	{
		hints: []string{"authorization"},
		pattern: search.MustCompile(`(?i)authorization(?:` + quote + `)? ?[:=] ?\[?(?:` + quote + `)?` +
			`(?:bearer|basic|token|negotiate|apikey|sharedkey) +([\w~+/.=:-]+)`),
		harmless: func(secret, _ string) bool { return isProseWord(secret) },
	},
	{
		hints:   []string{"cookie"},
		pattern: search.MustCompile(`(?i)cookie(?:` + quote + `)?: ?\[?(?:` + quote + `)?([\w.-]+=[^\s"'\\\]]+(?: [\w.-]+=[^\s"'\\\]]+)*)`),
	},
	{ // A URL's user and password. In vSphere the user has an "@" too.
		hints:     []string{"@"},
		inOneWord: true,
		pattern:   search.MustCompile(`://([^\s/:"']*:[^\s@"']+(?:@[^\s@/"']+)*)@`),
		harmless:  isPathNotPassword,
	},
	{ // A token in the place of a URL's user.
		hints:     []string{"@"},
		inOneWord: true,
		pattern:   search.MustCompile(`://([\w.~%-]{8,})@`),
		harmless: func(user, after string) bool {
			const longestName = 19
			isName := len(user) <= longestName && (!looksRandom(user) || isResourceName(user))
			return isName || strings.HasPrefix(after, "sha256:")
		},
	},
	{ // The same with no scheme: a proxy, or a database as in app:x@tcp(db:3306)/shop.
		hints:     []string{"@"},
		inOneWord: true,
		pattern:   search.MustCompile(`(?:^|[\s"'=(\[{,<` + "`" + `])(\w[\w.@+\\-]*:[^\s@"'/][^\s@"']*(?:@[^\s@/"']+)*)@\b`),
		harmless:  isNotLogin,
	},
	{ // Oracle's user/password@host.
		hints:   []string{"jdbc:oracle", "sqlplus"},
		pattern: search.MustCompile(`(?:jdbc:oracle:\w+:|sqlplus(?: -\w+)* )\w+/([^\s@]+)@`),
	},
	{ // The parameters that sign a URL.
		hints:   []string{"signature=", "sig=", "credential=", "key=", "code="},
		pattern: search.MustCompile(`(?i)(?:[?&]|x-amz-|x-goog-)(?:signature|sig|credential|key|code)=([^\s&"'\\` + "`" + `]{12,})`),
	},
	{ // Webhooks whose address is the credential.
		hints: []string{"hooks.slack.com", "/webhook"},
		pattern: search.MustCompile(`(?:hooks\.slack\.com/[a-z]+|webhook\.office\.com/webhookb2|` +
			`discord(?:app)?\.com/api/webhooks)/([\w/@-]{16,})`),
	},
	{ // curl -u, skopeo --src-creds, oc registry login --auth-basic, rosa create idp --users.
		hints: []string{"-u", "creds", "auth", "credentials", "-admin"},
		pattern: search.MustCompile(`\B(?:-[uU]|--[a-z-]*(?:users?|creds|credentials|auth|auth-basic|admin))` +
			gap + `(\w[^\s:"']*:` + bare + `)`),
		harmless: isNotUserAndPassword,
	},
	{ // The -p of a command whose first line is out of sight.
		hints:   []string{"-p "},
		pattern: search.MustCompile(`^\s*-p +(?:` + quote + `)?(` + bare + `)`),
		harmless: func(secret, _ string) bool {
			return !looksRandom(secret) || isResourceName(secret) || strings.ContainsAny(secret, ":/")
		},
	},
	{ // kubectl create secret, where any key holds one.
		hints:   []string{"--from-literal"},
		pattern: search.MustCompile(`--from-literal` + gap + `[\w.-]+=(?:` + quote + `)?(` + bare + `)`),
		harmless: func(secret, _ string) bool {
			return !looksRandom(secret) || isResourceName(secret) || strings.Contains(secret, "://")
		},
	},
	{ // openssl's -passin pass:x, and a line of .netrc.
		hints:    []string{"pass:", "machine "},
		pattern:  search.MustCompile(`(?:-pass\w*` + gap + `pass:|\bmachine \S+ login \S+ password )(` + bare + `)`),
		harmless: isStandIn,
	},
	{ // Python's auth=('user', 'x') and ('password', 'x'), and SQL.
		hints: []string{"auth=(", "auth(", "password',", "identified by"},
		pattern: search.MustCompile(`(?i)(?:auth=?\([ub]?` + quote + `[^"']*` + quote + `, ?|\([ub]?'password', ?|identified by )[ub]?` +
			quote + `([^"'\\]+)`),
		harmless: isStandIn,
	},
	{ // A password's hash, as htpasswd and /etc/shadow keep it.
		hints:   []string{"$2", "$5$", "$6$", "$y$", "$apr1$"},
		pattern: search.MustCompile(`(\$(?:2[aby]|5|6|y|apr1)\$[\w./$=]{20,})`),
	},
	{
		hints:    []string{"</"},
		pattern:  search.MustCompile(`(?i)(?:password|token|secret|accesskey)>([^<\\\s]+)</`),
		harmless: isStandIn,
	},
}

var hints = func() *search.Index {
	var all []search.Choice
	for _, shape := range shapes {
		all = append(all, shape.hints)
	}
	return search.NewIndex(all)
}()

func isStandIn(secret, _ string) bool { return isPlaceholder(secret) }

func shapedSecrets(s string) []span {
	var secrets []span
	hinted := hints.In([]byte(s))
	for i, shape := range shapes {
		if !hinted.Has(i) {
			continue
		}
		for _, part := range shape.searchedParts(s) {
			for _, match := range shape.pattern.FindAll(s[part.start:part.end]) {
				secret := span{part.start + match[2], part.start + match[3]}
				if shape.harmless == nil || !shape.harmless(s[secret.start:secret.end], s[part.start+match[1]:]) {
					secrets = append(secrets, secret)
				}
			}
		}
	}
	return secrets
}

// searchedParts is all of s, or for a shape that lies within one word, the words that hold its hint.
func (sh shape) searchedParts(s string) []span {
	if !sh.inOneWord {
		return []span{{0, len(s)}}
	}
	var parts []span
	for word := range runs(s, nonSpaces) {
		if strings.Contains(s[word.start:word.end], sh.hints[0]) {
			parts = append(parts, word)
		}
	}
	return parts
}

var nonSpaces = setOf(func(c byte) bool { return c != ' ' })

package redact

import (
	"regexp"
	"slices"
	"strings"
)

// shape is a secret that shows by its own form or by the words around it.
type shape struct {
	// hints are in lower case. The pattern runs only on text that has one.
	hints []string
	// pattern has one group, which is the secret.
	pattern *regexp.Regexp
	// harmless, if set, clears a match. It also gets the text after the match.
	harmless func(secret, after string) bool
}

// quote is a quotation mark under any number of rounds of JSON escaping.
const quote = `\\*["']`

const (
	// gap parts two arguments, in a shell or in a list.
	gap = `(?:[ =,]|[ub]?` + quote + `)+`
	// bare is an argument without its quotes.
	bare = `[^\s"'\\` + "`]+"
)

var shapes = []shape{
	{ // A key on one line. With no END in sight, all that follows is the key.
		hints:   []string{"private key"},
		pattern: regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*([^\s-].*?)(?:-----END |$)`),
	},
	{ // JWTs, and JSON or PEM in base64: pull secrets and kubeconfig data.
		hints:   []string{"eyj", "ewog", "ls0tls1"},
		pattern: regexp.MustCompile(`(?:\b|\\[nt])((?:eyJ|ewog|LS0tLS1)[\w+/=-]{12,}(?:\.[\w-]+)*)`),
	},
	{ // AWS key ids, and Entra client secrets.
		hints:   []string{"akia", "asia", "abia", "acca", "q~"},
		pattern: regexp.MustCompile(`((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}\b|[\w~.-]{3}\dQ~[\w~.-]{31,34})`),
	},
	{
		hints:    []string{"bearer", "basic"},
		pattern:  regexp.MustCompile(`(?i)(?:bearer|basic)(?: +|%20)([\w~+/.=-]{8,})`),
		harmless: func(secret, _ string) bool { return !looksRandom(secret) || isResourceName(secret) },
	},
	{
		hints:    []string{"authorization"},
		pattern:  regexp.MustCompile(`(?i)authorization(?:` + quote + `)? ?[:=] ?\[?(?:` + quote + `)?(?:bearer|basic|token|negotiate|apikey|sharedkey) +([\w~+/.=:-]+)`),
		harmless: func(secret, _ string) bool { return isProseWord(secret) },
	},
	{
		hints:   []string{"cookie"},
		pattern: regexp.MustCompile(`(?i)cookie(?:` + quote + `)?: ?\[?(?:` + quote + `)?([\w.-]+=[^\s"'\\\]]+(?: [\w.-]+=[^\s"'\\\]]+)*)`),
	},
	{ // A URL's user and password. In vSphere the user has an "@" too.
		hints:    []string{"@"},
		pattern:  regexp.MustCompile(`:(?://|\\/\\/)([^\s/:"']*:[^\s@"']+(?:@[^\s@/"']+)*)@`),
		harmless: isPathNotPassword,
	},
	{ // A token in the place of a URL's user.
		hints:    []string{"@"},
		pattern:  regexp.MustCompile(`:(?://|\\/\\/)([\w.~%-]{20,})@`),
		harmless: func(_, after string) bool { return strings.HasPrefix(after, "sha256:") },
	},
	{ // The same with no scheme: a proxy, or a database as in app:x@tcp(db:3306)/shop.
		hints:    []string{"@"},
		pattern:  regexp.MustCompile(`(?:^|[\s"'=(\[{,<` + "`" + `])(\w[\w.@+\\-]*:[^\s@"'/][^\s@"']*(?:@[^\s@/"']+)*)@\b`),
		harmless: isNotLogin,
	},
	{ // Oracle's user/password@host.
		hints:   []string{"jdbc:oracle", "sqlplus"},
		pattern: regexp.MustCompile(`(?:jdbc:oracle:\w+:|sqlplus(?: -\w+)* )\w+/([^\s@]+)@`),
	},
	{ // The parameters that sign a URL.
		hints:   []string{"signature=", "sig=", "credential=", "key=", "code="},
		pattern: regexp.MustCompile(`(?i)(?:[?&]|&amp;|\\u0026|x-amz-|x-goog-)(?:signature|sig|credential|key|code)=([^\s&"'\\` + "`" + `]{12,})`),
	},
	{ // Webhooks whose address is the credential.
		hints:   []string{"hooks.slack.com", "/webhook"},
		pattern: regexp.MustCompile(`(?:hooks\.slack\.com/[a-z]+|webhook\.office\.com/webhookb2|discord(?:app)?\.com/api/webhooks)/([\w/@-]{16,})`),
	},
	{ // curl -u, skopeo --src-creds, oc registry login --auth-basic, rosa create idp --users.
		hints:    []string{"-u", "creds", "auth", "credentials", "-admin"},
		pattern:  regexp.MustCompile(`\B(?:-[uU]|--[a-z-]*(?:users?|creds|credentials|auth|auth-basic|admin))` + gap + `(\w[^\s:"']*:` + bare + `)`),
		harmless: isNotUserAndPassword,
	},
	{ // The -p of a command whose first line is out of sight.
		hints:   []string{"-p "},
		pattern: regexp.MustCompile(`^\s*-p +(?:` + quote + `)?(` + bare + `)`),
		harmless: func(secret, _ string) bool {
			return !looksRandom(secret) || isResourceName(secret) || strings.ContainsAny(secret, ":/")
		},
	},
	{ // kubectl create secret, where any key holds one.
		hints:   []string{"--from-literal"},
		pattern: regexp.MustCompile(`--from-literal` + gap + `[\w.-]+=(?:` + quote + `)?(` + bare + `)`),
		harmless: func(secret, _ string) bool {
			return !looksRandom(secret) || isResourceName(secret) || strings.Contains(secret, "://")
		},
	},
	{ // openssl's -passin pass:x, and a line of .netrc.
		hints:    []string{"pass:", "machine "},
		pattern:  regexp.MustCompile(`(?:-pass\w*` + gap + `pass:|\bmachine \S+ login \S+ password )(` + bare + `)`),
		harmless: isStandIn,
	},
	{ // Python's auth=('user', 'x') and ('password', 'x'), and SQL.
		hints:    []string{"auth=(", "auth(", "password',", "identified by"},
		pattern:  regexp.MustCompile(`(?i)(?:auth=?\([ub]?` + quote + `[^"']*` + quote + `, ?|\([ub]?'password', ?|identified by )[ub]?` + quote + `([^"'\\]+)`),
		harmless: isStandIn,
	},
	{ // A password's hash, as htpasswd and /etc/shadow keep it.
		hints:   []string{"$2", "$5$", "$6$", "$y$", "$apr1$"},
		pattern: regexp.MustCompile(`(\$(?:2[aby]|5|6|y|apr1)\$[\w./$=]{20,})`),
	},
	{
		hints:    []string{"</", "u003c/"},
		pattern:  regexp.MustCompile(`(?i)(?:password|token|secret|accesskey)(?:>|\\+u003e)([^<\\\s]+)(?:<|\\+u003c)/`),
		harmless: isStandIn,
	},
}

func isStandIn(secret, _ string) bool { return isPlaceholder(secret) }

func shapedSecrets(s string) []span {
	var secrets []span
	lower := strings.ToLower(s)
	for _, shape := range shapes {
		if !slices.ContainsFunc(shape.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		for _, match := range shape.pattern.FindAllStringSubmatchIndex(s, -1) {
			if shape.harmless == nil || !shape.harmless(s[match[2]:match[3]], s[match[1]:]) {
				secrets = append(secrets, span{match[2], match[3]})
			}
		}
	}
	return secrets
}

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

var shapes = []shape{
	{ // A key on one line. With no END in sight, all that follows is the key.
		hints:   []string{"private key"},
		pattern: regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----\s*([^\s-].*?)(?:-----END |$)`),
	},
	{ // JWTs, and JSON or PEM in base64: pull secrets and kubeconfig data.
		hints:   []string{"eyj", "ewog", "ls0tls1"},
		pattern: regexp.MustCompile(`(?:\b|\\[nt])((?:eyJ|ewog|LS0tLS1)[\w+/=-]{12,}(?:\.[\w-]+)*)`),
	},
	{
		hints: []string{"sha256~", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "xox", "ya29.", "aiza", "gocspx-", "hvs.", "npm_", "_live_"},
		pattern: regexp.MustCompile(`((?:sha256~|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|ya29\.|AIza|GOCSPX-|hvs\.)[\w-]{16,}(?:\.[\w-]{8,})*|` +
			`npm_[A-Za-z0-9]{36}|[sr]k_live_\w{16,})`),
	},
	{ // AWS key ids, and Entra client secrets.
		hints:   []string{"akia", "asia", "q~"},
		pattern: regexp.MustCompile(`((?:AKIA|ASIA)[A-Z0-9]{16}\b|[\w~.-]{3}\dQ~[\w~.-]{31,34})`),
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
	{ // A URL's user and password, or a token in the user's place.
		hints:   []string{"@"},
		pattern: regexp.MustCompile(`:(?://|\\/\\/)([^\s/@:"']*:[^\s@"']+(?:@[^\s@/"']+)*|[\w.~%-]{20,})@`),
		harmless: func(secret, after string) bool {
			_, password, _ := strings.Cut(secret, ":")
			port, _, hasPath := strings.Cut(password, "/")
			return strings.HasPrefix(after, "sha256:") || hasPath && strings.Trim(port, "0123456789]:") == ""
		},
	},
	{ // The parameters that sign a URL.
		hints:   []string{"signature=", "sig=", "credential=", "key=", "code="},
		pattern: regexp.MustCompile(`(?i)(?:[?&]|&amp;|\\u0026|x-amz-|x-goog-)(?:signature|sig|credential|key|code)=([^\s&"'\\` + "`" + `]{12,})`),
	},
	{
		hints:   []string{"hooks.slack.com"},
		pattern: regexp.MustCompile(`hooks\.slack\.com/[a-z]+/([\w/]{16,})`),
	},
	{ // oc login -p, podman login -p, sshpass -p.
		hints:    []string{" -p"},
		pattern:  regexp.MustCompile(`\b(?:login|sshpass)(?: +[^\s;|&]+){0,8}? +-p[ =]+(?:` + quote + `)?([^\s"'\\` + "`" + `]+)`),
		harmless: func(secret, _ string) bool { return isPlaceholder(secret) },
	},
	{ // curl -u, skopeo --creds.
		hints:   []string{" -u", "--user", "creds"},
		pattern: regexp.MustCompile(`(?: -u|--user|--(?:src-|dest-)?creds)[ =]+(?:` + quote + `)?[^\s:"']+:([^\s"'\\` + "`" + `]+)`),
		harmless: func(secret, _ string) bool {
			return isPlaceholder(secret) || strings.Trim(secret, "0123456789") == "" || strings.HasPrefix(secret, "serviceaccount:")
		},
	},
	{ // An environment variable of a container, in JSON or YAML.
		hints:    []string{"value"},
		pattern:  regexp.MustCompile(`(?:PASSWORD|PASSWD|_PASS|TOKEN|SECRET|API_?KEY|ACCESS_KEY|SECRET_KEY|PRIVATE_KEY)(?:` + quote + `)?(?:[,\s]|\\+n)+(?:` + quote + `)?[Vv]alue(?:` + quote + `)?: ?(?:` + quote + `)?([^\s"'\\,]+)`),
		harmless: func(secret, _ string) bool { return isPlaceholder(secret) },
	},
	{
		hints:    []string{"</", "u003c/"},
		pattern:  regexp.MustCompile(`(?i)(?:password|token|secret|accesskey)(?:>|\\+u003e)([^<\\\s]+)(?:<|\\+u003c)/`),
		harmless: func(secret, _ string) bool { return isPlaceholder(secret) },
	},
}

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

package redact

import "strings"

// tokenPrefixes start the tokens whose body may be short, hex or in one case.
// A longer body in mixed case shows by itself, whoever issued it.
var tokenPrefixes = strings.Fields(`
	sha256~ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ hvs. hvb. hvr. dckr_pat_ dckr_oat_
	glpat- glptt- glrt- gldt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941
	xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-
	ya29. AIza GOCSPX- LTAI dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ dapi pul- tskey- AGE-SECRET-KEY-
	npm_ pypi-Ag rubygems_ CLOJARS_ hf_ sk-ant- sk-proj- sk-svcacct- sk-admin- nvapi- lsv2_
	bkua_ CCIPAT_ sgp_ sqp_ squ_ sqa_ sntryu_ glsa_ dt0c01. NRAK- NRII- PMAK- sbp_ rdme_
	sk_live_ sk_test_ rk_live_ rk_test_ shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- SG. xkeysib-
	sk_prod_ rk_prod_ shippo_live_ shippo_test_ duffel_live_ duffel_test_ FLWSECK EZAK EZTK EAAA EAAC EAAM
	dp.pt. dp.st. dp.ct. atlasv1. pscale_tkn_ pscale_oauth_ pscale_pw_ glc_ ico- pnu_ tk-us- lin_api_ p8e- fio-u-
	api_org_ sm_aat_ sm_pat_ sm_sat_ s-s4t2 ATBB ATATT ntn_ pplx-
`)

const (
	minTokenBody = 16
	// minRandomWord is the length from which no name is taken for random.
	minRandomWord = 24
)

func isTokenByte(c byte) bool { return isKeyByte(c) || c == '~' }

// tokenSecrets finds the tokens that services issue.
func tokenSecrets(s string) []span {
	var secrets []span
	for word := range runs(s, tokenBytes) {
		text := strings.TrimRight(s[word.start:word.end], ".")
		if len(text) <= minTokenBody || !looksRandom(text) || isResourceName(text) {
			continue
		}
		if at := prefixedToken(text); at >= 0 {
			secrets = append(secrets, span{word.start + at, word.start + len(text)})
		} else if hasRandomWord(text) && !isChecksum(s, word.start) {
			secrets = append(secrets, span{word.start, word.start + len(text)})
		}
	}
	return secrets
}

// prefixedToken returns where a token starts, or -1. Escaping may have glued
// something to its front, as in "\nghp_" and "%3Dghp_".
func prefixedToken(word string) int {
	for _, prefix := range tokenPrefixes {
		before, body, found := strings.Cut(word, prefix)
		midWord := len(before) > 1 && all(before[len(before)-2:], isLower)
		if found && !midWord && isTokenBody(body) {
			return len(before)
		}
	}
	return -1
}

// isTokenBody tells a token from a name such as npm_config_user_agent.
func isTokenBody(body string) bool {
	return len(body) >= minTokenBody && looksRandom(body) && !isResourceName(strings.ReplaceAll(body, "_", "-"))
}

func hasRandomWord(s string) bool {
	for part := range runs(s, alphanumerics) {
		if word := s[part.start:part.end]; len(word) >= minRandomWord && isMixedCase(word) && isErratic(word) {
			return true
		}
	}
	return false
}

// isErratic tells random text from "TestAWSEC2IMDSv2Required". Six in ten random
// neighbours differ in being a capital, a small letter or a digit.
func isErratic(word string) bool {
	changes := 0
	for i := 1; i < len(word); i++ {
		if isUpper(word[i]) != isUpper(word[i-1]) || isDigit(word[i]) != isDigit(word[i-1]) {
			changes++
		}
	}
	return changes*2 >= len(word) && !none(word, isDigit)
}

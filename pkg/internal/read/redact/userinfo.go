package redact

import (
	"regexp"
	"slices"
	"strings"
)

// isPathNotPassword clears a URL whose "@" comes later than its host, as in
// docker://registry:5000/app@sha256:… and https://host:8443/users/kim@example.com.
func isPathNotPassword(userinfo, after string) bool {
	_, password, _ := strings.Cut(userinfo, ":")
	port, _, hasPath := strings.Cut(password, "/")
	return strings.HasPrefix(after, "sha256:") || hasPath && strings.Trim(port, "0123456789]:") == ""
}

var (
	// version matches what follows the "@" of an image, a module or a package, and no IP address.
	version = regexp.MustCompile(`^(?:sha\d+:|v\d|\d+(?:\.\d+){0,2}(?:[^.\w]|$)|(?:latest|main|master|[0-9a-f]{7,})(?:[^.:\w-]|$))`)
	// endpoint matches a host with a port or a path, which no mail address has.
	endpoint = regexp.MustCompile(`^[\w.-]+(?::\d|[/(])`)
)

// addressLabels stand before a mail address or a unit, as in Google Cloud's "serviceAccount:ci@…".
var addressLabels = strings.Fields(`mailto email mail from to author owner vendor contact
	user username member group principal serviceaccount deleted name unit`)

// isNotLogin clears what has the form of user:password@host with no scheme before it.
func isNotLogin(userinfo, after string) bool {
	// Of a test's labels, only the last holds the "@": [crit:high][vendor:qe@example.com].
	if at := strings.LastIndex(userinfo, "]["); at >= 0 && strings.Contains(userinfo[at:], ":") {
		userinfo = userinfo[at+len("]["):]
	}
	user, password, _ := strings.Cut(userinfo, ":")
	generated := looksRandom(password) && isMixedCase(password)
	isAddress := slices.Contains(addressLabels, strings.ToLower(user)) && !endpoint.MatchString(after) && !generated
	isPath := strings.Contains(password, "/") && !isMixedCase(password)
	return isAddress || isPath || strings.HasSuffix(password, Marker) || version.MatchString(after) || isNotUserAndPassword(userinfo, after)
}

// isNotUserAndPassword clears "1000:1000", "12:00:00", "robot:$PASSWORD", a URL, and Kubernetes users such as "system:admin".
func isNotUserAndPassword(pair, _ string) bool {
	user, password, _ := strings.Cut(pair, ":")
	return none(pair, isLetter) || user == "system" || user == "kube" || isPlaceholder(password) || strings.HasPrefix(password, "//")
}

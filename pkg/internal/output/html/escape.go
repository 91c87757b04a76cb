package html

import (
	"html"
	"regexp"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
)

// Spyglass puts a page into an iframe's srcdoc and escapes only its quotation
// marks, so the browser decodes entities twice: "&lt;script&gt;" becomes a live
// tag with Deck's origin. Escaping twice would be safe, but garbled when the file
// is opened directly. A page with no entities at all is right both ways.

var (
	// html/template leaves no angle bracket in data, and no quotation mark.
	tagOrText      = regexp.MustCompile(`<[^>]*>|[^<]+`)
	attributeValue = regexp.MustCompile(`"[^"]*"`)
	afterAmpersand = regexp.MustCompile(`&[^&]*`)
	queryParameter = regexp.MustCompile(`^&[A-Za-z0-9]+=`)

	// An empty comment keeps "<" from opening a tag and "&" from opening an entity,
	// and shows as nothing, also in text that is searched or copied.
	inText = strings.NewReplacer("<", "<<!---->", "&", "&<!---->")
	// An attribute cannot hold a comment, so use look-alike characters.
	inAttribute = strings.NewReplacer(`"`, "”", "<", "‹", ">", "›")
	// Nor can a title, which Spyglass decodes and then writes into its own page unescaped.
	inTitle = strings.NewReplacer(`"`, "”", "'", "’", "<", "‹", ">", "›", "&", "＆", "`", "")
)

func safeTitle(text string) string { return inTitle.Replace(phrases.Clean(text)) }

// withoutEntities rewrites the output of html/template. Working on the whole
// page means that no template can forget to escape.
func withoutEntities(page string) string {
	return tagOrText.ReplaceAllStringFunc(page, func(token string) string {
		if token[0] == '<' {
			return attributeValue.ReplaceAllStringFunc(token, func(quoted string) string {
				return `"` + safeAttribute(html.UnescapeString(quoted[1:len(quoted)-1])) + `"`
			})
		}
		lines := strings.Split(html.UnescapeString(token), "\n")
		for i, line := range lines {
			lines[i] = inText.Replace(phrases.Clean(line))
		}
		return strings.Join(lines, "\n")
	})
}

// safeAttribute keeps the ampersands that no browser takes for an entity, which
// in an attribute includes those before "name=". Even of these it keeps none that
// a laxer decoder would turn into markup, as in "&quota=".
func safeAttribute(value string) string {
	return afterAmpersand.ReplaceAllStringFunc(inAttribute.Replace(phrases.Clean(value)), func(rest string) string {
		decoded := html.UnescapeString(rest)
		if decoded == rest || queryParameter.MatchString(rest) && !strings.ContainsAny(decoded, `"<>&`) {
			return rest
		}
		return "%26" + rest[1:]
	})
}

// Package html renders whyred's results as one self-contained page, without
// scripts, that reads the same opened directly and inside Spyglass.
package html

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/whyred/whyred/pkg/internal/output/phrases"
	"github.com/whyred/whyred/pkg/internal/textutil/english"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// writePage executes body, which defines the template "body" and may define
// "style" and "title", inside the frame that all pages share. Write it as for html/template,
// with attribute values in double quotes; page.html has its building blocks.
func writePage(w io.Writer, body string, data any) error {
	page, err := template.New("page").Funcs(template.FuncMap{
		"pageStyle": func() template.CSS { return template.CSS(pageStyle) },
		"fragments": phrases.Fragments,
		"message":   phrases.Message,
		"locations": phrases.Locations,
		"fileLine":  phrases.FileAndLine,
		"reproduce": phrases.Reproduce,
		"title":     safeTitle,
		"more":      phrases.MoreFindings,
		"link":      newLink,
		"count":     english.Count,
		"time":      phrases.Time,
		"place":     phrases.Place,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	if _, err := page.Parse(body); err != nil {
		return err
	}
	var out strings.Builder
	if err := page.Execute(&out, data); err != nil {
		return err
	}
	_, err = io.WriteString(w, withoutEntities(out.String()))
	return err
}

// link is a label, with a URL only if that is a web address.
type link struct{ Label, URL string }

func newLink(label, target string) link {
	if !phrases.IsWebAddress(target) {
		target = ""
	}
	return link{label, target}
}

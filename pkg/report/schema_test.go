package report_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/whyred/whyred/pkg/internal/output/rendertest"
	"github.com/whyred/whyred/pkg/report"
)

func loadSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../docs/report.schema.json")
	require.NoError(t, err)
	return schema
}

func TestTheSchemaHasExactlyTheFieldsOfAReport(t *testing.T) {
	compare(t, "report", reflect.TypeFor[report.Report](), loadSchema(t))
}

func compare(t *testing.T, path string, typ reflect.Type, schema *jsonschema.Schema) {
	t.Helper()
	if schema.Ref != nil {
		schema = schema.Ref
	}
	switch {
	case typ == reflect.TypeFor[time.Time]():
		assert.Equal(t, []string{"string"}, schema.Types.ToStrings(), path)
	case typ.Kind() == reflect.Pointer:
		compare(t, path, typ.Elem(), schema)
	case typ.Kind() == reflect.Slice:
		require.NotNil(t, schema.Items2020, path)
		compare(t, path+"[]", typ.Elem(), schema.Items2020)
	case typ.Kind() == reflect.Struct:
		var names, required []string
		for field := range typ.Fields() {
			name, omit, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.IsExported() || name == "-" {
				continue
			}
			names = append(names, name)
			if omit == "" {
				required = append(required, name)
			}
			if property := schema.Properties[name]; property != nil {
				compare(t, path+"."+name, field.Type, property)
			}
		}
		assert.ElementsMatch(t, names, slices.Collect(maps.Keys(schema.Properties)),
			"the fields of %s in Go and in docs/report.schema.json", path)
		assert.ElementsMatch(t, required, schema.Required, "the required fields of %s", path)
	case schema.Types != nil:
		want := map[reflect.Kind]string{reflect.String: "string", reflect.Int: "integer", reflect.Bool: "boolean"}[typ.Kind()]
		assert.Equal(t, []string{want}, schema.Types.ToStrings(), path)
	}
}

func TestTheSchemaHasEveryCategory(t *testing.T) {
	var want []any
	for _, category := range report.Categories() {
		want = append(want, string(category))
	}
	assert.Equal(t, want, loadSchema(t).Properties["category"].Ref.Enum.Values)
}

func TestReportsAreHeldToTheSchema(t *testing.T) {
	validate := func(r *report.Report) error {
		data, err := json.Marshal(r)
		require.NoError(t, err)
		document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		require.NoError(t, err)
		return loadSchema(t).Validate(document)
	}
	assert.NoError(t, validate(rendertest.Red()))
	assert.NoError(t, validate(rendertest.Green()))

	r := rendertest.Red()
	r.Findings[0].Role = "culprit"
	assert.ErrorContains(t, validate(r), "/findings/0/role")
}

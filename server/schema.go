package server

import (
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// The schemas are built here because clients reject those that the SDK infers: a list as a type is refused by
// Gemini, and a closed object fails calls that carry an unknown argument. They also stay small, since every
// conversation pays for them.

func inputSchema(arguments []argument) *jsonschema.Schema {
	object := newObjectSchema()
	for _, arg := range arguments {
		if arg.unlisted {
			continue
		}
		property := schemaOf(reflect.TypeOf(arg.into).Elem())
		property.Description = arg.help
		chosen := property
		if property.Items != nil {
			chosen = property.Items
		}
		for _, choice := range arg.choices {
			chosen.Enum = append(chosen.Enum, choice)
		}
		addProperty(object, arg.name, property)
		if arg.missing != "" {
			object.Required = append(object.Required, arg.name)
		}
	}
	return object
}

// schemaOf describes the JSON form of a type. Of a struct it lists the fields that are always present.
func schemaOf(t reflect.Type) *jsonschema.Schema {
	switch t.Kind() {
	case reflect.String:
		return &jsonschema.Schema{Type: "string"}
	case reflect.Bool:
		return &jsonschema.Schema{Type: "boolean"}
	case reflect.Int, reflect.Int64:
		return &jsonschema.Schema{Type: "integer"}
	case reflect.Float32:
		return &jsonschema.Schema{Type: "number"}
	case reflect.Slice:
		return &jsonschema.Schema{Type: "array", Items: schemaOf(t.Elem())}
	case reflect.Map:
		return &jsonschema.Schema{Type: "object"}
	}
	object := newObjectSchema()
	for _, field := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && options == "" {
			addProperty(object, name, schemaOf(field.Type))
		}
	}
	return object
}

func newObjectSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
}

func addProperty(object *jsonschema.Schema, name string, property *jsonschema.Schema) {
	object.Properties[name] = property
	object.PropertyOrder = append(object.PropertyOrder, name)
}
